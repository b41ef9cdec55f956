//! Looks for a unit that has fallen silent where the radio should reach it.

use std::collections::BTreeMap;

use super::fallback::look_round;
use crate::strategy::{
    Assignment, CrewOrder, Decision, Duty, Knowledge, KnownUnit, Purpose, StableId, Ticks, Vec2,
    Why,
};

/// A unit that is this near the spot can see what there is to see.
const THERE_M: f32 = 60.0;
/// A unit that was this near a gap in the radio's reach may just have walked into it.
const MARGIN_M: f32 = 60.0;
/// The radio is tried at this spacing along the roads that a vehicle may have taken.
const ROAD_STEP_M: f32 = 100.0;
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
        let is_over = unit.open_task().is_none()
            || knowledge.is_scene_of_a_break(lost.status.at)
            || unit.status.at.distance(lost.status.at) <= THERE_M;
        match is_over {
            true => _ = looked_for.insert(id, lost.status.time),
            false => sought.push(lost.status.at),
        }
        is_over
    });
    let mut decisions = Vec::new();
    let silent = knowledge
        .known_units
        .iter()
        .filter(|unit| !unit.is_heard && !looked_for.contains_key(&unit.id));
    let unsought =
        silent.filter(|lost| sought.iter().all(|at| at.distance(lost.status.at) > THERE_M));
    for lost in unsought.take(MOST_AT_ONCE).collect::<Vec<_>>() {
        let at = lost.status.at;
        let is_seen_to = knowledge
            .known_units
            .iter()
            .any(|unit| unit.is_heard && unit.status.at.distance(at) <= THERE_M);
        let away = |index: &usize| spare[*index].status.at.distance(at);
        let Some(nearest) = (0..spare.len()).min_by(|a, b| away(a).total_cmp(&away(b))) else {
            break;
        };
        // Its dead may have been found, and then the hunt goes there anyway.
        let is_explained = knowledge.is_scene_of_a_break(at)
            || knowledge.known_beliefs.iter().any(|known| {
                known.belief.seen.time > lost.status.time
                    && known.belief.seen.at.distance(at) <= THERE_M
            });
        if is_seen_to || is_explained || !should_be_heard(knowledge, lost) {
            looked_for.insert(lost.id, lost.status.time);
        } else if sought.iter().all(|other| other.distance(at) > THERE_M) {
            let (order, purpose) =
                (look_round(knowledge, at, lost.status.time), Purpose::Unit(lost.id));
            let assignment = Assignment { order, purpose, why: Why::SilentUnit, report: None };
            decisions.push(Decision::assign(spare.remove(nearest).name, assignment));
            sought.push(at);
        }
    }
    decisions
}

/// Whether the radio reaches wherever the unit may have been when its next status was due.
fn should_be_heard(knowledge: &Knowledge, lost: &KnownUnit) -> bool {
    let (briefing, at) = (knowledge.briefing, lost.status.at);
    let was_driving = match lost.status.duty {
        Duty::Crew { order, .. } => order == CrewOrder::Moving,
        Duty::Unit { is_motorised, .. } => {
            is_motorised && (lost.task.is_some() || lost.has_standing_order())
        }
    };
    let driven = briefing.speeds.driving * briefing.status_interval.0 as f32;
    let network = briefing.map.network();
    let links = if was_driving { network.links_near(at, driven) } else { Vec::new() };
    let on_roads = links.into_iter().flat_map(|(link, _)| {
        let line = network.line(link);
        let steps = (line.length() / ROAD_STEP_M) as u16;
        (0..=steps).map(move |step| line.point_at(f32::from(step) * ROAD_STEP_M))
    });
    let around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|side| at + side * MARGIN_M);
    let mut spots = around.into_iter().chain(on_roads.filter(|spot| spot.distance(at) <= driven));
    spots.all(|spot| (briefing.radio_reaches)(spot))
}
