//! Records each round, and outlasts a disk that is full or slow for a while.
//!
//! What the disk does not take waits in memory. Only when too much waits is there a gap. A replay
//! cannot cross one, so the recording goes on from a new save, as if a round had begun.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use dragnet_core::TICKS_PER_SECOND;
use dragnet_net::owner_only;
use dragnet_runner::{Recorder, Run, Snapshot};
use dragnet_store::{Part, PartWriter, RECORDING};

use crate::files::unused;
use crate::worker::Worker;

/// Seconds of recording that may wait for a slow disk.
const CHUNKS_WAITING: usize = 120;
/// What may wait for a full one. It is over an hour of a usual round.
const BYTES_WAITING: usize = 64 << 20;
const RETRY: Duration = Duration::from_secs(1);

enum Job {
    Start(Box<Snapshot>),
    Part(Part),
}

#[derive(Default)]
pub(crate) struct RecordingHealth {
    /// What the disk has refused so far.
    unwritten: AtomicUsize,
    has_gap: AtomicBool,
}

impl RecordingHealth {
    /// Whether all that has been played is on its way to the disk.
    pub fn is_good(&self) -> bool {
        self.unwritten.load(Ordering::Relaxed) == 0 && !self.has_gap.load(Ordering::Relaxed)
    }
}

pub(crate) struct Recording {
    writer: Worker<Job>,
    /// `None` before the first round, and in a gap.
    recorder: Option<Recorder>,
    bytes_waiting: usize,
    pub health: Arc<RecordingHealth>,
}

impl Recording {
    /// An earlier recording is never replaced: the name gets a number instead.
    pub fn create(wanted: &Path) -> Result<Self> {
        let path = unused(wanted);
        // It holds the seed of a round that is still being played.
        let file = owner_only(File::options()).write(true).create_new(true).open(&path);
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        tracing::info!(recording = ?path, "recording");
        Ok(Self::to(file, BYTES_WAITING)?)
    }

    fn to(out: impl Write + Send + 'static, bytes_waiting: usize) -> io::Result<Self> {
        let (health, mut unwritten) = (Arc::<RecordingHealth>::default(), VecDeque::new());
        RECORDING.write_header(&mut unwritten)?;
        let shared = health.clone();
        let work = move |jobs| write_jobs(&jobs, unwritten, out, &shared);
        let writer = Worker::start("recorder", CHUNKS_WAITING, work)?;
        Ok(Self { writer, recorder: None, bytes_waiting, health })
    }

    pub fn begin_round(&mut self, run: &Run) {
        self.recorder = Some(Recorder::new(run));
        self.offer(Job::Start(run.snapshot().into()));
    }

    /// Call it after each step.
    pub fn observe(&mut self, run: &Run) {
        match self.recorder.as_mut().map(|recorder| recorder.observe(run)) {
            Some(part) => part.into_iter().for_each(|part| self.offer(Job::Part(part))),
            None if run.simulation().tick().is_multiple_of(TICKS_PER_SECOND)
                && self.health.unwritten.load(Ordering::Relaxed) == 0 =>
            {
                self.begin_round(run)
            }
            None => {}
        }
    }

    pub fn end_round(&mut self, run: &Run) {
        if let Some(recorder) = self.recorder.take() {
            self.offer(Job::Part(recorder.finish(run)));
        }
    }

    /// Says whether the disk took all of it.
    pub fn finish(self, run: &Run) -> bool {
        self.writer.finish(self.recorder.map(|recorder| Job::Part(recorder.finish(run))));
        self.health.unwritten.load(Ordering::Relaxed) == 0
    }

    fn offer(&mut self, job: Job) {
        let has_room = self.health.unwritten.load(Ordering::Relaxed) < self.bytes_waiting;
        let is_lost = !(has_room && self.writer.offer(job));
        match (self.health.has_gap.swap(is_lost, Ordering::Relaxed), is_lost) {
            (false, true) => tracing::error!("the recording has a gap until the disk catches up"),
            (true, false) => tracing::info!("the recording goes on after its gap, as a new round"),
            _ => {}
        }
        self.recorder.take_if(|_| is_lost);
    }
}

