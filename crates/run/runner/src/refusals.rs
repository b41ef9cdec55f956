//! Notes each refusal of a script's action that the scenario does not allow for.

use dragnet_core::JournalEntry;
use dragnet_sim::Action;

use crate::Run;

/// The kinds of event that say that an action was refused.
pub const REFUSALS: [&str; 2] = ["action.refused", "convoy.refused"];

impl Run {
    /// A walk to a vehicle and an order can be refused long after they were taken up. `line` is the
    /// one to blame then, and with none the action replaces one that a line gave.
    pub(crate) fn note_under_way(&mut self, action: &Action, line: Option<usize>) {
        let (Action::Board { who, .. } | Action::Order { who, .. }) = action else { return };
        let key = (action.word().to_owned(), who.clone());
        // Chaos wrecks vehicles and gives orders of its own, and neither is the script's fault.
        match line.filter(|_| self.scenario.written().chaos.is_none()) {
            Some(line) => self.progress.under_way.insert(key, line),
            None => self.progress.under_way.remove(&key),
        };
    }

    /// Looks through the events that follow so many others. They are one line's, or else a tick's.
    pub(crate) fn note_refusals(&mut self, line: Option<usize>, earlier_events: usize) {
        let is_expected = |entry: &JournalEntry| {
            self.scenario.written().expect.iter().any(|claim| claim.counts(entry, &self.simulation))
        };
        let events = self.since_step.events[earlier_events..].iter();
        for refusal in events.filter(|it| REFUSALS.contains(&it.kind()) && !is_expected(it)) {
            let text = |field| refusal.text(field).unwrap_or_default();
            // He was where the script meant him to be, and looked. That a wall was between is part of play.
            if (text("action"), text("reason")) == ("Scavenge", "obstructed") {
                continue;
            }
            let late = || {
                self.progress.under_way.get(&(text("action").into(), text("who").into())).copied()
            };
            let Some(line) = line.or_else(late) else { continue };
            self.progress.refusals.entry(line).or_insert_with(|| {
                let action = refusal.text("action").unwrap_or(text("source"));
                let (reason, detail) = (text("reason"), text("detail"));
                format!("at {:.1} s, {action} was refused ({reason}): {detail}", refusal.seconds())
            });
        }
    }
}
