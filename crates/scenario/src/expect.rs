//! Claims about a run's journal, and about how it ends.

use dragnet_core::{Checker, JournalEntry, Seconds};
use dragnet_sim::{BeliefView, HqView, Vetting};
use serde::Deserialize;

use crate::Outcome;
use crate::pattern::{Fields, Pattern};
use crate::scenario::MAX_SECONDS;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Expectation {
    Count {
        event: String,
        #[serde(default)]
        with: Fields,
        is: Option<usize>,
        at_least: Option<usize>,
        at_most: Option<usize>,
    },
    Sequence(Vec<Step>),
    /// HQ ends with a belief whose figures are within these bounds.
    Belief {
        confidence: Option<(f32, f32)>,
        radius: Option<(f32, f32)>,
        #[serde(default)]
        min_searchers: usize,
    },
}

/// Its gaps are from the step before, or from the start of the run.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Step {
    event: String,
    #[serde(default)]
    with: Fields,
    min_gap: Option<Seconds>,
    max_gap: Option<Seconds>,
}

impl Expectation {
    pub fn check(&self, checker: &mut Checker, vetting: Vetting) {
        match self {
            Self::Count { event, with, is, at_least, at_most } => {
                Pattern(event, with).check(checker, vetting);
                checker.require("is", is.is_some() != at_least.or(*at_most).is_some(), || {
                    "give either `is`, or one or both of `at_least` and `at_most`".into()
                });
                checker.range("at_least", at_least.unwrap_or(0), 0..=at_most.unwrap_or(usize::MAX));
            }
            Self::Belief { confidence, radius, .. } => {
                for (field, (least, most)) in [("confidence", confidence), ("radius", radius)]
                    .map(|(f, b)| (f, b.unwrap_or_default()))
                {
                    checker.require(field, least <= most, || "give (least, most)".into());
                }
            }
            Self::Sequence(steps) => {
                checker.require(0, !steps.is_empty(), || "a sequence needs a step".into());
                checker.each("0", steps, |checker, step| {
                    Pattern(&step.event, &step.with).check(checker, vetting);
                    let most = step.max_gap.map_or(MAX_SECONDS, f64::from);
                    checker.range("max_gap", most, 0.0..=MAX_SECONDS);
                    checker.range(
                        "min_gap",
                        step.min_gap.map_or(0.0, f64::from),
                        0.0..=most.max(0.0),
                    );
                });
            }
        }
    }

    pub fn judge(&self, journal: &[JournalEntry], hq: &HqView) -> Outcome {
        match self {
            Self::Count { event, with, is, at_least, at_most } => {
                let pattern = Pattern(event, with);
                let count = journal.iter().filter(|entry| pattern.matches(entry)).count();
                let (least, most) = (is.or(*at_least), is.or(*at_most));
                let bounds = [("is", is), ("is at least", at_least), ("is at most", at_most)];
                let bounds: Vec<_> = bounds
                    .iter()
                    .filter_map(|(words, n)| Some(format!("{words} {}", (**n)?)))
                    .collect();
                Outcome {
                    what: format!("count of {pattern} {}", bounds.join(" and ")),
                    passed: (least.unwrap_or(0)..=most.unwrap_or(usize::MAX)).contains(&count),
                    actual: count.into(),
                }
            }
            Self::Belief { confidence, radius, min_searchers } => {
                let is_within = |bounds: &Option<(f32, f32)>, figure| {
                    bounds.is_none_or(|(least, most)| (least..=most).contains(&figure))
                };
                let fits = |b: &BeliefView| {
                    is_within(confidence, b.confidence)
                        && is_within(radius, b.radius)
                        && b.searchers.len() >= *min_searchers
                };
                let bounds = [("confidence", confidence), ("radius", radius)];
                let bounds: String = bounds
                    .iter()
                    .filter_map(|(name, b)| b.map(|b| format!("{name} {} to {}, ", b.0, b.1)))
                    .collect();
                let figures = |b: &BeliefView| {
                    format!(
                        "confidence {:.3}, radius {:.1}, {} searchers",
                        b.confidence,
                        b.radius,
                        b.searchers.len()
                    )
                };
                let found = hq.beliefs.iter().find(|belief| fits(belief));
                Outcome {
                    what: format!("a belief with {bounds}{min_searchers} or more searchers"),
                    passed: found.is_some(),
                    actual: found
                        .or(hq.beliefs.last())
                        .map_or("no belief".to_owned(), figures)
                        .into(),
                }
            }
            Self::Sequence(steps) => {
                let what = steps.iter().map(Step::describe).collect::<Vec<_>>().join(", then ");
                let found = follow(steps, journal);
                Outcome {
                    what,
                    passed: found.is_ok(),
                    actual: found.unwrap_or_else(|miss| miss).into(),
                }
            }
        }
    }
}

impl Step {
    fn describe(&self) -> String {
        let pattern = Pattern(&self.event, &self.with);
        match (self.min_gap, self.max_gap) {
            (None, None) => pattern.to_string(),
            (Some(least), None) => format!("{pattern} after {} s or more", least.0),
            (None, Some(most)) => format!("{pattern} within {} s", most.0),
            (Some(least), Some(most)) => format!("{pattern} after {} to {} s", least.0, most.0),
        }
    }
}

/// Keeps every entry that a step could be, since the earliest may be too early for the next step's gap.
fn follow(steps: &[Step], journal: &[JournalEntry]) -> Result<String, String> {
    // Each is the count of entries used up, and the tick of the last.
    let mut reached: Vec<(usize, u64)> = vec![(0, 0)];
    for (number, step) in (1..).zip(steps) {
        let (least, most) = (
            step.min_gap.map_or(0, |gap| gap.ticks().0),
            step.max_gap.map_or(u64::MAX, |gap| gap.ticks().0),
        );
        let follows = |&(index, entry): &(usize, &JournalEntry)| {
            let before = reached
                .partition_point(|&(used, tick)| used <= index && tick + least <= entry.tick());
            before.checked_sub(1).is_some_and(|latest| entry.tick() - reached[latest].1 <= most)
        };
        let matches = || {
            journal
                .iter()
                .enumerate()
                .filter(|(_, entry)| Pattern(&step.event, &step.with).matches(entry))
        };
        let next: Vec<_> =
            matches().filter(follows).map(|(index, entry)| (index + 1, entry.tick())).collect();
        if next.is_empty() {
            let times: Vec<String> =
                matches().take(5).map(|(_, entry)| format!("{:.2} s", entry.seconds())).collect();
            let seen = if times.is_empty() {
                "it never happened".to_owned()
            } else {
                format!("it happened at {}", times.join(", "))
            };
            let since = dragnet_core::Ticks(reached[0].1).seconds();
            return Err(format!(
                "step {number}, {}, did not follow {since:.2} s; {seen}",
                step.describe()
            ));
        }
        reached = next;
    }
    Ok(format!("complete at {:.2} s", dragnet_core::Ticks(reached[0].1).seconds()))
}
