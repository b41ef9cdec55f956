//! Adds results up. The report depends on nothing but the results, so any two ways of getting
//! them give the same one.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::{Plan, RunKey, RunResult, Shard};
use dragnet_scenario::InputError;

pub const Z_95: f64 = 1.96;
const MISSING_SHOWN: usize = 20;

/// It serialises as `dragnet sweep-report --json`.
#[derive(Debug, Serialize)]
pub struct SweepReport {
    #[serde(flatten)]
    pub total: Rates,
    pub missing: usize,
    variants: Vec<Variant>,
    /// The commonest first.
    causes: Vec<Cause>,
    missing_runs: Vec<Mention>,
}

#[derive(Debug, Serialize)]
pub struct Rates {
    /// Those that have a result.
    runs: usize,
    passed: usize,
    pub failed: usize,
    /// Those of `failed` whose dispatch was refused.
    refused: usize,
    pass_rate: Option<Share>,
    pass_rate_when_dispatched: Option<Share>,
    mean_speed_kmh: Option<f64>,
    /// How many escapes ended each way.
    outcomes: BTreeMap<String, usize>,
}

/// A share, with its 95% Wilson interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Share {
    pub rate: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Serialize)]
struct Variant {
    settings: Vec<String>,
    #[serde(flatten)]
    rates: Rates,
}

#[derive(Debug, Serialize)]
struct Cause {
    cause: String,
    refused: bool,
    runs: Vec<Mention>,
}

#[derive(Debug, Serialize)]
struct Mention {
    #[serde(flatten)]
    key: RunKey,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    command: String,
}

impl Share {
    /// In per cent with its interval, as a benchmark's table has it.
    pub fn cell(part: usize, whole: usize) -> String {
        Self::of(part, whole).map_or("-".to_owned(), |it| {
            format!("{:.0} ({:.0} to {:.0})", 100.0 * it.rate, 100.0 * it.low, 100.0 * it.high)
        })
    }

    pub fn of(part: usize, whole: usize) -> Option<Self> {
        let (count, rate) = (whole as f64, part as f64 / whole as f64);
        let pull = Z_95 * Z_95 / count;
        let spread = Z_95 * ((rate * (1.0 - rate) + pull / 4.0) / count).sqrt();
        let [low, high] = [-spread, spread]
            .map(|side| ((rate + pull / 2.0 + side) / (1.0 + pull)).clamp(0.0, 1.0));
        (whole > 0).then_some(Self { rate, low, high })
    }
}

impl Rates {
    fn of(results: &[RunResult]) -> Self {
        let verdicts = || results.iter().map(|result| &result.verdict);
        let passed = verdicts().filter(|verdict| verdict.passed).count();
        let refused = verdicts().filter(|verdict| verdict.refused).count();
        let metres: f64 = verdicts().map(|verdict| verdict.journey_metres).sum();
        let seconds: f64 = verdicts().map(|verdict| verdict.journey_seconds).sum();
        let mut outcomes = BTreeMap::new();
        for outcome in verdicts().filter_map(|verdict| verdict.outcome.clone()) {
            *outcomes.entry(outcome).or_default() += 1;
        }
        Self {
            outcomes,
            runs: results.len(),
            passed,
            failed: results.len() - passed,
            refused,
            pass_rate: Share::of(passed, results.len()),
            pass_rate_when_dispatched: Share::of(passed, results.len() - refused),
            mean_speed_kmh: (seconds > 0.0).then(|| 3.6 * metres / seconds),
        }
    }
}

