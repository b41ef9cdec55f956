//! What a unit does when no guess is within its reach.

use super::ring;
use crate::strategy::{
    Assignment, Knowledge, KnownBelief, KnownUnit, Order, Purpose, Ticks, Vec2, Why,
};

/// In the dark it joins the ring. Otherwise it sweeps outward, or else closes in. `None` if it is too far off, or enough are on the hunt without it.
pub(super) fn fall_back(knowledge: &Knowledge, unit: &KnownUnit) -> Option<Assignment> {
    let (briefing, from) = (knowledge.briefing, unit.status.at);
    let away = |known: &&KnownBelief| {
        known.belief.seen.at.distance(from) - known.belief.radius(knowledge.now, &briefing.belief)
    };
    let known = knowledge.known_beliefs.iter().min_by(|a, b| away(a).total_cmp(&away(b)))?;
    let (belief, purpose) = (known.belief, Purpose::Belief(known.id));
    let others = || {
        knowledge
            .available_units()
            .filter(|other| other.id != unit.id)
            .filter_map(KnownUnit::open_task)
    };
    let points: Vec<Vec2> = others().filter_map(|task| task.directive.position()).collect();
    if let Some(order) = ring::post_for(knowledge, unit, &points) {
        return Some(Assignment { order, purpose, why: Why::Overdue, report: Some(belief.report) });
    }
    let is_hunting = unit.task.is_some_and(|task| matches!(task.purpose, Purpose::Belief(_)));
    let is_wanted = others().filter(|task| task.purpose == purpose).count()
        < briefing.search.patrols_per_belief;
    let stays_on = is_hunting && away(&known) <= 2.0 * briefing.search.threat_range;
    if unit.flies() || (!is_wanted && !stays_on) {
        return None;
    }
    let assign = |order, why| Some(Assignment { order, purpose, why, report: Some(belief.report) });
    let sweep = unit.open_task().filter(|task| task.why == Why::Sweep && task.purpose == purpose);
    if let Some(order) = sweep.and_then(|task| task.order()) {
        return assign(order.clone(), Why::Sweep);
    }
    let mut taken: Vec<_> = points.iter().map(|&at| knowledge.cell_of(at)).collect();
    taken.sort_unstable();
    match knowledge
        .sweep_cells(belief)
        .into_iter()
        .find(|(cell, _)| taken.binary_search(cell).is_err())
    {
        Some((_, at)) => assign(Order::Search { at }, Why::Sweep),
        None => {
            let is_near = |order: &&Order| {
                order
                    .points()
                    .first()
                    .is_some_and(|at| at.distance(belief.seen.at) <= briefing.search.cell_size)
            };
            let present = unit
                .open_task()
                .filter(|_| is_hunting)
                .and_then(|task| task.order())
                .filter(is_near);
            let order = present
                .cloned()
                .unwrap_or_else(|| look_round(knowledge, belief.seen.at, belief.seen.time));
            let can_be_recalled =
                matches!(order, Order::Search { .. }) || (briefing.radio_reaches)(belief.seen.at);
            assign(order, Why::CloseIn).filter(|_| can_be_recalled)
        }
    }
}

/// An order to look round a point. A swept cell is searched again only for a report that is newer than its sweep.
pub(super) fn look_round(knowledge: &Knowledge, at: Vec2, reported: Ticks) -> Order {
    match knowledge.is_swept_since(at, reported) {
        true => Order::Watch { from: Some(at), over: at },
        false => Order::Search { at },
    }
}
