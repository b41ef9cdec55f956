//! One run of a sweep, and its verdict.

use std::panic::{AssertUnwindSafe, catch_unwind};

use dragnet_core::JournalEntry;
use dragnet_runner::{BROKEN_INVARIANT, HQ_FAILED, Measures, Report, Run};
use dragnet_sim::SIMULATION_VERSION;
use serde::{Deserialize, Serialize};

use super::{Plan, RunKey, Sweep};

/// What one result file holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunResult {
    pub version: u32,
    pub scenario: String,
    #[serde(flatten)]
    pub key: RunKey,
    #[serde(flatten)]
    pub verdict: Verdict,
    pub plan: Plan,
    digest: String,
    /// The versions of the program that ran it. Empty in the results of the first two releases.
    #[serde(default)]
    build: String,
    #[serde(default)]
    base: Option<u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Verdict {
    pub passed: bool,
    /// What failures are grouped by.
    pub cause: Option<String>,
    pub detail: Option<String>,
    /// Whether it failed after a dispatch was refused.
    pub refused: bool,
    /// Of the escape, if it ended.
    pub outcome: Option<String>,
    pub sim_seconds: f64,
    pub state_hash: String,
    /// The planned length and the time of the journeys in which every vehicle arrived.
    pub journey_metres: f64,
    pub journey_seconds: f64,
    /// `None` for a run that panicked, and in the results of the first two releases.
    #[serde(default)]
    pub measures: Option<Measures>,
}

impl RunResult {
    pub const VERSION: u32 = 1;

    /// Whether the program that was HQ failed, which may have nothing to do with the run.
    pub fn has_hq_failed(&self) -> bool {
        self.verdict.cause.as_deref() == Some(HQ_FAILED)
    }

    /// Whether the two differ only by their seeds and settings.
    pub(super) fn compares_with(&self, other: &Self) -> bool {
        (&self.build, self.base) == (&other.build, other.base)
    }
}

impl Sweep {
    /// A run that panics is a failed run.
    pub fn run(&self, key: &RunKey) -> RunResult {
        let (scenario, digest) = &self.variants[&key.settings];
        RunResult {
            version: RunResult::VERSION,
            scenario: scenario.name().to_owned(),
            key: key.clone(),
            verdict: survive(|| judge(Run::new(scenario.with_seed(key.seed)))),
            plan: self.plan.clone(),
            digest: digest.clone(),
            build: this_build(),
            base: self.base,
        }
    }

    /// Whether a result that is there already can stand beside this sweep's.
    pub fn agrees_with(&self, result: &RunResult) -> bool {
        let is_same_scenario = match self.variants.get(&result.key.settings) {
            Some((_, digest)) => *digest == result.digest,
            None => self.plan.scenario == result.plan.scenario,
        };
        is_same_scenario && result.build == this_build() && result.base == self.base
    }
}

/// A release may judge the same run otherwise, and the simulation may change between releases.
fn this_build() -> String {
    format!("Dragnet {}, simulation {SIMULATION_VERSION}", env!("CARGO_PKG_VERSION"))
}

fn survive(run: impl FnOnce() -> Verdict) -> Verdict {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<&str>().map(|&text| text.to_owned());
        let detail = text.or_else(|| panic.downcast_ref::<String>().cloned());
        Verdict { cause: Some("panic".to_owned()), detail, ..Verdict::default() }
    })
}

fn judge(mut run: Run) -> Verdict {
    let (mut verdict, mut departures, mut mishap) = (Verdict::default(), Vec::new(), None);
    let mut has_faults = false;
    loop {
        verdict.measures.get_or_insert_default().observe(&run);
        for event in run.events() {
            let figure = |event: &JournalEntry, field| event.get(field).and_then(|n| n.as_f64());
            match event.kind() {
                "convoy.dispatched" => departures.push(event.clone()),
                "convoy.ended" if figure(event, "released") == Some(0.0) => {
                    let is_its = |start: &&JournalEntry| start.get("source") == event.get("source");
                    if let Some(start) = departures.iter().find(is_its) {
                        verdict.journey_metres += figure(start, "metres").unwrap_or_default();
                        verdict.journey_seconds += event.seconds() - start.seconds();
                    }
                }
                "chaos.fault" => has_faults = true,
                // Under chaos, mishaps are asked for.
                _ if has_faults => {}
                _ => mishap = mishap.or_else(|| as_mishap(event)),
            }
        }
        if run.has_ended() {
            break;
        }
        run.step();
    }
    let report = run.report();
    if !report.passed {
        let (cause, detail) = cause_of(&report, mishap);
        verdict.refused = cause.starts_with("convoy.refused");
        (verdict.cause, verdict.detail) = (Some(cause), Some(detail));
    }
    verdict.outcome = report.round.outcome.clone();
    let Report { passed, sim_seconds, state_hash, .. } = report;
    Verdict { passed, sim_seconds, state_hash, ..verdict }
}

/// An event that no script asks for and that explains a failure: its kind, and its particulars.
fn as_mishap(event: &JournalEntry) -> Option<(String, String)> {
    let text = |field| event.text(field).unwrap_or_default();
    let (sort, detail) = match (event.kind(), text("reason")) {
        ("convoy.refused" | "action.refused", reason) => (reason, text("detail").to_owned()),
        ("vehicle.released", reason @ ("leg_timeout" | "not_ready")) => {
            (reason, format!("{}: {}", text("who"), text("detail")))
        }
        ("vehicle.collided", _) => {
            let scenery = ["ground", "building", "tree", "power_line", "mast"];
            let with = if scenery.contains(&text("with")) { text("with") } else { "another body" };
            (with, format!("{} hit {} at {} m/s", text("who"), text("with"), event.get("speed")?))
        }
        ("vehicle.overturned", _) => ("rollover", text("who").to_owned()),
        _ => return None,
    };
    Some((format!("{} ({sort})", event.kind()), format!("at {:.1} s, {detail}", event.seconds())))
}

/// A broken invariant or a failed HQ, else the first mishap, else the first check that failed.
fn cause_of(report: &Report, mishap: Option<(String, String)>) -> (String, String) {
    let failure = report.failures.first().cloned().unwrap_or_default();
    let unmet = report.expectations.iter().find(|outcome| !outcome.passed);
    match (
        [BROKEN_INVARIANT, HQ_FAILED].into_iter().find(|it| failure.starts_with(it)),
        mishap,
        unmet,
    ) {
        (Some(cause), ..) => (cause.to_owned(), failure),
        (_, Some(mishap), _) => mishap,
        (_, _, Some(unmet)) => {
            (format!("expected {}", unmet.what), format!("actual: {}", unmet.actual_text()))
        }
        _ => (failure.clone(), failure),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_a_failed_run_with_its_message() {
        let verdict = survive(|| panic!("wheel {} fell off", 3 + std::hint::black_box(1)));
        assert!(!verdict.passed);
        assert_eq!(verdict.cause.as_deref(), Some("panic"));
        assert_eq!(verdict.detail.as_deref(), Some("wheel 4 fell off"));
    }
}
