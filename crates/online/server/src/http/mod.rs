//! The HTTP side. It has a thread of its own, and reaches the game only through a bounded queue.

mod admin;
mod connections;
mod guard;
mod join;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::SyncSender;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router, middleware};
use dragnet_net::Gate;
use dragnet_scenario::Run;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;

use self::connections::{Ends, note_request, serve};
pub(crate) use self::guard::Guard;
use crate::game::{Game, Job};
use crate::keys::Salt;
use crate::metrics::Metrics;
use crate::recording::RecordingHealth;
use crate::saver::LastSave;
use crate::signals;
use crate::staged::Staged;

const MAX_BODY_BYTES: usize = 64 << 10;
const JOB_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Shared {
    pub jobs: SyncSender<Job>,
    pub metrics: Arc<Metrics>,
    pub admin: Guard,
    pub password: Guard,
    pub gate: Gate,
    pub public: Option<SocketAddr>,
    pub staged: watch::Receiver<Staged>,
    pub last_save: LastSave,
    pub recording: Arc<RecordingHealth>,
    pub salt: Salt,
}

type App = State<Arc<Shared>>;

/// A refusal, which goes out as `{"error": …}`.
pub(crate) struct Fault(StatusCode, String);

impl IntoResponse for Fault {
    fn into_response(self) -> Response {
        let advice = match self.0 {
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::TOO_MANY_REQUESTS => Some([(header::RETRY_AFTER, "1")]),
            _ => None,
        };
        (self.0, advice, Json(json!({ "error": self.1 }))).into_response()
    }
}

impl From<axum::extract::rejection::BytesRejection> for Fault {
    fn from(rejection: axum::extract::rejection::BytesRejection) -> Self {
        match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Self(
                rejection.status(),
                format!("the body is over the limit of {MAX_BODY_BYTES} bytes"),
            ),
            status => Self(status, rejection.body_text()),
        }
    }
}

impl Shared {
    /// Has the game do something between two ticks.
    async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Game, &mut Run) -> T + Send + 'static,
    ) -> Result<T, Fault> {
        let (reply, answer) = oneshot::channel();
        let busy =
            || Fault(StatusCode::SERVICE_UNAVAILABLE, "the game is not answering".to_owned());
        // A request that has been given up on must not take effect later.
        self.jobs
            .try_send(Box::new(|game, run| {
                _ = (!reply.is_closed()).then(|| reply.send(job(game, run)))
            }))
            .map_err(|_| busy())?;
        timeout(JOB_TIME, answer).await.ok().and_then(Result::ok).ok_or_else(busy)
    }
}

/// The thread. Dropping this ends it, and closes the port.
pub(crate) struct Http(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

impl Http {
    pub fn is_running(&self) -> bool {
        self.0.as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        if let Some((closing, thread)) = self.0.take() {
            drop(closing);
            thread.join().ok();
        }
    }
}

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
    let router = Router::new()
        .route("/health", get(health))
        .route("/metrics", get(metrics))
        .merge(join::routes())
        .merge(admin::routes(shared.clone()))
        .fallback(async || Fault(StatusCode::NOT_FOUND, "there is no such route".to_owned()))
        .method_not_allowed_fallback(async || {
            Fault(StatusCode::METHOD_NOT_ALLOWED, "this route takes another method".to_owned())
        })
        .layer(middleware::from_fn(note_request))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .with_state(shared);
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

async fn health(State(shared): App) -> Result<Json<serde_json::Value>, Fault> {
    let stall = shared.metrics.stall(Instant::now());
    let stall = stall.map(|stall| format!("the tick has stalled for {:.1} s", stall.as_secs_f32()));
    // The cause may name a path, so it is only in the log and the admin's status.
    let cannot_save = shared.last_save.lock().is_ok_and(|last| matches!(*last, Some(Err(_))));
    let disk = cannot_save.then_some("the last save failed");
    let disk = disk.or((!shared.recording.is_good()).then_some("the recording cannot be written"));
    match stall.or(disk.map(str::to_owned)) {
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
