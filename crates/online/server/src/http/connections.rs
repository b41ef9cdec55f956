//! Bounds how many connections there are and how long each may dawdle, which axum's own loop does not.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::middleware::Next;
use axum::response::Response;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::task::JoinHandle;
use tokio::time::sleep;

use super::fault::Fault;

const MAX_CONNECTIONS: usize = 512;
/// How long a peer may take over a whole request, and how long while others wait for its place.
const REQUEST_TIME: Duration = Duration::from_secs(10);
const CROWDED_REQUEST_TIME: Duration = Duration::from_millis(500);
/// An answer may take any time to read, such as a large map on a slow line, but may not stall for longer.
const STALL_TIME: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(50);

/// The two ends of a request's connection.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub peer: SocketAddr,
    pub local: SocketAddr,
}

/// What a connection waits for, and since when.
#[derive(Clone, Copy)]
enum Wait {
    Request(Instant),
    /// For the server, which has time limits of its own.
    Answer,
    Reading(Instant),
    /// A WebSocket that has said who it is. It has time limits of its own.
    Nothing,
}

#[derive(Clone)]
pub(super) struct Waiting(Arc<Mutex<Wait>>, Arc<Notify>);

impl Waiting {
    fn lock(&self) -> MutexGuard<'_, Wait> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For a WebSocket's first message, which counts as its request.
    pub async fn unless_overdue<T>(&self, first: impl Future<Output = T>) -> Option<T> {
        let first = tokio::select! {
            first = first => Some(first),
            () = self.1.notified() => None,
        };
        *self.lock() = Wait::Nothing;
        first
    }

    /// A WebSocket outlives the task that began it, and its stream still holds this.
    fn is_open(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    fn is_overdue(&self, request_time: Duration) -> bool {
        match *self.lock() {
            Wait::Request(since) => since.elapsed() > request_time,
            Wait::Answer | Wait::Nothing => false,
            Wait::Reading(since) => since.elapsed() > STALL_TIME,
        }
    }
}

/// Half of the files that the process may open, so that sockets never leave a save without one.
fn places() -> usize {
    #[cfg(unix)]
    if let Some(files) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        return (files / 2).clamp(1, MAX_CONNECTIONS as u64) as usize;
    }
    MAX_CONNECTIONS
}

pub(super) async fn serve(listener: TcpListener, router: Router) {
    let (places, mut open) = (places(), Vec::<(JoinHandle<()>, Waiting)>::new());
    loop {
        let is_crowded = open.len() >= places;
        let request_time = if is_crowded { CROWDED_REQUEST_TIME } else { REQUEST_TIME };
        for (task, waiting) in open.iter().filter(|it| it.1.is_overdue(request_time)) {
            task.abort();
            waiting.1.notify_one();
        }
        tokio::select! {
            accepted = listener.accept(), if !is_crowded => {
                match accepted.and_then(|(stream, peer)| attend(stream, peer, &router)) {
                    Ok(connection) => open.push(connection),
                    Err(_) => sleep(POLL).await,
                }
            }
            () = sleep(POLL), if !open.is_empty() => {}
        }
        open.retain(|it| it.1.is_open());
    }
}

fn attend(
    stream: TcpStream,
    peer: SocketAddr,
    router: &Router,
) -> io::Result<(JoinHandle<()>, Waiting)> {
    let (ends, waiting) = (
        Ends { peer, local: stream.local_addr()? },
        Waiting(Arc::new(Wait::Request(Instant::now()).into()), Arc::default()),
    );
    stream.set_nodelay(true)?;
    let service = TowerToHyperService::new(
        router.clone().layer((Extension(ends), Extension(waiting.clone()))),
    );
    let stream = TokioIo::new(Watched { stream, waiting: waiting.clone() });
    let task =
        async { _ = http1::Builder::new().serve_connection(stream, service).with_upgrades().await };
    Ok((tokio::spawn(task), waiting))
}

/// Takes in the whole body first, so that one who dawdles over it is not taken to wait for the server.
pub(super) async fn note_request(
    Extension(waiting): Extension<Waiting>,
    request: Request,
    next: Next,
) -> Result<Response, Fault> {
    let (parts, body) = request.into_parts();
    let body = Bytes::from_request(Request::from_parts(parts.clone(), body), &()).await?;
    *waiting.lock() = Wait::Answer;
    let response = next.run(Request::from_parts(parts, body.into())).await;
    *waiting.lock() = Wait::Reading(Instant::now());
    Ok(response)
}

/// A stream that notes whether its peer takes what is written.
struct Watched {
    stream: TcpStream,
    waiting: Waiting,
}

impl AsyncWrite for Watched {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write(context, bytes);
        let mut wait = self.waiting.lock();
        *wait = match (&written, *wait) {
            (_, Wait::Nothing) => Wait::Nothing,
            (Poll::Pending, Wait::Reading(since)) => Wait::Reading(since),
            (Poll::Pending, _) => Wait::Reading(Instant::now()),
            (Poll::Ready(_), _) => Wait::Request(Instant::now()),
        };
        written
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

impl AsyncRead for Watched {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        into: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, into)
    }
}
