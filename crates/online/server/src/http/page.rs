//! Serves the page's files, and the last round's review.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Json, Router};
use dragnet_net::VERSION;
use dragnet_page::web_file;
use serde_json::json;

use super::connections::Ends;
use super::fault::{Fault, failed};
use super::guard::bearer;
use super::origin::check_origin_of_fetch;
use super::shared::{App, Shared, aside};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

pub(super) fn routes() -> Router<Arc<Shared>> {
    let door = async |State(shared): App| {
        let (has_password, is_hosted) = (shared.password.has_secret(), !shared.shares_reviews);
        Json(json!({ "version": VERSION, "has_password": has_password, "is_hosted": is_hosted }))
    };
    Router::new()
        .route("/", get(async || file("index.html")))
        .route("/page/{name}", get(async |Path(name): Path<String>| file(&name)))
        .route("/v1/door", get(door))
        .route("/v1/review", get(review))
}

fn file(name: &str) -> Result<impl IntoResponse + use<>, Fault> {
    let missing = || Fault(StatusCode::NOT_FOUND, "there is no such file".to_owned());
    let file = web_file(name).ok_or_else(missing)?;
    let headers = [
        (header::CONTENT_TYPE, file.media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    Ok((headers, file.text))
}

async fn review(
    State(shared): App,
    Extension(ends): Extension<Ends>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Fault> {
    match shared.shares_reviews {
        true => check_origin_of_fetch(shared.public_addr.as_deref(), ends, headers)?,
        false => shared.admin.check(bearer(&headers), ends.peer.ip(), Instant::now())?,
    }
    let none =
        || Fault(StatusCode::NOT_FOUND, "no round has ended since the server started".to_owned());
    let round = shared.ask(|game, _| game.annals.last_round.clone()).await?.ok_or_else(none)?;
    let page = aside(move || round.review())
        .await?
        .ok_or_else(|| failed("the review could not be written"))?;
    // The rest of its policy is in the file, where it also holds offline.
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=utf-8"),
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, page))
}