fn write_jobs(
    jobs: &Receiver<Job>,
    mut unwritten: VecDeque<u8>,
    mut out: impl Write,
    health: &RecordingHealth,
) {
    let mut parts = PartWriter::default();
    loop {
        let job = jobs.recv_timeout(RETRY);
        let is_last = matches!(job, Err(RecvTimeoutError::Disconnected));
        let encoded = job.map_or(Ok(()), |job| match job {
            Job::Start(snapshot) => {
                parts.write(Part::Start(snapshot.into_save()?.into()), &mut unwritten)
            }
            Job::Part(part) => parts.write(part, &mut unwritten),
        });
        let written = encoded.and_then(|()| drain(&mut unwritten, &mut out));
        match (health.unwritten.swap(unwritten.len(), Ordering::Relaxed), written) {
            (0, Err(error)) => {
                tracing::error!(%error, "could not write the recording; it waits in memory")
            }
            (1.., Ok(())) => tracing::info!("the recording has caught up"),
            _ => {}
        }
        if is_last {
            return;
        }
    }
}

/// A write that fails part way leaves just what is still due.
fn drain(unwritten: &mut VecDeque<u8>, out: &mut impl Write) -> io::Result<()> {
    while !unwritten.is_empty() {
        match out.write(unwritten.as_slices().0)? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            taken => drop(unwritten.drain(..taken)),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use dragnet_runner::replay;
    use dragnet_scenario::{Library, Overrides};

    use super::*;

    const LIBRARY: Library = Library {
        rules: include_str!("../../../../assets/rules.ron"),
        rules_v1: include_str!("../../../../assets/rules-v1.ron"),
        catalog: include_str!("../../../../assets/catalog.ron"),
        scenarios: &[],
    };

    /// What it holds, and the most that it can.
    #[derive(Clone, Default)]
    struct Disk(Arc<Mutex<(Vec<u8>, usize)>>);

    impl Write for Disk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let (held, size) = &mut *self.0.lock().unwrap();
            match bytes.len().min(*size - held.len()) {
                0 => Err(io::ErrorKind::StorageFull.into()),
                room => held.write(&bytes[..room]),
            }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_disk_that_stays_full_too_long_leaves_a_gap_after_which_the_recording_goes_on() {
        let text =
            r#"Scenario(version: 2, name: "t", map: "proving-ground", time_limit: 99, script: [])"#;
        let mut run =
            Run::new(LIBRARY.scenario_from_text("t", text, &Overrides::default()).unwrap());
        let disk = Disk(Arc::new(Mutex::new((Vec::new(), 100))));
        let mut recording = Recording::to(disk.clone(), 1000).unwrap();
        let health = recording.health.clone();
        let wait_until_unwritten = |holds: fn(usize) -> bool| {
            while !holds(health.unwritten.load(Ordering::Relaxed)) {
                std::thread::sleep(Duration::from_millis(5));
            }
        };
        recording.begin_round(&run);
        wait_until_unwritten(|bytes| bytes > 1000);
        for is_emptied in [false, true] {
            if is_emptied {
                disk.0.lock().unwrap().1 = usize::MAX;
                wait_until_unwritten(|bytes| bytes == 0);
            }
            for _ in 0..180 {
                run.step();
                recording.observe(&run);
            }
            assert_eq!(health.is_good(), is_emptied);
        }
        assert!(recording.finish(&run));
        let replayed =
            replay(&disk.0.lock().unwrap().0[..], &LIBRARY, &Default::default()).unwrap();
        assert_eq!(
            (replayed.rounds, replayed.ticks, replayed.first_differing_tick),
            (2, 120, None)
        );
    }
}
