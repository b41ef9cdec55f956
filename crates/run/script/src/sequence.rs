//! Follows an expected sequence of events, keeping only what can still matter.

use std::collections::VecDeque;

use dragnet_core::{Checker, JournalEntry, Seconds, Ticks};
use dragnet_sim::{Simulation, Vetting};
use serde::{Deserialize, Serialize};

use crate::pattern::{Fields, Pattern};
use crate::syntax::MAX_SECONDS;

const TIMES_SHOWN: usize = 5;

/// Its gaps are from the step before, or from the start of the run.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    event: String,
    #[serde(default)]
    with: Fields,
    min_gap: Option<Seconds>,
    max_gap: Option<Seconds>,
}

/// What has been seen of one step.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trail {
    /// When it was in sequence. The earliest may be too early for the next step, so more are kept.
    reached: VecDeque<Ticks>,
    /// The first few times that it happened at all.
    seen: Vec<Ticks>,
}

impl Step {
    pub fn check(&self, checker: &mut Checker, vetting: Vetting) {
        Pattern(&self.event, &self.with).check(checker, vetting);
        let most = self.max_gap.map_or(MAX_SECONDS, f64::from);
        checker.range("max_gap", most, 0.0..=MAX_SECONDS);
        checker.range("min_gap", self.min_gap.map_or(0.0, f64::from), 0.0..=most.max(0.0));
    }

    pub fn describe(&self) -> String {
        let pattern = Pattern(&self.event, &self.with);
        match (self.min_gap, self.max_gap) {
            (None, None) => pattern.to_string(),
            (Some(least), None) => format!("{pattern} after {} s or more", least.0),
            (None, Some(most)) => format!("{pattern} within {} s", most.0),
            (Some(least), Some(most)) => format!("{pattern} after {} to {} s", least.0, most.0),
        }
    }

    pub fn matches(&self, entry: &JournalEntry, simulation: &Simulation) -> bool {
        Pattern(&self.event, &self.with).matches(entry, simulation)
    }

    fn allows(&self, gap: Ticks) -> bool {
        self.min_gap.is_none_or(|least| gap >= least.ticks())
            && self.max_gap.is_none_or(|most| gap <= most.ticks())
    }
}

pub(crate) fn notice(
    steps: &[Step],
    trails: &mut Vec<Trail>,
    entry: &JournalEntry,
    simulation: &Simulation,
) {
    trails.resize_with(steps.len(), Trail::default);
    let now = Ticks(entry.tick());
    // From the last step back, so that one event cannot serve for two.
    for (index, step) in
        steps.iter().enumerate().rev().filter(|(_, step)| step.matches(entry, simulation))
    {
        let follows = match index.checked_sub(1) {
            Some(before) => trails[before].reached.iter().any(|&then| step.allows(now - then)),
            None => step.allows(now),
        };
        let Trail { reached, seen } = &mut trails[index];
        seen.extend((seen.len() < TIMES_SHOWN).then_some(now));
        match steps.get(index + 1).and_then(|next| next.max_gap) {
            Some(most) if follows => {
                reached.retain(|&then| now - then <= most.ticks());
                reached.push_back(now);
            }
            _ => reached.extend((follows && reached.is_empty()).then_some(now)),
        }
    }
}

/// How far it got, in words.
pub(crate) fn verdict(steps: &[Step], trails: &[Trail]) -> Result<String, String> {
    let (mut since, unseen) = (Ticks(0), Trail::default());
    for (index, step) in steps.iter().enumerate() {
        let Trail { reached, seen } = trails.get(index).unwrap_or(&unseen);
        since = *reached.back().ok_or_else(|| {
            let times: Vec<String> =
                seen.iter().map(|tick| format!("{:.2} s", tick.seconds())).collect();
            let seen = if times.is_empty() {
                "it never happened".to_owned()
            } else {
                format!("it happened at {}", times.join(", "))
            };
            format!(
                "step {}, {}, did not follow {:.2} s; {seen}",
                index + 1,
                step.describe(),
                since.seconds()
            )
        })?;
    }
    Ok(format!("complete at {:.2} s", since.seconds()))
}
