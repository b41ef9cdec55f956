//! The routes that a client uses before it connects.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use axum::{Extension, Json, Router};
use dragnet_net::{JoinReply, JoinRequest, PROTOCOL, Role, VERSION};

use super::admin::bad;
use super::guard::bearer;
use super::{App, Ends, Fault, Shared};
use crate::players::Players;

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new().route("/v1/join", post(join)).route("/v1/scene", post(scene))
}

/// A spectator needs the admin token, and a player any password.
fn authorise(
    shared: &Shared,
    ends: Ends,
    headers: &HeaderMap,
    body: &[u8],
) -> Result<JoinRequest, Fault> {
    let request: JoinRequest = serde_json::from_slice(body).map_err(bad)?;
    match request.spectate {
        true => shared.admin.check(bearer(headers), ends.peer.ip(), Instant::now())?,
        false => {
            shared.password.check(request.password.as_deref(), ends.peer.ip(), Instant::now())?
        }
    }
    if request.protocol != PROTOCOL {
        let (version, protocol) = (request.version.escape_default(), request.protocol);
        let both = format!(
            "this server is Dragnet {VERSION} (protocol {PROTOCOL}), and the client is Dragnet {version} (protocol {protocol})"
        );
        return Err(Fault(StatusCode::UPGRADE_REQUIRED, both));
    }
    Ok(request)
}

async fn join(
    State(shared): App,
    Extension(ends): Extension<Ends>,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<JoinReply>, Fault> {
    let JoinRequest { name, key, spectate, .. } = authorise(&shared, ends, &headers, &body?)?;
    Players::check_name(&name).map_err(bad)?;
    let role = if spectate { Role::Spectator(name) } else { Role::Player(name) };
    // A socket on every interface is dialled by the one that this request came in on.
    let listen = shared.gate.listen;
    let own = if listen.ip().is_unspecified() {
        SocketAddr::new(ends.local.ip().to_canonical(), listen.port())
    } else {
        listen
    };
    let token = shared
        .gate
        .token(&role, shared.public.unwrap_or(own))
        .ok_or_else(|| bad("no token can be made for that name"))?;
    let admitted =
        shared.ask(move |game| game.players.admit(&game.run, &role, key.as_deref())).await?;
    admitted.map(|()| Json(JoinReply { token })).map_err(|cause| Fault(StatusCode::CONFLICT, cause))
}

async fn scene(
    State(shared): App,
    Extension(ends): Extension<Ends>,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Result<Bytes, Fault> {
    authorise(&shared, ends, &headers, &body?).map(|_| shared.scene.clone())
}
