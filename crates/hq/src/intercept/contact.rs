//! Which units are in a fight. Nothing else is asked of them.

use std::collections::BTreeSet;

use crate::strategy::{Knowledge, KnownUnit, Seconds, StableId, Why};

/// A fight goes on for this long after the last word of him.
const LASTS: Seconds = Seconds(45.0);
/// However dark it is, a unit this near him is in it.
const NEAR_M: f32 = 150.0;

/// Those that are after a man who has just been seen, or are within sight of him or of a call of distress.
pub(super) fn in_contact(knowledge: &Knowledge) -> BTreeSet<StableId> {
    let briefing = knowledge.briefing;
    let beliefs = knowledge.known_beliefs.iter().map(|known| known.belief);
    let fresh =
        beliefs.filter(|it| it.spread == 0.0 && knowledge.now - it.seen.time <= LASTS.ticks());
    let (spots, reach) =
        (Vec::from_iter(fresh.map(|it| it.seen.at)), briefing.sight_at(knowledge.now).max(NEAR_M));
    let is_in_it = |unit: &&KnownUnit| {
        unit.task.is_some_and(|it| it.why == Why::InSight)
            || spots.iter().any(|at| at.distance_squared(unit.status.at) <= reach * reach)
    };
    knowledge
        .known_units
        .iter()
        .filter(|_| !spots.is_empty())
        .filter(is_in_it)
        .map(|unit| unit.id)
        .collect()
}
