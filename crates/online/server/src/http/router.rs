//! Puts the routes together, and serves them.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::{Router, middleware};
use tokio::net::TcpListener;
use tokio::sync::oneshot;

use super::connections::{note_request, serve};
use super::fault::{Fault, MAX_BODY_BYTES};
use super::shared::Shared;
use super::thread::Http;
use super::{admin, health, join, page, socket};
use crate::signals;

/// With a `stop`, its thread also listens for signals, and sets that on one.
pub(crate) fn start(
    listener: std::net::TcpListener,
    shared: Shared,
    stop: Option<&Arc<AtomicBool>>,
) -> io::Result<Http> {
    // One key is hashed at a time, which bounds the memory and the CPU that joins can take.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(1)
        .enable_all()
        .build()?;
    let entered = runtime.enter();
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;
    stop.map(signals::listen).transpose()?;
    drop(entered);
    let shared = Arc::new(shared);
    let router = health::routes()
        .merge(join::routes())
        .merge(page::routes())
        .merge(socket::routes())
        .merge(admin::routes(shared.clone()));
    let router = with_limits(router).with_state(shared);
    let (closing, closed) = oneshot::channel();
    let until_closed = async {
        tokio::select! {
            () = serve(listener, router) => {}
            _ = closed => {}
        }
    };
    let thread = std::thread::Builder::new().name("http".into());
    Ok(Http(Some((closing, thread.spawn(move || runtime.block_on(until_closed))?))))
}

/// Adds what every route of ours has: limits on a request, and plain refusals.
pub(super) fn with_limits<S: Clone + Send + Sync + 'static>(router: Router<S>) -> Router<S> {
    router
        .fallback(async || Fault(StatusCode::NOT_FOUND, "there is no such route".to_owned()))
        .method_not_allowed_fallback(async || {
            Fault(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method".to_owned())
        })
        .layer(middleware::from_fn(note_request))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
}
