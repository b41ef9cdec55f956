//! Puts each dog on to the freshest place where a man is known to have stood, and leaves it on his trail.

use std::collections::BTreeMap;

use crate::strategy::{
    Assignment, Decision, Knowledge, KnownBelief, KnownUnit, Order, Purpose, Seconds, StableId,
    Ticks, Why,
};

/// An older trail would be gone before the dog got far along it.
const OLDEST: Seconds = Seconds(1200.0);
/// A dog's cast finds a trail that is within this of where it was sent.
const CAST_M: f32 = 70.0;

/// The teams that are on that work are taken out of `spare`. `tried` has the time up to which each has had all news.
pub(super) fn track(
    knowledge: &Knowledge,
    spare: &mut Vec<&KnownUnit>,
    tried: &mut BTreeMap<StableId, Ticks>,
) -> Vec<Decision> {
    let mut decisions = Vec::new();
    spare.retain(|unit| {
        if !unit.status.kit.has_dog {
            return true;
        }
        tried.entry(unit.id).or_default();
        let sent_to =
            unit.task.filter(|it| it.why == Why::Scent).and_then(|it| it.directive.position());
        let (is_tracking, is_on_its_way) =
            (unit.status.kit.is_tracking, sent_to.is_some() && unit.open_task().is_some());
        let is_warm = |known: &&KnownBelief| {
            let belief = known.belief;
            is_tracking
                || !belief.is_mounted
                    && belief.spread <= CAST_M
                    && knowledge.now - belief.seen.time <= OLDEST.ticks()
                    && Some(&time_of(known)) > tried.get(&unit.id)
        };
        let away = |known: &&KnownBelief| known.belief.seen.at.distance(unit.status.at);
        let lead = knowledge
            .known_beliefs
            .iter()
            .filter(is_warm)
            .min_by(|a, b| away(a).total_cmp(&away(b)));
        let at = match (lead, sent_to) {
            // It has come on a trail by itself, and must not be called off by its old task.
            (_, None) if is_tracking => Some(unit.status.at),
            (Some(known), _) if !is_tracking => Some(known.belief.seen.at),
            _ => None,
        };
        let at = at
            .filter(|at| !(is_on_its_way && sent_to.is_some_and(|it| it.distance(*at) <= CAST_M)));
        if let Some((known, at)) = lead.zip(at) {
            let (purpose, report) = (Purpose::Belief(known.id), Some(known.belief.report));
            decisions.push(Decision::assign(
                unit.name,
                Assignment { order: Order::Track { at }, purpose, why: Why::Scent, report },
            ));
        }
        let had = if is_tracking { Some(knowledge.now) } else { lead.map(time_of) };
        tried.extend(had.map(|time| (unit.id, time)));
        !(is_tracking || at.is_some() || (is_on_its_way && !knowledge.known_beliefs.is_empty()))
    });
    decisions
}

/// A roll call can date a break to tick 0, and that must still be news to a team that has had none.
fn time_of(known: &KnownBelief) -> Ticks {
    known.belief.seen.time.max(Ticks(1))
}
