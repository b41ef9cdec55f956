//! The routes that a client uses before it connects.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use axum::{Extension, Json, Router};
use dragnet_net::{Claim, JoinReply, JoinRequest, PROTOCOL, Role, VERSION, random_secret};

use super::admission::{address_of, check, claim_of_player};
use super::connections::Ends;
use super::fault::{Fault, bad, failed};
use super::guard::bearer;
use super::shared::{App, Shared};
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
    body: Bytes,
) -> Result<Json<JoinReply>, Fault> {
    let JoinRequest { name, key, spectate, is_local, .. } =
        authorise(&shared, ends, &headers, &body)?;
    Players::check_name(&name).map_err(bad)?;
    let public = shared.public.filter(|_| !(is_local && ends.peer.ip() == ends.local.ip()));
    let address = public.or_else(|| game_address(shared.gate.listen, ends.local));
    let address = address.ok_or_else(|| {
        let cause = "the game's port is IPv4 alone; join by the server's IPv4 address, or give the server --public-addr";
        Fault(StatusCode::CONFLICT, cause.to_owned())
    })?;
    // A name never goes without a key, or anyone could take it while its player is away.
    let (key, new_key) = match key.filter(|key| !key.is_empty()) {
        Some(key) => (key, None),
        None => {
            random_secret().map(|key| (key.clone(), (!spectate).then_some(key))).map_err(failed)?
        }
    };
    let claim = match spectate {
        true => {
            check(&shared, Claim { role: Role::Spectator(name), key_digest: String::new() }).await?
        }
        false => claim_of_player(&shared, (name, key), address_of(ends, &headers)).await?,
    };
    let token = shared.gate.token(&claim, address);
    let token = token.ok_or_else(|| bad("no token can be made for that name"))?;
    Ok(Json(JoinReply { token, key: new_key }))
}

/// A socket on every interface is dialled by the one that the request came in on, if it can be.
fn game_address(listen: SocketAddr, asked_at: SocketAddr) -> Option<SocketAddr> {
    let ip = match asked_at.ip().to_canonical() {
        _ if !listen.ip().is_unspecified() => listen.ip(),
        ip if ip.is_ipv4() || listen.is_ipv6() => ip,
        ip => ip.is_loopback().then_some(Ipv4Addr::LOCALHOST.into())?,
    };
    Some(SocketAddr::new(ip, listen.port()))
}

async fn scene(
    State(shared): App,
    Extension(ends): Extension<Ends>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Bytes, Fault> {
    authorise(&shared, ends, &headers, &body).map(|_| shared.staged.borrow().scene.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_client_is_sent_to_an_address_that_the_games_socket_answers_on() {
        for (listen, asked_at, wanted) in [
            ("192.0.2.1:7", "192.0.2.9:80", Some("192.0.2.1:7")),
            ("0.0.0.0:7", "192.0.2.9:80", Some("192.0.2.9:7")),
            ("0.0.0.0:7", "[::ffff:192.0.2.9]:80", Some("192.0.2.9:7")),
            ("0.0.0.0:7", "[::1]:80", Some("127.0.0.1:7")),
            ("0.0.0.0:7", "[2001:db8::9]:80", None),
            ("[::]:7", "[2001:db8::9]:80", Some("[2001:db8::9]:7")),
        ] {
            let found = game_address(listen.parse().unwrap(), asked_at.parse().unwrap());
            assert_eq!(found.map(|found| found.to_string()).as_deref(), wanted);
        }
    }
}
