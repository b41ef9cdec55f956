//! Has the nearest units run after a man who is in sight.

use std::collections::BTreeMap;

use super::course::{Course, position_of};
use crate::strategy::{
    Assignment, Belief, Decision, Knowledge, KnownUnit, Order, Purpose, StableId, Vec2, Why,
};

/// The first pursuer must be no more than so many seconds away, and the second no more than so many.
const REACHES_S: [f32; 2] = [240.0, 90.0];
/// Its time counts for this much once it is on the pursuit, so that the job does not change hands.
const LOYALTY: f32 = 0.6;
/// It is sent to where he will be when it gets there, but no further ahead than this.
const MOST_LEAD_S: f32 = 90.0;
/// A pursuer is redirected when that point has moved this far, or this share of the way there.
const SLACK: (f32, f32) = (60.0, 0.3);
/// A drive is guessed to make this share of the top speed towards its goal, after this long to start.
const DRIVE: (f32, f32) = (0.5, 20.0);
const MOST_TIMED: usize = 5;
/// The way round water is taken to be this many times as long.
const DETOUR: f32 = 3.0;

/// Whether the next sighting of him is not yet overdue.
pub(super) fn is_in_sight(knowledge: &Knowledge, belief: &Belief) -> bool {
    let (interval, on_air) =
        (knowledge.briefing.sighting_interval.ticks(), knowledge.briefing.air_time.ticks());
    belief.sureness >= knowledge.briefing.belief.sighting_confidence
        && knowledge.now - belief.seen.time <= interval + on_air + on_air + on_air
}

/// The pursuers are taken out of `spare`.
pub(super) fn pursue(
    knowledge: &Knowledge,
    spare: &mut Vec<&KnownUnit>,
    courses: &mut BTreeMap<StableId, Course>,
) -> Vec<Decision> {
    let (speeds, mut decisions) = (knowledge.briefing.speeds, Vec::new());
    let in_sight: Vec<_> =
        knowledge.known_beliefs.iter().filter(|it| is_in_sight(knowledge, it.belief)).collect();
    for (reach, known) in
        REACHES_S.into_iter().flat_map(|reach| in_sight.iter().map(move |it| (reach, it)))
    {
        let (belief, purpose) = (known.belief, Purpose::Belief(known.id));
        let is_on_it = |unit: &KnownUnit| {
            unit.task.is_some_and(|it| it.why == Why::InSight && it.purpose == purpose)
        };
        let time = |(index, unit): (usize, &&KnownUnit)| {
            let seconds = seconds_to(knowledge, unit, belief, reach / LOYALTY)?;
            Some((seconds * if is_on_it(unit) { LOYALTY } else { 1.0 }, seconds, index))
        };
        // Timing a unit is dear, so only the few that are nearest in a straight line are timed.
        let mut near: Vec<_> = spare.iter().enumerate().collect();
        let away = |unit: &KnownUnit| {
            let pace = if unit.flies() {
                speeds.flying
            } else if unit.status.vehicle.is_some() {
                DRIVE.0 * speeds.driving
            } else {
                speeds.pursuing
            };
            unit.status.at.distance(belief.seen.at) / pace
                * if is_on_it(unit) { LOYALTY } else { 1.0 }
        };
        if near.len() > MOST_TIMED {
            near.select_nth_unstable_by(MOST_TIMED, |a, b| {
                away(a.1).total_cmp(&away(b.1)).then(a.0.cmp(&b.0))
            });
        }
        let timed = near.into_iter().take(MOST_TIMED).filter_map(time);
        let nearest = timed.min_by(|a, b| a.0.total_cmp(&b.0).then(a.2.cmp(&b.2)));
        let Some((_, seconds, index)) = nearest.filter(|it| it.0 <= reach) else { continue };
        let unit = spare.remove(index);
        let from = position_of(unit, courses.get(&unit.id), knowledge.now);
        let ahead = point_ahead(knowledge, belief, seconds);
        let slack = SLACK.0.max(SLACK.1 * from.distance(ahead));
        let given = unit
            .open_task()
            .filter(|task| task.why == Why::InSight)
            .and_then(|it| it.directive.position());
        // One that has got there and found him again has no need of the same order once more.
        let is_there =
            is_on_it(unit) && unit.open_task().is_none() && from.distance(ahead) <= SLACK.0;
        if !is_there {
            let at = given.filter(|given| given.distance(ahead) <= slack).unwrap_or(ahead);
            courses.insert(
                unit.id,
                Course::straight(
                    knowledge.now,
                    (from, at),
                    if unit.flies() { speeds.flying } else { speeds.pursuing },
                ),
            );
            let assignment = Assignment {
                order: Order::Pursue { at },
                purpose,
                why: Why::InSight,
                report: Some(belief.report),
            };
            decisions.push(Decision::assign(unit.name, assignment));
        }
    }
    decisions
}

/// Roughly how long a unit takes to where he was seen. `None` if that is clearly over `most`, or it could never keep up.
fn seconds_to(knowledge: &Knowledge, unit: &KnownUnit, belief: &Belief, most: f32) -> Option<f32> {
    let (speeds, country) = (knowledge.briefing.speeds, knowledge.country?);
    let (from, to) = (unit.status.at, belief.seen.at);
    if unit.flies() {
        return Some(from.distance(to) / speeds.flying);
    }
    let by_road = unit.status.vehicle.and_then(|vehicle| {
        let road = country.roads.graph.point(country.nearest_road(to)?);
        let on_foot = from.distance(vehicle) + road.distance(to);
        Some(
            DRIVE.1
                + vehicle.distance(road) / (DRIVE.0 * speeds.driving)
                + on_foot / speeds.pursuing,
        )
    });
    let can_keep_up = belief.velocity.is_none_or(|it| it.length() <= 1.5 * speeds.fleeing);
    let on_foot = (can_keep_up && from.distance(to) <= most * speeds.pursuing).then(|| {
        country.patches.effort(from, to).unwrap_or(DETOUR * from.distance(to)) / speeds.pursuing
    });
    by_road.into_iter().chain(on_foot).reduce(f32::min)
}

fn point_ahead(knowledge: &Knowledge, belief: &Belief, seconds: f32) -> Vec2 {
    let lead = (knowledge.now - belief.seen.time).seconds() as f32 + seconds.min(MOST_LEAD_S);
    let ahead = belief.seen.at + belief.velocity.unwrap_or_default() * lead;
    let is_reached =
        knowledge.country.is_some_and(|it| it.patches.effort(belief.seen.at, ahead).is_some());
    if is_reached { ahead } else { belief.seen.at }
}
