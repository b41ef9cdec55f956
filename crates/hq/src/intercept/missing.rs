//! Looks for a unit that has fallen silent where the radio should reach it.

use std::collections::BTreeMap;

use dragnet_signals::core::{StableId, Ticks};
use glam::Vec2;

use super::look_round;
use crate::{Assignment, Decision, Knowledge, KnownUnit, Purpose, Why};

/// A unit that is this near the spot can see what there is to see.
const THERE_M: f32 = 60.0;
/// A unit that was this near a gap in the radio's reach may just have walked into it.
const MARGIN_M: f32 = 60.0;
/// Checking the radio's reach is slow, so each second takes no more silent units than this.
const MOST_AT_ONCE: usize = 2;

/// The units that are on such an errand are taken out of `spare`.
pub(super) fn look_for(
    knowledge: &Knowledge,
    spare: &mut Vec<&KnownUnit>,
    looked_for: &mut BTreeMap<StableId, Ticks>,
) -> Vec<Decision> {
    looked_for.retain(|&id, last| knowledge.unit(id).is_some_and(|unit| unit.status.time == *last));
    let mut sought = Vec::new();
    spare.retain(|unit| {
        let Some(Purpose::Unit(id)) = unit.task.map(|task| task.purpose) else { return true };
        let Some(lost) = knowledge.unit(id).filter(|lost| !lost.is_heard) else { return true };
        let is_over =
            unit.open_task().is_none() || unit.status.at.distance(lost.status.at) <= THERE_M;
        match is_over {
            true => _ = looked_for.insert(id, lost.status.time),
            false => sought.push(lost.status.at),
        }
        is_over
    });
    let mut decisions = Vec::new();
    let silent =
        knowledge.units.iter().filter(|unit| !unit.is_heard && !looked_for.contains_key(&unit.id));
    let unsought =
        silent.filter(|lost| sought.iter().all(|at| at.distance(lost.status.at) > THERE_M));
    for lost in unsought.take(MOST_AT_ONCE).collect::<Vec<_>>() {
        let at = lost.status.at;
        let is_seen_to = knowledge
            .units
            .iter()
            .any(|unit| unit.is_heard && unit.status.at.distance(at) <= THERE_M);
        let away = |index: &usize| spare[*index].status.at.distance(at);
        let Some(nearest) = (0..spare.len()).min_by(|a, b| away(a).total_cmp(&away(b))) else {
            break;
        };
        // Its dead may have been found, and then the hunt goes there anyway.
        let is_explained = knowledge.beliefs.iter().any(|known| {
            known.belief.seen.time > lost.status.time
                && known.belief.seen.at.distance(at) <= THERE_M
        });
        if is_seen_to || is_explained || !should_be_heard(knowledge, at) {
            looked_for.insert(lost.id, lost.status.time);
        } else if sought.iter().all(|other| other.distance(at) > THERE_M) {
            let (order, purpose) =
                (look_round(knowledge, at, lost.status.time), Purpose::Unit(lost.id));
            let assignment = Assignment { order, purpose, why: Why::SilentUnit, report: None };
            decisions.push(Decision::Assign(spare.remove(nearest).id, assignment));
            sought.push(at);
        }
    }
    decisions
}

fn should_be_heard(knowledge: &Knowledge, at: Vec2) -> bool {
    let around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|side| at + side * MARGIN_M);
    around.into_iter().all(|at| (knowledge.briefing.radio_reaches)(at))
}
