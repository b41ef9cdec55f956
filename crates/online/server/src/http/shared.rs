//! What every route can reach.

use std::net::SocketAddr;
use std::sync::mpsc::{Sender, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use dragnet_net::{FromBrowser, Gate, RelayStats};
use dragnet_runner::Run;
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;

use super::fault::{Fault, failed};
use super::guard::Guard;
use crate::bans::Bans;
use crate::game::{Game, Job, Lobby};
use crate::keys::Salt;
use crate::metrics::Metrics;
use crate::missions::Missions;
use crate::recording::RecordingHealth;
use crate::saver::LastSave;
use crate::staged::Staged;

const JOB_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Shared {
    pub jobs: SyncSender<Job>,
    pub metrics: Arc<Metrics>,
    pub admin: Guard,
    pub password: Guard,
    pub gate: Gate,
    pub browsers: Sender<(u64, FromBrowser)>,
    pub traffic: Arc<RelayStats>,
    pub public: Option<SocketAddr>,
    /// As it was typed.
    pub public_addr: Option<String>,
    pub shares_reviews: bool,
    pub missions: Arc<Missions>,
    pub bans: Arc<Mutex<Bans>>,
    pub lobby: watch::Receiver<Lobby>,
    pub staged: watch::Receiver<Staged>,
    pub last_save: LastSave,
    pub recording: Arc<RecordingHealth>,
    pub salt: Salt,
}

pub(super) type Answer = Result<axum::Json<serde_json::Value>, Fault>;
pub(super) type App = State<Arc<Shared>>;

/// Does slow work off the HTTP thread, one piece at a time.
pub(super) async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Fault> {
    tokio::task::spawn_blocking(work).await.map_err(failed)
}

impl Shared {
    pub async fn with_bans<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Bans) -> T + Send + 'static,
    ) -> Result<T, Fault> {
        let bans = self.bans.clone();
        aside(move || work(&mut bans.lock().unwrap_or_else(PoisonError::into_inner))).await
    }

    /// The chart of a round, once it is made.
    pub async fn chart(staged: Staged) -> Result<axum::body::Bytes, Fault> {
        aside(move || staged.chart()).await?.ok_or_else(|| failed("the map could not be drawn"))
    }

    /// Has the game do something between two ticks.
    pub async fn ask<T: Send + 'static>(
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
