//! Ends one round, and begins the next with the same players.

use std::thread;

use anyhow::{Result, anyhow};
use dragnet_runner::Run;
use dragnet_scenario::Scenario;

use crate::OnEnd;
use crate::annals::Annals;
use crate::game::{Game, Round};
use crate::seeds::seeded;
use crate::staged::Staged;

impl Game {
    pub fn begin_round(&mut self, run: &Run) {
        let (scenario, seed) = (run.scenario().name(), run.scenario().seed());
        tracing::info!(scenario, seed, "round under way");
        self.broadcast.begin_round(&self.relay, run, self.staged.borrow().digest);
        self.take_in_events(run);
        self.recording.iter_mut().for_each(|recording| recording.begin_round(run));
        self.is_waiting = self.config.wait_for > 0;
    }

    /// Call it on each beat.
    pub fn follow_round(&mut self, run: &mut Run) -> Result<()> {
        match std::mem::replace(&mut self.round, Round::Over) {
            Round::Playing if run.has_ended() && !self.is_paused() => {
                let report = run.report();
                tracing::info!(seed = report.seed, passed = report.passed, failures = ?report.failures, "round ended");
                self.metrics.rounds.inc();
                self.annals.end_round(run);
                if self.config.on_end == OnEnd::Restart {
                    let next = seeded(&self.scenario, Some(report.seed))?;
                    self.round = Round::Restarting(thread::spawn(move || prepare(next)));
                }
            }
            Round::Restarting(builder) if builder.is_finished() => {
                let next =
                    builder.join().map_err(|_| anyhow!("the next round could not be built"))??;
                self.change_round(run, next);
            }
            unchanged => self.round = unchanged,
        }
        Ok(())
    }

    pub fn change_round(&mut self, run: &mut Run, (next, mut staged): (Run, Staged)) {
        if matches!(std::mem::replace(&mut self.round, Round::Playing), Round::Playing)
            && run.simulation().tick() > 0
        {
            self.annals.end_round(run);
        }
        if staged.digest == self.staged.borrow().digest {
            staged.chart = self.staged.borrow().chart.clone();
        }
        self.recording.iter_mut().for_each(|recording| recording.end_round(run));
        let annals = Annals::new(&next, self.annals.last_round.clone());
        let old = (
            self.staged.send_replace(staged),
            std::mem::replace(run, next),
            std::mem::replace(&mut self.annals, annals),
        );
        // Freeing a whole world takes longer than a tick.
        thread::spawn(move || drop(old));
        self.begin_round(run);
        self.players.carry_over(run);
    }
}

/// It takes longer than a tick.
pub(crate) fn prepare(scenario: Scenario) -> Result<(Run, Staged)> {
    let staged = Staged::of(&scenario)?;
    Ok((Run::new(scenario), staged))
}
