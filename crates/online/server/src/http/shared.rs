//! What every route can reach.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use dragnet_net::Gate;
use dragnet_runner::Run;
use tokio::sync::{oneshot, watch};
use tokio::time::timeout;

use super::fault::Fault;
use super::guard::Guard;
use crate::game::{Game, Job};
use crate::keys::Salt;
use crate::metrics::Metrics;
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
    pub public: Option<SocketAddr>,
    pub staged: watch::Receiver<Staged>,
    pub last_save: LastSave,
    pub recording: Arc<RecordingHealth>,
    pub salt: Salt,
}

pub(super) type App = State<Arc<Shared>>;

impl Shared {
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
