//! Writes saves and the recording, each on a thread of its own.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};
use dragnet_scenario::Snapshot;
use dragnet_store::{Part, RECORDING};
use tokio::sync::oneshot;

use crate::data::{DataFolder, SaveKind};
use crate::metrics::Metrics;

const SAVES_WAITING: usize = 2;
/// Seconds of recording that may wait for a slow disk.
const CHUNKS_WAITING: usize = 120;

/// A thread that takes jobs from a bounded queue.
pub(crate) struct Worker<J> {
    jobs: SyncSender<J>,
    thread: JoinHandle<()>,
}

impl<J: Send + 'static> Worker<J> {
    /// It stops early if `work` says that it cannot go on.
    fn start(
        name: &str,
        backlog: usize,
        mut work: impl FnMut(J) -> bool + Send + 'static,
    ) -> io::Result<Self> {
        let (jobs, queue) = mpsc::sync_channel(backlog);
        Ok(Self {
            jobs,
            thread: thread::Builder::new()
                .name(name.into())
                .spawn(move || _ = queue.into_iter().all(&mut work))?,
        })
    }

    /// It never blocks, and says whether the job was taken.
    pub fn offer(&self, job: J) -> bool {
        self.jobs.try_send(job).is_ok()
    }

    /// Waits until this last job, and all before it, are done.
    pub fn finish(self, last: J) {
        self.jobs.send(last).ok();
        drop(self.jobs);
        self.thread.join().ok();
    }
}

pub(crate) type SaveOutcome = Result<PathBuf, String>;
pub(crate) type LastSave = Arc<Mutex<Option<SaveOutcome>>>;

pub(crate) struct SaveJob {
    pub snapshot: Snapshot,
    pub kind: SaveKind,
    pub reply: Option<oneshot::Sender<SaveOutcome>>,
}

pub(crate) fn start_saver(
    data: DataFolder,
    autosaves_kept: usize,
    metrics: Arc<Metrics>,
    last: LastSave,
) -> io::Result<Worker<SaveJob>> {
    Worker::start("saver", SAVES_WAITING, move |SaveJob { snapshot, kind, reply }| {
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
        true
    })
}

pub(crate) enum RecordJob {
    Start(Box<Snapshot>),
    Part(Part),
}

/// An earlier recording is never replaced: the name gets a number instead.
pub(crate) fn start_recorder(wanted: &Path) -> Result<Worker<RecordJob>> {
    let numbered = (2..).map(|number: u32| wanted.with_added_extension(number.to_string()));
    let path = [wanted.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|path| !path.exists())
        .unwrap_or_default();
    let mut file = BufWriter::new(
        File::create_new(&path).with_context(|| format!("cannot write {}", path.display()))?,
    );
    RECORDING.write_header(&mut file)?;
    tracing::info!(recording = ?path, "recording");
    Ok(Worker::start("recorder", CHUNKS_WAITING, move |job| {
        let part = match job {
            RecordJob::Start(snapshot) => snapshot.into_save().map(|save| Part::Start(save.into())),
            RecordJob::Part(part) => Ok(part),
        };
        let written = part.and_then(|part| part.write(&mut file)).and_then(|()| file.flush());
        written
            .inspect_err(
                |error| tracing::error!(%error, recording = ?path, "could not write the recording"),
            )
            .is_ok()
    })?)
}
