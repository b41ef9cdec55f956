//! Steps a simulation by a scenario's script.

use std::time::Instant;

use dragnet_core::{JournalEntry, TICKS_PER_SECOND};
use dragnet_sim::Simulation;

use crate::trigger::Watch;
use crate::{Report, Scenario};

/// Invariants are checked once in this many ticks, and after every script line.
const INVARIANT_PERIOD: u64 = TICKS_PER_SECOND;

/// One run of a scenario.
pub struct Run {
    scenario: Scenario,
    simulation: Simulation,
    journal: Vec<JournalEntry>,
    /// The script lines that have not fired, by index.
    waiting: Vec<(usize, Watch)>,
    until: Watch,
    has_until_come: bool,
    broken_invariant: Option<String>,
    started: Instant,
}

impl Run {
    /// Builds the world, and fires the lines that are due at once.
    pub fn new(scenario: Scenario) -> Self {
        let mut run = Self {
            started: Instant::now(),
            simulation: Simulation::new(scenario.setup.clone()),
            journal: Vec::new(),
            waiting: (0..scenario.written.script.len())
                .map(|line| (line, Watch::default()))
                .collect(),
            until: Watch::default(),
            has_until_come: false,
            broken_invariant: None,
            scenario,
        };
        run.follow_script();
        run
    }

    /// Whether `until` has come, time is up, or an invariant is broken.
    pub fn has_ended(&self) -> bool {
        let is_time_up = self.simulation.tick() >= self.scenario.written.time_limit.ticks().0;
        self.has_until_come || is_time_up || self.broken_invariant.is_some()
    }

    /// Advances one tick and fires the lines that are then due. Returns what happened meanwhile.
    pub fn step(&mut self) -> &[JournalEntry] {
        let known = self.journal.len();
        self.simulation.step();
        self.follow_script();
        &self.journal[known..]
    }

    /// Steps to the end.
    pub fn finish(&mut self) -> Report {
        while !self.has_ended() {
            self.step();
        }
        self.report()
    }

    /// What is being run.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The simulation, to read its status.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The simulation, to apply actions of your own between steps.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// All that has happened, up to the last step.
    pub fn journal(&self) -> &[JournalEntry] {
        &self.journal
    }

    /// Judges the run as it stands.
    pub fn report(&self) -> Report {
        let (written, simulation) = (&self.scenario.written, &self.simulation);
        let hq = simulation.hq();
        let expectations: Vec<_> = written
            .expect
            .iter()
            .map(|expectation| expectation.judge(&self.journal, &hq))
            .collect();
        let broken = self.broken_invariant.clone().or_else(|| simulation.broken_invariant());
        let mut failures: Vec<String> =
            broken.map(|fault| format!("an invariant is broken: {fault}")).into_iter().collect();
        if let Some(until) = written.until.as_ref().filter(|_| !self.has_until_come) {
            failures.push(format!(
                "the run was to end {until}, which did not come in {:.0} s",
                simulation.seconds()
            ));
        }
        for &(index, _) in self.waiting.iter().filter(|(index, _)| !written.script[*index].optional)
        {
            let (line, number) =
                (&written.script[index], self.scenario.line_numbers.get(index).unwrap_or(&0));
            failures.push(format!(
                "{} on line {number} never fired; it was due {}",
                line.then.word(),
                line.when
            ));
        }
        Report {
            scenario: written.name.clone(),
            seed: self.scenario.seed(),
            passed: failures.is_empty() && expectations.iter().all(|outcome| outcome.passed),
            sim_seconds: simulation.seconds(),
            wall_seconds: self.started.elapsed().as_secs_f64(),
            state_hash: format!("{:016x}", simulation.state_hash()),
            expectations,
            failures,
            convoys: simulation.convoys(),
            ledger: simulation.ledger(),
            hq,
        }
    }

    fn follow_script(&mut self) {
        let Self { scenario, simulation, journal, waiting, .. } = self;
        journal.extend(simulation.take_journal());
        let unfired = waiting.len();
        waiting.retain_mut(|(index, watch)| {
            let line = &scenario.written.script[*index];
            let is_due = watch.is_due(&line.when, simulation, journal);
            if is_due {
                // A refusal is in the journal, where expectations can see it.
                simulation.apply(&line.then).ok();
                journal.extend(simulation.take_journal());
            }
            !is_due
        });
        if let Some(until) = &scenario.written.until {
            self.has_until_come |= self.until.is_due(until, simulation, journal);
        }
        if self.broken_invariant.is_none()
            && (waiting.len() < unfired || simulation.tick().is_multiple_of(INVARIANT_PERIOD))
        {
            self.broken_invariant = simulation.broken_invariant();
        }
    }
}
