//! The unlit ring round the objectives, which units draw back to in the dark when he is overdue.

use std::f32::consts::TAU;

use crate::strategy::{
    Assignment, Decision, Knowledge, KnownBelief, KnownUnit, Order, Purpose, Seconds, StableId,
    Ticks, Vec2, Why,
};

const POSTS: u8 = 5;
const RADIUS_M: f32 = 160.0;
/// A post is taken if another unit's task is this near it.
const TAKEN_M: f32 = 100.0;
/// Each post that an objective has manned makes its others seem this much further off, so that all get their share.
const SHARING_M: f32 = 600.0;
/// How long the ring is kept after the hunt has been given up, and how soon before that it is noted.
const RING_KEPT: Seconds = Seconds(1800.0);
const NOTICE: Seconds = Seconds(3.0);

/// The nearest free post that a man could walk past to an objective. `taken` has the points of other units' tasks.
pub(super) fn post_for(knowledge: &Knowledge, unit: &KnownUnit, taken: &[Vec2]) -> Option<Order> {
    let (briefing, country) = (knowledge.briefing, knowledge.country?);
    if !briefing.is_dark(knowledge.now)
        || !briefing.search.ambushes
        || unit.flies()
        || unit.is_bound_to_roads()
    {
        return None;
    }
    if let Some(task) = unit.open_task().filter(|it| it.why == Why::Overdue) {
        return task.order().cloned();
    }
    let stage = knowledge.doctrine.first_stage(briefing);
    let open = knowledge.doctrine.live(briefing).filter(|it| it.1.stage == stage);
    let near =
        open.filter(|it| it.1.at.distance(unit.status.at) <= 2.0 * briefing.search.threat_range);
    let posts = near.flat_map(|(_, objective)| {
        let manned = taken.iter().filter(|it| it.distance(objective.at) <= 2.0 * RADIUS_M).count();
        (0..POSTS).map(move |post| {
            let facing = Vec2::from_angle(TAU * f32::from(post) / f32::from(POSTS));
            let at = objective.at + facing * RADIUS_M;
            (at.distance(unit.status.at) + SHARING_M * manned as f32, at, facing)
        })
    });
    let has_failed =
        |at: Vec2| unit.task.is_some_and(|it| it.is_done && it.directive.position() == Some(at));
    let mut free: Vec<_> = posts
        .filter(|it| !has_failed(it.1) && taken.iter().all(|at| at.distance(it.1) > TAKEN_M))
        .collect();
    free.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_a_way_in = |&(_, at, facing): &(f32, Vec2, Vec2)| {
        country.patches.effort(at + facing * TAKEN_M / 2.0, at - facing * TAKEN_M / 2.0).is_some()
            && country.patches.is_dry(at)
            && (briefing.radio_reaches)(at)
    };
    free.into_iter()
        .find(is_a_way_in)
        .map(|(_, at, facing)| Order::Ambush { at, facing: Some(facing) })
}

/// A man who was never found is still at large when his belief has grown too wide to search.
/// `overdue` has that belief, and until when the ring is kept. Those who man it are taken out of `spare`.
pub(super) fn keep(
    overdue: &mut Option<(StableId, Ticks)>,
    knowledge: &Knowledge,
    spare: &mut Vec<&KnownUnit>,
) -> Vec<Decision> {
    let (now, mut decisions) = (knowledge.now, Vec::new());
    if !knowledge.known_beliefs.is_empty() {
        let is_lapsing = |it: &&KnownBelief| {
            it.belief.heads > 0
                && !it.belief.is_actionable(now + NOTICE.ticks(), &knowledge.briefing.belief)
        };
        let lapsing = knowledge.known_beliefs.iter().find(is_lapsing);
        *overdue = lapsing.map(|it| (it.id, now + RING_KEPT.ticks())).or(*overdue);
    } else if let Some((belief, _)) = overdue.filter(|it| now < it.1) {
        let posted =
            spare.iter().filter_map(|it| it.open_task().filter(|task| task.why == Why::Overdue));
        let mut taken: Vec<_> = posted.filter_map(|task| task.directive.position()).collect();
        let away = |unit: &KnownUnit| {
            let objectives = knowledge.doctrine.live(knowledge.briefing);
            objectives.map(|it| it.1.at.distance(unit.status.at)).fold(f32::MAX, f32::min)
        };
        spare.sort_by(|a, b| away(a).total_cmp(&away(b)));
        // Only those that were on the hunt are kept out for it. The nearest choose first.
        spare.retain(|unit| {
            let order = unit.task.and_then(|_| post_for(knowledge, unit, &taken));
            let Some(order) = order else { return true };
            taken.extend(order.points().first().filter(|it| !taken.contains(it)));
            let assignment = Assignment {
                order,
                purpose: Purpose::Belief(belief),
                why: Why::Overdue,
                report: None,
            };
            decisions.push(Decision::assign(unit.name, assignment));
            false
        });
    }
    decisions
}
