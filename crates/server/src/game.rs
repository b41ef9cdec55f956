//! The tick's own thread.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::thread::{self, JoinHandle};
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use dragnet_core::{JournalEntry, Seconds};
use dragnet_net::{Bulletin, Frame, Outbound, Relay, ServerClock};
use dragnet_scenario::Recorder;
use dragnet_scenario::{Run, Scenario};
use tokio::sync::{oneshot, watch};

use crate::data::SaveKind;
use crate::disk::{LastSave, RecordJob, SaveJob, SaveOutcome, Worker};
use crate::metrics::Metrics;
use crate::pacing::Pacer;
use crate::perceived::Perceived;
use crate::players::Players;
use crate::staged::Staged;
use crate::{Config, OnEnd};

pub(crate) const JOURNAL_TAIL: usize = 1000;
const BEATS_PER_FRAME: u64 = 4;
const BEATS_PER_BULLETIN: u64 = 32;
const JOBS_PER_BEAT: usize = 4;

/// Something that an HTTP request wants done between two ticks.
pub(crate) type Job = Box<dyn FnOnce(&mut Game) + Send>;

pub(crate) struct Game {
    pub config: Config,
    /// As this build has it. A round that was resumed may be of an older text of it.
    pub scenario: Scenario,
    pub run: Run,
    pub staged: watch::Sender<Staged>,
    pub players: Players,
    pub perceived: Perceived,
    pub relay: Relay,
    pub http: JoinHandle<()>,
    pub metrics: Arc<Metrics>,
    pub saver: Worker<SaveJob>,
    pub last_save: LastSave,
    pub recording: Option<(Worker<RecordJob>, Recorder)>,
    pub is_paused_by_admin: bool,
    pub journal_tail: VecDeque<JournalEntry>,
    /// How many of the tail's last entries spectators have not had.
    pub unsent_events: usize,
    pub round: Round,
}

pub(crate) enum Round {
    Playing,
    /// The old round plays on while the next is built.
    Restarting(JoinHandle<io::Result<(Run, Staged)>>),
    Over,
}

impl Game {
    /// Runs until told to stop, or until the round ends if the config says to exit. Says whether the round had not failed.
    pub fn play(mut self, jobs: &Receiver<Job>, stop: &AtomicBool) -> Result<bool> {
        let (mut pacer, mut beats) = (Pacer::new(Instant::now(), self.config.max_catch_up), 0_u64);
        let mut fault = None;
        self.begin_round();
        while !stop.load(Ordering::Relaxed) && fault.is_none() && !self.is_finished() {
            let (wait, dropped) = pacer.next(Instant::now());
            self.metrics.dropped_ticks.inc_by(dropped);
            thread::sleep(wait);
            let started = Instant::now();
            jobs.try_iter().take(JOBS_PER_BEAT).for_each(|job| job(&mut self));
            fault = self.beat(beats).err();
            beats += 1;
            self.metrics.tick_seconds.observe(started.elapsed().as_secs_f64());
            self.metrics.beat(started);
        }
        let has_passed = self.shut_down();
        fault.map_or(Ok(has_passed), Err)
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused_by_admin || (self.config.pause_when_empty && self.players.count() == 0)
    }

    pub fn save_job(&self, kind: SaveKind, reply: Option<oneshot::Sender<SaveOutcome>>) -> SaveJob {
        let mut snapshot = self.run.snapshot();
        snapshot.head.notes.clone_from(&self.players.roster);
        SaveJob { snapshot, kind, reply }
    }

    fn is_finished(&self) -> bool {
        matches!(self.round, Round::Over) && self.config.on_end == OnEnd::Exit
    }

    fn beat(&mut self, beats: u64) -> Result<()> {
        ensure!(self.relay.is_running(), "the network's thread failed");
        ensure!(!self.http.is_finished(), "the HTTP thread failed");
        let is_paused = self.is_paused();
        self.relay
            .inbound
            .try_iter()
            .for_each(|inbound| self.players.hear(&mut self.run, inbound, is_paused));
        if !is_paused {
            self.step();
            self.follow_round()?;
        }
        let (simulation, is_watched) = (self.run.simulation(), !self.players.connected.is_empty());
        // With nobody there a rare frame still keeps the relay's copy from being long out of date.
        if beats.is_multiple_of(if is_watched { BEATS_PER_FRAME } else { BEATS_PER_BULLETIN }) {
            let clock =
                ServerClock::new(self.run.scenario().seed(), simulation.tick(), simulation.stage());
            let figures = dragnet_sim::probe::figures(simulation);
            let perceived = self.perceived.among(&figures, simulation);
            self.relay.send(Outbound::Frame(Frame { clock, figures, perceived }));
        }
        if beats.is_multiple_of(BEATS_PER_BULLETIN) {
            let unsent = self.journal_tail.iter().skip(
                self.journal_tail.len().saturating_sub(std::mem::take(&mut self.unsent_events)),
            );
            if self.players.connected.len() > self.players.count() {
                let events = unsent.map(|entry| serde_json::json!(entry).to_string()).collect();
                self.relay
                    .send(Outbound::Bulletin(Bulletin::new(simulation.insight(), events).into()));
            }
            if self.players.count() > 0 {
                self.relay.send(Outbound::Mission(simulation.mission()));
            }
            self.metrics.entities.set(dragnet_sim::probe::entity_count(simulation) as i64);
        }
        self.metrics.clients.set(self.players.connected.len() as i64);
        Ok(())
    }

