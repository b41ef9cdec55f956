//! The routes that a monitor reads. They need no secret.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;

use super::fault::Fault;
use super::shared::{App, Shared};

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new().route("/health", get(health)).route("/metrics", get(metrics))
}

/// What is wrong, if anything is.
pub(super) fn trouble(shared: &Shared, now: Instant) -> Option<String> {
    let stall = shared.metrics.stall(now);
    let stall = stall.map(|stall| format!("the tick has stalled for {:.1} s", stall.as_secs_f32()));
    // The cause may name a path, so it is only in the log and the admin's status.
    let cannot_save = shared.last_save.lock().is_ok_and(|last| matches!(*last, Some(Err(_))));
    let disk = cannot_save.then_some("the last save failed");
    let disk = disk.or((!shared.recording.is_good()).then_some("the recording cannot be written"));
    stall.or(disk.map(str::to_owned))
}

async fn health(State(shared): App) -> Result<Json<serde_json::Value>, Fault> {
    match trouble(&shared, Instant::now()) {
        Some(cause) => Err(Fault(StatusCode::SERVICE_UNAVAILABLE, cause)),
        None => Ok(Json(json!({ "status": "ok" }))),
    }
}

async fn metrics(State(shared): App) -> impl IntoResponse {
    (
        [(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")],
        shared.metrics.encode(),
    )
}
