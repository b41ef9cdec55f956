//! The figures by which rounds are compared.

use std::collections::BTreeMap;

use dragnet_core::TICKS_PER_SECOND;
use serde::{Deserialize, Serialize};

use crate::Moment;

/// A lead on one man is a lead on those who are no further from it than he is by this.
const TOGETHER_M: f32 = 100.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Measures {
    /// The second at which an escapee was first seen.
    pub first_contact: Option<f64>,
    /// For how long HQ held a lead on someone at large, that it could send units for.
    pub hunted_seconds: u64,
    /// The same for each man.
    pub hunted: BTreeMap<String, u64>,
    pub escapees_killed: u32,
    pub escapees_captured: u32,
    /// Soldiers and dogs.
    pub hunters_killed: u32,
    pub vehicles_destroyed: u32,
    pub counters: BTreeMap<String, i64>,
}

impl Measures {
    /// Call it once for each tick.
    pub fn observe(&mut self, now: &dyn Moment) {
        for entry in now.events() {
            let is_of_escapee = || entry.text("who").is_some_and(|who| now.is_escapee(who));
            match entry.kind() {
                "person.seen" => _ = self.first_contact.get_or_insert(entry.seconds()),
                "person.killed" if is_of_escapee() => self.escapees_killed += 1,
                "person.killed" => self.hunters_killed += 1,
                "person.captured" if is_of_escapee() => self.escapees_captured += 1,
                "vehicle.destroyed" => self.vehicles_destroyed += 1,
                "counter.changed" => {
                    let value = entry.get("value").and_then(|it| it.as_i64());
                    self.counters.extend(entry.text("counter").map(str::to_owned).zip(value));
                }
                _ => {}
            }
        }
        if now.tick().is_multiple_of(TICKS_PER_SECOND) {
            self.count_the_hunted(now);
        }
    }

    fn count_the_hunted(&mut self, now: &dyn Moment) {
        let free = now.escapees_at_large();
        let beliefs = if free.is_empty() { Vec::new() } else { now.hq().beliefs };
        let reaches: Vec<_> = (beliefs.iter().filter(|it| it.is_actionable))
            .map(|belief| {
                let ranges = free.iter().map(|it| it.1.distance(belief.at.into()));
                (belief.at, belief.radius.max(ranges.fold(f32::MAX, f32::min) + TOGETHER_M))
            })
            .collect();
        self.hunted_seconds += u64::from(!reaches.is_empty());
        for (name, at) in free {
            let is_hunted = reaches.iter().any(|&(lead, reach)| at.distance(lead.into()) <= reach);
            *self.hunted.entry(name).or_default() += u64::from(is_hunted);
        }
    }
}
