//! The routes that need the admin token.

use std::sync::Arc;
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use dragnet_net::{Role, VERSION};
use dragnet_runner::Run;
use dragnet_scenario::parse_action;
use dragnet_sim::Action;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::connections::Ends;
use super::fault::{Fault, bad};
use super::guard::bearer;
use super::shared::{Answer, App, Shared};
use super::{console, journal, players, rounds};
use crate::data::SaveKind;
use crate::game::{Game, Round};

pub(super) fn routes(shared: Arc<Shared>) -> Router<Arc<Shared>> {
    let view = |read: fn(&mut Game, &mut Run) -> Value| {
        async move |State(shared): App| shared.ask(read).await.map(Json)
    };
    Router::new()
        .route("/v1/status", get(view(status)))
        .route("/v1/convoys", get(view(|_, run| json!(run.simulation().convoys()))))
        .route("/v1/units", get(view(|_, run| json!(run.simulation().units()))))
        .route("/v1/beliefs", get(view(|_, run| json!(run.simulation().hq()))))
        .route("/v1/actions", post(act))
        .route("/v1/save", post(save))
        .route("/v1/pause", post(view(|game, run| set_paused(game, run, true))))
        .route("/v1/resume", post(view(|game, run| set_paused(game, run, false))))
        .merge(console::routes())
        .merge(journal::routes())
        .merge(players::routes())
        .merge(rounds::routes())
        .route_layer(middleware::from_fn_with_state(shared, require_token))
}

async fn require_token(
    State(shared): App,
    Extension(ends): Extension<Ends>,
    request: Request,
    next: Next,
) -> Result<Response, Fault> {
    shared.admin.check(bearer(request.headers()), ends.peer.ip(), Instant::now())?;
    Ok(next.run(request).await)
}

fn status(game: &mut Game, run: &mut Run) -> Value {
    let (scenario, simulation) = (run.scenario(), run.simulation());
    let client = |role: &Role| json!({ "name": role.name(), "spectator": matches!(role, Role::Spectator(_)) });
    let last_save = game.last_save.lock().ok().and_then(|last| last.clone());
    json!({
        "version": VERSION,
        "scenario": scenario.name(),
        "seed": scenario.seed(),
        "difficulty": scenario.setup().difficulty,
        "tick": simulation.tick(),
        "seconds": simulation.seconds(),
        "state_hash": format!("{:016x}", simulation.state_hash()),
        "paused": game.is_paused(),
        "waiting": game.is_waiting,
        "ended": !matches!(game.round, Round::Playing),
        "round": simulation.round(),
        "recording": game.recording.as_ref().is_some_and(|it| it.health.is_good()),
        "clients": game.players.connected.values().map(client).collect::<Vec<_>>(),
        "last_save": last_save.as_ref().and_then(|outcome| Some(outcome.as_ref().ok()?.display().to_string())),
        "save_error": last_save.and_then(Result::err),
    })
}

fn set_paused(game: &mut Game, run: &mut Run, is_paused: bool) -> Value {
    tracing::info!(is_paused, "an admin set the pause");
    game.is_paused_by_admin = is_paused;
    game.is_waiting &= is_paused;
    status(game, run)
}

/// A wrong action is 400 and changes nothing. One that the game refuses is 409, and is in the journal.
async fn act(State(shared): App, body: Bytes) -> Result<Response, Fault> {
    let text = std::str::from_utf8(&body)
        .map_err(|_| bad("the body is not UTF-8 text"))?
        .trim_start_matches('\u{feff}');
    let action: Action = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(text).map_err(|error| bad(format!("action: {error}")))?,
        false => parse_action(text).map_err(bad)?,
    };
    shared.staged.borrow().scenario.check_action(&action).map_err(bad)?;
    let word = action.word();
    let (outcome, tick) =
        shared.ask(move |_, run| (run.apply(&action), run.simulation().tick())).await?;
    tracing::info!(
        action = word,
        tick,
        refused = outcome.as_ref().err().map(|refusal| refusal.reason.code()),
        "an admin acted"
    );
    Ok(match outcome {
        Ok(()) => Json(json!({ "tick": tick })).into_response(),
        Err(refusal) => (
            StatusCode::CONFLICT,
            Json(json!({ "tick": tick, "reason": refusal.reason, "error": refusal.detail })),
        )
            .into_response(),
    })
}

/// It answers once the save is on the disk.
async fn save(State(shared): App) -> Answer {
    let (reply, written) = oneshot::channel();
    let offer = |game: &mut Game, run: &mut Run| {
        let is_taken =
            game.saver.as_ref()?.offer(game.save_job(run, SaveKind::Manual, Some(reply)));
        Some(is_taken.then(|| run.simulation().tick()))
    };
    let no_folder = || Fault(StatusCode::CONFLICT, "this server has no data folder".to_owned());
    let tick = shared.ask(offer).await?.ok_or_else(no_folder)?;
    match (tick, written.await) {
        (Some(tick), Ok(Ok(path))) => {
            Ok(Json(json!({ "tick": tick, "save": path.display().to_string() })))
        }
        (_, Ok(Err(cause))) => {
            Err(Fault(StatusCode::INSUFFICIENT_STORAGE, format!("could not save: {cause}")))
        }
        _ => Err(Fault(
            StatusCode::SERVICE_UNAVAILABLE,
            "the disk is still busy with earlier saves".to_owned(),
        )),
    }
}
