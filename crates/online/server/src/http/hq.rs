//! Serves HQ on its own, to a game that can only send requests.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use dragnet_hq_protocol::{Desk, MapFiles, Retries, schema};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use super::connections::{Ends, serve};
use super::fault::{Fault, bad};
use super::guard::{Guard, bearer};
use super::origin::check_origin_of_fetch;
use super::router::with_limits;

struct Served {
    token: Guard,
    desk: Mutex<Retries>,
}

/// Serves until the process ends. One request is worked on at a time, since all are of one game.
pub fn serve_hq(listener: std::net::TcpListener, token: Option<String>) -> io::Result<()> {
    let desk = Mutex::new(Retries::new(Desk::new(MapFiles::InWorkingFolder)));
    let router = Router::new()
        .route("/v1/hq", post(exchange))
        .route("/v1/hq/schema", get(async || Json(schema())))
        .route("/health", get(async || Json(json!({ "ok": true }))));
    let router = with_limits(router)
        .with_state(Arc::new(Served { token: Guard::new(token, "token"), desk }));
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        serve(TcpListener::from_std(listener)?, router).await;
        Ok(())
    })
}

async fn exchange(
    State(served): State<Arc<Served>>,
    Extension(ends): Extension<Ends>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<impl IntoResponse, Fault> {
    match served.token.has_secret() {
        true => served.token.check(bearer(&headers), ends.peer.ip(), Instant::now())?,
        false => check_origin_of_fetch(None, ends, headers)?,
    }
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body);
    let lines: Vec<Value> = serde_json::from_slice(body)
        .map_err(|error| bad(format!("the body is a JSON array of lines: {error}")))?;
    let answers = served.desk.lock().unwrap_or_else(PoisonError::into_inner).exchange(lines);
    Ok(([(header::CONTENT_TYPE, "application/json")], answers))
}
