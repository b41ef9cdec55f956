//! Claims about a run's journal, and about how it ends.

use dragnet_core::{Checker, JournalEntry};
use dragnet_sim::{BeliefView, HqView, Simulation, Vetting};
use serde::{Deserialize, Serialize};

use crate::pattern::{Fields, Pattern};
use crate::sequence::{self, Step, Trail};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Expectation {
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

/// What one expectation has seen so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    count: usize,
    trails: Vec<Trail>,
}

/// The verdict on one expectation.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// What was expected.
    pub what: String,
    /// Whether it held.
    pub passed: bool,
    /// A count's number, or in words how far a sequence got.
    pub actual: serde_json::Value,
}

impl Outcome {
    #[doc(hidden)]
    pub fn actual_text(&self) -> String {
        self.actual.as_str().map_or_else(|| self.actual.to_string(), str::to_owned)
    }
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
                checker.each("0", steps, |checker, step| step.check(checker, vetting));
            }
        }
    }

    pub fn notice(&self, tally: &mut Tally, entry: &JournalEntry, simulation: &Simulation) {
        match self {
            Self::Count { .. } => tally.count += usize::from(self.counts(entry, simulation)),
            Self::Sequence(steps) => sequence::notice(steps, &mut tally.trails, entry, simulation),
            Self::Belief { .. } => {}
        }
    }

    /// Whether it looks for events such as this one.
    pub fn counts(&self, entry: &JournalEntry, simulation: &Simulation) -> bool {
        match self {
            Self::Count { event, with, .. } => Pattern(event, with).matches(entry, simulation),
            Self::Sequence(steps) => steps.iter().any(|step| step.matches(entry, simulation)),
            Self::Belief { .. } => false,
        }
    }

    pub fn judge(&self, tally: &Tally, hq: &HqView) -> Outcome {
        match self {
            Self::Count { event, with, is, at_least, at_most } => {
                let pattern = Pattern(event, with);
                let count = tally.count;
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
                let found = sequence::verdict(steps, &tally.trails);
                Outcome {
                    what,
                    passed: found.is_ok(),
                    actual: found.unwrap_or_else(|miss| miss).into(),
                }
            }
        }
    }
}
