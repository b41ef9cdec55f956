//! The tick's own thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use dragnet_core::Seconds;
use dragnet_net::Relay;
use dragnet_runner::Run;
use dragnet_scenario::Scenario;
use dragnet_sim::{Action, probe};
use serde::Serialize;
use tokio::sync::{oneshot, watch};

use crate::annals::Annals;
use crate::broadcast::{BEATS_PER_BULLETIN, Broadcast};
use crate::data::SaveKind;
use crate::http::Http;
use crate::metrics::Metrics;
use crate::pacing::Pacer;
use crate::players::Players;
use crate::recording::Recording;
use crate::saver::{LastSave, SaveJob, SaveOutcome};
use crate::staged::Staged;
use crate::worker::Worker;
use crate::{Config, OnEnd, ServerRun};

const JOBS_PER_BEAT: usize = 4;
/// No further job is begun once they have taken this long.
const JOB_TIME: Duration = Duration::from_millis(2);
/// The share of the load that the last beat makes up.
const LOAD_SHARE: f64 = 0.02;

/// Something that an HTTP request wants done between two ticks.
pub(crate) type Job = Box<dyn FnOnce(&mut Game, &mut Run) + Send>;

pub(crate) struct Game {
    pub config: Config,
    /// What the next round is of, as this build has it. A round that was resumed may be of an older text of it.
    pub scenario: Scenario,
    pub staged: watch::Sender<Staged>,
    pub lobby: watch::Sender<Lobby>,
    pub players: Players,
    pub annals: Annals,
    pub broadcast: Broadcast,
    pub relay: Relay,
    /// From a host's own systems.
    pub actions: Receiver<Action>,
    pub http: Http,
    pub metrics: Arc<Metrics>,
    /// `None` with no data folder.
    pub saver: Option<Worker<SaveJob>>,
    pub last_save: LastSave,
    pub recording: Option<Recording>,
    pub is_paused_by_admin: bool,
    /// Whether the round is held for players to get ready.
    pub is_waiting: bool,
    pub round: Round,
    /// The seconds that a beat has taken of late.
    pub load: f64,
}

/// What every browser is told of the server.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub(crate) struct Lobby {
    pub is_paused: bool,
    /// While the round is held: those who are ready, and how many must be.
    pub waiting: Option<(usize, usize)>,
    pub has_review: bool,
}

pub(crate) enum Round {
    Playing,
    /// The old round plays on while the next is built.
    Restarting(JoinHandle<Result<(Run, Staged)>>),
    Over,
}

impl Game {
    /// Runs until told to stop, or until the round ends if the config says to exit. Says whether the round had not failed.
    pub fn play(
        mut self,
        run: &ServerRun,
        jobs: &Receiver<Job>,
        stop: &AtomicBool,
    ) -> Result<bool> {
        let (mut pacer, mut beats) = (Pacer::new(Instant::now(), self.config.max_catch_up), 0_u64);
        let mut fault = None;
        self.begin_round(&run.lock());
        while !stop.load(Ordering::Relaxed) && fault.is_none() && !self.is_finished() {
            let (wait, dropped) = pacer.next(Instant::now());
            self.metrics.dropped_ticks.inc_by(dropped);
            thread::sleep(wait);
            let (started, run) = (Instant::now(), &mut *run.lock());
            for job in jobs.try_iter().take(JOBS_PER_BEAT) {
                job(&mut self, run);
                if started.elapsed() > JOB_TIME {
                    break;
                }
            }
            fault = self.beat(run, beats).err();
            beats += 1;
            let seconds = started.elapsed().as_secs_f64();
            self.load += (seconds - self.load) * LOAD_SHARE;
            self.metrics.tick_seconds.observe(seconds);
            self.metrics.beat(started);
        }
        // A host's system may be waiting for the run, so that is not held here.
        self.relay.stop();
        let has_passed = self.shut_down(&run.lock());
        fault.map_or(Ok(has_passed), Err)
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused_by_admin
            || self.is_waiting
            || (self.config.pause_when_empty && self.players.count() == 0)
    }

    pub fn save_job(
        &self,
        run: &Run,
        kind: SaveKind,
        reply: Option<oneshot::Sender<SaveOutcome>>,
    ) -> SaveJob {
        let mut snapshot = run.snapshot();
        snapshot.head.notes = self.players.notes.to_map();
        SaveJob { snapshot, kind, reply }
    }

    fn is_finished(&self) -> bool {
        matches!(self.round, Round::Over) && self.config.on_end == OnEnd::Exit
    }

    fn beat(&mut self, run: &mut Run, beat: u64) -> Result<()> {
        ensure!(self.relay.is_running(), "the network's thread failed");
        ensure!(self.http.is_running(), "the HTTP thread failed");
        let is_paused = self.is_paused();
        self.relay
            .inbound
            .try_iter()
            .for_each(|inbound| self.players.hear(run, inbound, is_paused));
        // A refusal goes back as an event.
        self.actions.try_iter().for_each(|action| _ = run.apply(&action));
        self.players.steer(run, is_paused);
        if !is_paused {
            self.step(run);
        }
        self.follow_round(run)?;
        let ready = (self.players.count_ready(), self.config.wait_for);
        self.is_waiting &= ready.0 < ready.1;
        self.lobby.send_replace(Lobby {
            is_paused: self.is_paused_by_admin,
            waiting: self.is_waiting.then_some(ready),
            has_review: self.annals.last_round.is_some(),
        });
        self.broadcast.send(&self.relay, (run, &self.players), beat, is_paused);
        if beat.is_multiple_of(BEATS_PER_BULLETIN) {
            self.metrics.entities.set(probe::entity_count(run.simulation()) as i64);
        }
        self.metrics.clients.set(self.players.connected.len() as i64);
        Ok(())
    }

    fn step(&mut self, run: &mut Run) {
        run.step();
        self.take_in_events(run);
        self.recording.iter_mut().for_each(|recording| recording.observe(run));
        let interval = Seconds(self.config.autosave_interval).ticks();
        let due =
            self.saver.as_ref().filter(|_| run.simulation().tick().is_multiple_of(interval.0));
        if due.is_some_and(|saver| !saver.offer(self.save_job(run, SaveKind::Auto, None))) {
            tracing::warn!(
                "an autosave was skipped, since the disk is still busy with earlier ones"
            );
        }
    }

    pub fn take_in_events(&mut self, run: &Run) {
        for entry in run.events() {
            tracing::debug!(event = %serde_json::json!(entry));
            if let ("radio.lost", Some(reason)) = (entry.kind(), entry.text("reason")) {
                self.metrics.radio_losses.get_or_create(&[("reason", reason.to_owned())]).inc();
            }
        }
        self.annals.observe(run);
        self.broadcast.take_in(&self.relay, (run, &self.players));
    }

    fn shut_down(mut self, run: &Run) -> bool {
        let has_passed = !self.is_finished() || run.report().passed;
        let is_saved = self.saver.take().is_none_or(|saver| {
            saver.finish([self.save_job(run, SaveKind::Auto, None)]);
            self.last_save.lock().is_ok_and(|last| matches!(*last, Some(Ok(_))))
        });
        let is_recorded = self.recording.is_none_or(|recording| recording.finish(run));
        tracing::info!(
            tick = run.simulation().tick(),
            state_hash = format!("{:016x}", run.simulation().state_hash()),
            "stopped"
        );
        has_passed && is_saved && is_recorded
    }
}