impl SweepReport {
    /// What is missing is told by the results' own plans, within one shard of each.
    pub fn of(mut results: Vec<RunResult>, shard: Shard) -> Result<Self, InputError> {
        if let Some(other) = results.iter().find(|it| !it.compares_with(&results[0])) {
            let cause = format!(
                "it is from another version of Dragnet, scenario or map than {}, so the two cannot be added up",
                results[0].key.file_name()
            );
            return Err(InputError::at(other.key.file_name(), cause));
        }
        results.sort_by(|a, b| a.key.cmp(&b.key));
        results.dedup_by(|a, b| a.key == b.key);
        let (mut plans, mut missing) = (Vec::<&Plan>::new(), BTreeMap::new());
        let mut causes: BTreeMap<(bool, &str), Vec<Mention>> = BTreeMap::new();
        for RunResult { key, verdict, plan, .. } in &results {
            if !plans.contains(&plan) {
                plans.push(plan);
                missing.extend(plan.runs(shard)?.into_iter().map(|key| (key, plan)));
            }
            if let Some(cause) = &verdict.cause {
                let (detail, command) = (verdict.detail.clone(), plan.command(key));
                let mention = Mention { key: key.clone(), detail, command };
                causes.entry((verdict.refused, cause)).or_default().push(mention);
            }
        }
        missing.retain(|key, _| results.binary_search_by(|result| result.key.cmp(key)).is_err());
        let mut causes: Vec<Cause> = (causes.into_iter())
            .map(|((refused, cause), runs)| Cause { cause: cause.to_owned(), refused, runs })
            .collect();
        causes.sort_by_key(|cause| (cause.refused, std::cmp::Reverse(cause.runs.len())));
        let variants = results.chunk_by(|a, b| a.key.settings == b.key.settings);
        Ok(Self {
            total: Rates::of(&results),
            missing: missing.len(),
            variants: variants
                .map(|own| Variant { settings: own[0].key.settings.clone(), rates: Rates::of(own) })
                .collect(),
            causes,
            missing_runs: (missing.into_iter())
                .map(|(key, plan)| Mention { command: plan.command(&key), key, detail: None })
                .collect(),
        })
    }
}

/// Result files may come from elsewhere, and their text must not steer the terminal.
fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [rate, low, high] = [self.rate, self.low, self.high].map(|share| 100.0 * share);
        write!(f, "{rate:.1}% (95% interval {low:.1} to {high:.1})")
    }
}

impl fmt::Display for Rates {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {} passed", self.passed, self.runs)?;
        self.pass_rate.iter().try_for_each(|share| write!(f, ", {share}"))?;
        if self.refused > 0 {
            write!(f, "; {} refused", self.refused)?;
            self.pass_rate_when_dispatched
                .iter()
                .try_for_each(|share| write!(f, ", and of the rest {share}"))?;
        }
        self.outcomes
            .iter()
            .try_for_each(|(outcome, count)| write!(f, "; {} {count}", plain(outcome)))?;
        self.mean_speed_kmh
            .iter()
            .try_for_each(|speed| write!(f, "; convoys averaged {speed:.1} km/h"))
    }
}

impl fmt::Display for SweepReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.total)?;
        for variant in self.variants.iter().filter(|_| self.variants.len() > 1) {
            let name = if variant.settings.is_empty() {
                "as written".to_owned()
            } else {
                variant.settings.join(" ")
            };
            write!(f, "\n  {}: {}", plain(&name), variant.rates)?;
        }
        for Cause { cause, refused, runs } in &self.causes {
            let word = if *refused { "refused" } else { "failed" };
            write!(f, "\n\n{} {word}: {}", runs.len(), plain(cause))?;
            for Mention { detail, command, .. } in runs {
                write!(
                    f,
                    "\n  {}\n    {}",
                    plain(command),
                    plain(detail.as_deref().unwrap_or_default())
                )?;
            }
        }
        if self.missing > 0 {
            write!(f, "\n\n{} missing; the same sweep command runs only these", self.missing)?;
        }
        for run in self.missing_runs.iter().take(MISSING_SHOWN) {
            write!(f, "\n  {}", plain(&run.command))?;
        }
        if self.missing > MISSING_SHOWN {
            write!(f, "\n  and {} more, which --json lists", self.missing - MISSING_SHOWN)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_wilson_s() {
        for (part, whole, bounds) in
            [(8, 10, [0.4902, 0.9433]), (20, 20, [0.8389, 1.0]), (0, 5, [0.0, 0.4345])]
        {
            let share = Share::of(part, whole).expect("there are runs");
            assert!(
                (share.low - bounds[0]).abs() + (share.high - bounds[1]).abs() < 2e-4,
                "{share:?}"
            );
        }
        assert!(Share::of(0, 0).is_none());
    }
}