    fn step(&mut self) {
        self.players.steer(&mut self.run);
        self.run.step();
        self.take_in_events();
        if let Some(part) =
            self.recording.as_mut().and_then(|(_, recorder)| recorder.observe(&self.run))
        {
            self.record(RecordJob::Part(part));
        }
        let is_due = self
            .run
            .simulation()
            .tick()
            .is_multiple_of(Seconds(self.config.autosave_interval).ticks().0);
        if is_due && !self.saver.offer(self.save_job(SaveKind::Auto, None)) {
            tracing::warn!(
                "an autosave was skipped, since the disk is still busy with earlier ones"
            );
        }
    }

    fn take_in_events(&mut self) {
        for entry in self.run.events() {
            tracing::debug!(event = %serde_json::json!(entry));
            if let ("radio.lost", Some(reason)) = (entry.kind(), entry.text("reason")) {
                self.metrics.radio_losses.get_or_create(&[("reason", reason.to_owned())]).inc();
            }
            self.journal_tail.push_back(entry.clone());
            self.unsent_events += 1;
        }
        self.journal_tail.drain(..self.journal_tail.len().saturating_sub(JOURNAL_TAIL));
    }

    /// A recording with a gap could not be replayed, so it ends instead.
    fn record(&mut self, job: RecordJob) {
        if self.recording.take_if(|(writer, _)| !writer.offer(job)).is_some() {
            tracing::error!("the recording has ended, since the disk failed or cannot keep up");
        }
    }

    fn begin_round(&mut self) {
        self.perceived = Perceived::default();
        tracing::info!(
            scenario = self.run.scenario().name(),
            seed = self.run.scenario().seed(),
            "round under way"
        );
        self.take_in_events();
        if self.recording.is_some() {
            self.record(RecordJob::Start(self.run.snapshot().into()));
        }
    }

    fn follow_round(&mut self) -> Result<()> {
        self.round = match std::mem::replace(&mut self.round, Round::Over) {
            Round::Playing if self.run.has_ended() => {
                let report = self.run.report();
                tracing::info!(seed = report.seed, passed = report.passed, failures = ?report.failures, "round ended");
                self.metrics.rounds.inc();
                let next = self.scenario.with_seed(report.seed.wrapping_add(1));
                match self.config.on_end {
                    OnEnd::Restart => Round::Restarting(thread::spawn(move || {
                        Staged::of(&next).map(|staged| (Run::new(next), staged))
                    })),
                    OnEnd::Stay | OnEnd::Exit => Round::Over,
                }
            }
            Round::Restarting(builder) if builder.is_finished() => {
                let (next, staged) =
                    builder.join().map_err(|_| anyhow!("the next round could not be built"))??;
                if staged.scene != self.staged.borrow().scene {
                    tracing::info!(
                        "this build's map or vehicles differ, so clients must join again"
                    );
                    self.players.dismiss(|_| true);
                }
                let unstaged = self.staged.send_replace(staged);
                let last_part = self.recording.as_mut().map(|(_, recorder)| {
                    std::mem::replace(recorder, Recorder::new(&next)).finish(&self.run)
                });
                last_part.into_iter().for_each(|part| self.record(RecordJob::Part(part)));
                let ended = std::mem::replace(&mut self.run, next);
                // Freeing a whole world takes longer than a tick.
                thread::spawn(move || drop((ended, unstaged)));
                self.begin_round();
                self.players.carry_over(&mut self.run);
                Round::Playing
            }
            unchanged => unchanged,
        };
        Ok(())
    }

    fn shut_down(mut self) -> bool {
        let job = self.save_job(SaveKind::Auto, None);
        let has_passed = !self.is_finished() || self.run.report().passed;
        self.relay.stop();
        self.saver.finish(job);
        if let Some((writer, recorder)) = self.recording {
            writer.finish(RecordJob::Part(recorder.finish(&self.run)));
        }
        tracing::info!(
            tick = self.run.simulation().tick(),
            state_hash = format!("{:016x}", self.run.simulation().state_hash()),
            "stopped"
        );
        has_passed && self.last_save.lock().is_ok_and(|last| matches!(*last, Some(Ok(_))))
    }
}
