//! The verdict on a run.

use dragnet_script::Outcome;
use dragnet_sim::{ConvoyStatus, Engine, HqView, Ledger, RoundStatus, UnitStatus};
use serde::Serialize;

use crate::Run;

pub const BROKEN_INVARIANT: &str = "an invariant is broken";
pub const HQ_FAILED: &str = "HQ's program failed";

/// How a run went. It serialises as a line of `dragnet run --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The scenario's name.
    pub scenario: String,
    /// The seed that it ran on.
    pub seed: u64,
    /// Whether every expectation passed and there is no other failure.
    pub passed: bool,
    /// The simulated time.
    pub sim_seconds: f64,
    /// The real time since the run was set up.
    pub wall_seconds: f64,
    /// The digest of the final state, as 16 hexadecimal digits.
    pub state_hash: String,
    /// In the scenario's order.
    pub expectations: Vec<Outcome>,
    /// A broken invariant, a script that ran away, refused actions, an `until` that never came, and lines that never fired.
    pub failures: Vec<String>,
    /// Each convoy at the end.
    pub convoys: Vec<ConvoyStatus>,
    /// Each unit at the end.
    pub units: Vec<UnitStatus>,
    /// The force ledger at the end.
    pub ledger: Ledger,
    /// What HQ believes at the end.
    pub hq: HqView,
    /// How the escape stands at the end.
    pub round: RoundStatus,
}

impl Run {
    /// Steps to the end.
    pub fn finish(&mut self) -> Report {
        while !self.has_ended() {
            self.step();
        }
        self.report()
    }

    /// Judges the run as it stands.
    pub fn report(&self) -> Report {
        let (written, simulation, progress) =
            (self.scenario().written(), self.simulation(), &self.progress);
        let hq = simulation.hq();
        let expectations: Vec<_> = written
            .expect
            .iter()
            .zip(&progress.tallies)
            .map(|(claim, tally)| claim.judge(tally, &hq))
            .collect();
        let broken = progress.broken_invariant.clone().or_else(|| simulation.broken_invariant());
        let mut failures =
            Vec::from_iter(broken.map(|fault| format!("{BROKEN_INVARIANT}: {fault}")));
        let hq_fault = simulation.hq_fault();
        failures.extend(hq_fault.as_ref().map(|fault| format!("{HQ_FAILED}: {fault}")));
        let number = |index| self.scenario().line_number(index);
        let runaway = progress.runaway.as_ref();
        failures.extend(runaway.map(|(index, cause)| {
            format!("the script was stopped at line {}: {cause}", number(*index))
        }));
        failures.extend(progress.refusals.iter().map(|(&index, refusal)| {
            let advice = "if that may happen, give the line `optional: true`";
            format!("line {}: {refusal}; {advice}", number(index))
        }));
        // A run that was stopped never got to the rest.
        let went_on = runaway.is_none() && hq_fault.is_none();
        if let Some(until) = written.until.as_ref().filter(|_| !progress.has_until_come && went_on)
        {
            failures.push(format!(
                "the run was to end {until}, which did not come in {:.0} s{}",
                simulation.seconds(),
                progress.until.explain(until, simulation)
            ));
        }
        let chaos = written.chaos.as_ref().filter(|_| !progress.has_settled && failures.is_empty());
        failures.extend(chaos.map(|chaos| chaos.failure(simulation)));
        for (index, watch) in
            progress.unfired().filter(|it| !written.script[it.0].optional && went_on)
        {
            let line = &written.script[*index];
            failures.push(format!(
                "{} on line {} never fired; it was due {}{}",
                line.then.word(),
                number(*index),
                line.when,
                watch.explain(&line.when, simulation)
            ));
        }
        Report {
            scenario: written.name.clone(),
            seed: self.scenario().seed(),
            passed: failures.is_empty() && expectations.iter().all(|outcome| outcome.passed),
            sim_seconds: simulation.seconds(),
            wall_seconds: self.started.elapsed().as_secs_f64(),
            state_hash: format!("{:016x}", simulation.state_hash()),
            expectations,
            failures,
            convoys: simulation.convoys(),
            units: simulation.units(),
            ledger: simulation.ledger(),
            round: simulation.round(),
            hq,
        }
    }
}
