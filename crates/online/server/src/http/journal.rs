//! `GET /v1/journal`: the last events, or a page of the round's.

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;

use super::fault::{Fault, bad};
use super::shared::{App, Shared};
use crate::broadcast::JOURNAL_TAIL;

const USUAL_TAIL: usize = 100;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    limit: Option<usize>,
    since: Option<u64>,
}

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new().route("/v1/journal", get(journal))
}

async fn journal(
    State(shared): App,
    wanted: Result<Query<Wanted>, QueryRejection>,
) -> Result<Response, Fault> {
    let Query(Wanted { limit, since }) = wanted.map_err(|fault| bad(fault.body_text()))?;
    let Some(since) = since else {
        let limit = limit.unwrap_or(USUAL_TAIL).min(JOURNAL_TAIL);
        let tail = shared.ask(move |game, _| {
            let tail = &game.broadcast.journal_tail;
            tail.iter().skip(tail.len().saturating_sub(limit)).cloned().collect::<Vec<_>>()
        });
        return Ok(Json(tail.await?).into_response());
    };
    let limit = limit.unwrap_or(JOURNAL_TAIL).min(JOURNAL_TAIL);
    // An action can still add to the present tick, so that waits for the next page.
    let page = shared.ask(move |game, run| {
        let page = game.annals.page(since..run.simulation().tick(), limit);
        (page, game.annals.journal_from, game.players.notes.round)
    });
    let ((events, next), from, round) = page.await?;
    let headers = [
        ("content-type", "application/json".to_owned()),
        ("link", format!("<?since={next}&limit={limit}>; rel=\"next\"")),
        ("dragnet-round", round.to_string()),
        ("dragnet-journal-from", from.to_string()),
    ];
    Ok((headers, events).into_response())
}
