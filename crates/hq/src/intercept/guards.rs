//! Keeps a guard on each objective, whatever HQ believes.

use std::collections::BTreeMap;

use dragnet_signals::Order;
use dragnet_signals::core::{StableId, Ticks};

use crate::{Assignment, Decision, Knowledge, KnownUnit, Purpose, Why};

/// A unit that keeps to its own orders guards an objective from within this of it.
const POST_M: f32 = 100.0;
/// A unit that can drive is of more use in the hunt, so it counts as this much further off.
const MOTORISED_M: f32 = 3000.0;
/// No smaller party is split off.
const LEAST_PARTY: usize = 2;

/// The guard of each objective, in the briefing's order.
pub(super) fn choose<'a>(knowledge: &'a Knowledge) -> Vec<Option<&'a KnownUnit<'a>>> {
    let (objectives, least) =
        (&knowledge.briefing.objectives, knowledge.briefing.search.least_guard);
    let mut guards = vec![None; objectives.len()];
    if least == 0 {
        return guards;
    }
    let is_taken = |guards: &[Option<&KnownUnit>], unit: &KnownUnit| {
        guards.iter().flatten().any(|it| it.id == unit.id)
    };
    // Those who are on it come first, so that no objective takes another's guard.
    for (index, objective) in objectives.iter().enumerate() {
        let is_posted = |unit: &&KnownUnit| {
            let keeps_own_orders =
                unit.task.is_none() && (unit.has_standing_order() || unit.stays());
            unit.is_heard && keeps_own_orders && unit.status.at.distance(objective.at) <= POST_M
        };
        let is_sent = |unit: &&KnownUnit| {
            unit.open_task().is_some_and(|it| it.purpose == Purpose::Objective(index))
        };
        guards[index] =
            knowledge.available().find(is_sent).or_else(|| knowledge.units.iter().find(is_posted));
    }
    for index in 0..objectives.len() {
        let is_fit = |unit: &&KnownUnit| {
            !unit.has_standing_order()
                && !unit.barred.contains(&Purpose::Objective(index))
                && !is_taken(&guards, unit)
        };
        let nearest = || {
            knowledge
                .available()
                .filter(is_fit)
                .min_by(|a, b| way(knowledge, a, index).total_cmp(&way(knowledge, b, index)))
        };
        guards[index] = guards[index].or_else(nearest);
    }
    // An objective that cannot be open yet gives its guard up rather than leave nobody to hunt.
    let has_hunter =
        knowledge.available().any(|unit| !is_taken(&guards, unit) || can_split(unit, least));
    let can_lend = |index: &usize| {
        objectives[*index].stage > 0 && guards[*index].is_some_and(KnownUnit::is_available)
    };
    if let Some(index) = (0..objectives.len())
        .rfind(can_lend)
        .filter(|_| !has_hunter && !knowledge.beliefs.is_empty())
    {
        guards[index] = None;
    }
    guards
}

/// Sends each guard to its objective. During a hunt, one with men to spare gives them up.
pub(super) fn post(
    knowledge: &Knowledge,
    guards: &[Option<&KnownUnit>],
    splits: &mut BTreeMap<StableId, Ticks>,
) -> Vec<Decision> {
    let (rules, mut decisions) = (&knowledge.briefing.search, Vec::new());
    splits.retain(|_, told| knowledge.now - *told < rules.silence.ticks());
    for (index, unit) in
        guards.iter().enumerate().filter_map(|(index, unit)| Some((index, (*unit)?)))
    {
        let (purpose, at) = (Purpose::Objective(index), knowledge.briefing.objectives[index].at);
        if !unit.is_available() || unit.has_standing_order() {
            continue;
        } else if unit.task.is_none_or(|task| task.purpose != purpose) {
            let order = Order::Garrison { at };
            decisions.push(Decision::Assign(
                unit.id,
                Assignment { order, purpose, why: Why::Guard, report: None },
            ));
        } else if !knowledge.beliefs.is_empty()
            && unit.has_answered()
            && can_split(unit, rules.least_guard)
            && !splits.contains_key(&unit.id)
        {
            splits.insert(unit.id, knowledge.now);
            decisions.push(Decision::Split(unit.id, rules.least_guard));
        }
    }
    decisions
}

fn can_split(unit: &KnownUnit, least: usize) -> bool {
    !unit.is_motorised()
        && !unit.has_standing_order()
        && unit.status.strength >= least + LEAST_PARTY
}

/// The metres from a unit to an objective.
fn way(knowledge: &Knowledge, unit: &KnownUnit, objective: usize) -> f32 {
    let at = unit.status.at;
    let on_foot = knowledge
        .country
        .and_then(|it| it.approaches[objective].on_foot.cost(it.walks.node_at(at)));
    let unsure = || 2.0 * at.distance(knowledge.briefing.objectives[objective].at);
    on_foot.unwrap_or_else(unsure) + if unit.is_motorised() { MOTORISED_M } else { 0.0 }
}
