//! Writes saves, on a thread of its own.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use dragnet_runner::Snapshot;
use tokio::sync::oneshot;

use crate::data::{DataFolder, SaveKind};
use crate::metrics::Metrics;
use crate::worker::Worker;

const SAVES_WAITING: usize = 2;

pub(crate) type SaveOutcome = Result<PathBuf, String>;
pub(crate) type LastSave = Arc<Mutex<Option<SaveOutcome>>>;

pub(crate) struct SaveJob {
    pub snapshot: Snapshot,
    pub kind: SaveKind,
    pub reply: Option<oneshot::Sender<SaveOutcome>>,
}

pub(crate) fn start_saver(
    mut data: DataFolder,
    autosaves_kept: usize,
    metrics: Arc<Metrics>,
    last: LastSave,
) -> io::Result<Worker<SaveJob>> {
    Worker::start("saver", SAVES_WAITING, move |jobs| {
        for SaveJob { snapshot, kind, reply } in jobs {
            let tick = snapshot.head.tick;
            let outcome = snapshot
                .into_save()
                .and_then(|save| data.write(&save, kind, autosaves_kept))
                .map_err(|error| error.to_string());
            match &outcome {
                Ok(path) => tracing::info!(save = ?path, tick, "saved"),
                Err(error) => {
                    tracing::error!(%error, tick, "could not save; the earlier saves are untouched")
                }
            }
            if outcome.is_ok() { &metrics.saves } else { &metrics.save_failures }.inc();
            last.lock().map(|mut last| *last = Some(outcome.clone())).ok();
            reply.map(|reply| reply.send(outcome));
        }
    })
}
