//! Keeps a guard on each objective that may be open, whatever HQ believes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::strategy::{
    Assignment, Decision, Knowledge, KnownUnit, Objective, Order, Purpose, StableId, Ticks, Why,
};

/// A unit that is this near an objective is at its post.
const POST_M: f32 = 100.0;
/// A unit that can drive is of more use in the hunt, so it counts as this much further off. A dog counts double.
const MOTORISED_M: f32 = 3000.0;
/// A guard that is on its way keeps the job unless another has less than this share of the way to go.
const LOYALTY: f32 = 0.4;
/// No smaller party is split off.
const LEAST_PARTY: usize = 2;
/// A unit that has been told this often and is still whole cannot split, for want of budget.
const MOST_SPLITS: u8 = 2;

/// A unit, with the index of the objective that it guards.
pub(super) type Posting<'a> = (usize, &'a KnownUnit<'a>);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Guards {
    /// The objective of each unit that was a guard a second ago.
    posted: BTreeMap<StableId, usize>,
    /// When each unit was last told to split, and how often it has been.
    splits: BTreeMap<StableId, (Ticks, u8)>,
    /// The highest stage that may be open, since someone was reported at the one before.
    open_stage: u8,
}

impl Guards {
    /// A unit that is `busy` keeps any post that it has, and gets no other.
    pub fn choose<'a>(
        &self,
        knowledge: &'a Knowledge,
        busy: &BTreeSet<StableId>,
    ) -> Vec<Posting<'a>> {
        let (objectives, least) =
            (&knowledge.briefing.objectives, knowledge.briefing.search.least_guard);
        let mut chosen: Vec<Posting> = Vec::new();
        let live = knowledge.doctrine.live(knowledge.briefing);
        // To guard each of several places before any can be open would leave nobody to hunt.
        let is_due = |&(_, objective): &(usize, &Objective)| {
            objective.stage <= self.open_stage
                || live.clone().filter(|other| other.1.goal == objective.goal).count() == 1
        };
        for (index, _) in live.clone().filter(is_due) {
            let is_free = |unit: &&KnownUnit| {
                let is_there = || unit.status.at.distance(objectives[index].at) <= POST_M;
                let is_kept = busy.contains(&unit.id)
                    && self.posted.get(&unit.id) != Some(&index)
                    && !is_there();
                !unit.flies() && !is_kept && chosen.iter().all(|it| it.1.id != unit.id)
            };
            let costed = |unit| Some((self.cost(knowledge, unit, index)?, unit));
            let mut fit: Vec<_> =
                knowledge.known_units.iter().filter(is_free).filter_map(costed).collect();
            // It is reinforced only when it has under half of its men, or every small patrol would be doubled.
            let mut lacking = least.div_ceil(2);
            while let Some(best) = (0..fit.len())
                .filter(|_| lacking > 0)
                .min_by(|&a, &b| fit[a].0.total_cmp(&fit[b].0))
            {
                let (_, unit) = fit.remove(best);
                lacking = lacking.saturating_sub(unit.status.strength);
                chosen.push((index, unit));
            }
        }
        // An objective that cannot be open yet gives its guard up rather than leave nobody to hunt.
        let taken: BTreeSet<StableId> = chosen.iter().map(|it| it.1.id).collect();
        let has_hunter = knowledge
            .available_units()
            .any(|unit| !taken.contains(&unit.id) || self.can_split(knowledge, unit));
        let can_lend = |&(index, unit): &Posting| {
            (objectives[index].stage > self.open_stage || knowledge.briefing.lends_last_guard)
                && unit.is_available()
        };
        if let Some(lent) = chosen
            .iter()
            .rposition(can_lend)
            .filter(|_| !has_hunter && !knowledge.known_beliefs.is_empty())
        {
            chosen.remove(lent);
        }
        chosen
    }

    /// Sends each guard to its objective. During a hunt, one with men to spare gives them up.
    pub fn post(&mut self, knowledge: &Knowledge, chosen: &[Posting]) -> Vec<Decision> {
        let (briefing, mut decisions) = (knowledge.briefing, Vec::new());
        for objective in &briefing.objectives {
            let mut reported = knowledge.known_beliefs.iter().map(|known| known.belief.seen.at);
            if reported.any(|at| at.distance(objective.at) <= briefing.eyesight.range.max(POST_M)) {
                self.open_stage = self.open_stage.max(objective.stage + 1);
            }
        }
        self.open_stage = self.open_stage.max(knowledge.doctrine.first_stage(briefing));
        self.posted = chosen.iter().map(|&(index, unit)| (unit.id, index)).collect();
        for &(index, unit) in
            chosen.iter().filter(|it| it.1.is_available() && !it.1.has_standing_order())
        {
            let (purpose, at) = (Purpose::Objective(index), briefing.objectives[index].at);
            let told = self.splits.get(&unit.id).copied();
            let is_due = told
                .is_none_or(|(last, _)| knowledge.now - last >= briefing.search.silence.ticks());
            if unit.task.is_none_or(|task| task.purpose != purpose) {
                let order = Order::Garrison { at };
                decisions.push(Decision::assign(
                    unit.name,
                    Assignment { order, purpose, why: Why::Guard, report: None },
                ));
            } else if !knowledge.known_beliefs.is_empty()
                && is_due
                && unit.has_answered()
                && self.can_split(knowledge, unit)
            {
                self.splits.insert(unit.id, (knowledge.now, told.map_or(0, |it| it.1) + 1));
                decisions.push(Decision::split(unit.name, briefing.search.least_guard));
            }
        }
        decisions
    }

    /// How badly a unit suits an objective, in metres. `None` if it cannot guard it.
    fn cost(&self, knowledge: &Knowledge, unit: &KnownUnit, index: usize) -> Option<f32> {
        let (country, at) = (knowledge.country?, unit.status.at);
        let (approach, away) =
            (&country.approaches[index], at.distance(knowledge.briefing.objectives[index].at));
        let post = self.posted.get(&unit.id).copied();
        if !unit.is_heard {
            // Silence is what is expected of a guard who was sent out of the radio's reach.
            return (post == Some(index) && !approach.is_heard).then_some(0.0);
        } else if unit.stays() || unit.has_standing_order() || unit.is_held_back {
            return (unit.task.is_none() && away <= POST_M).then_some(away);
        } else if !unit.is_available() || unit.barred.contains(&Purpose::Objective(index)) {
            return None;
        }
        let way = match away <= POST_M {
            true => away,
            false => {
                let on_foot =
                    approach.on_foot.cost(country.walks.node_at(at)).unwrap_or(2.0 * away);
                on_foot
                    + MOTORISED_M
                        * f32::from(
                            u8::from(unit.is_motorised()) + 2 * u8::from(unit.status.kit.has_dog),
                        )
            }
        };
        Some(match post {
            Some(own) if own == index => LOYALTY * way - POST_M,
            // An earlier objective takes a later one's guard only when there is nobody else.
            Some(_) => way + knowledge.briefing.map.size().element_sum() * 10.0,
            None => way,
        })
    }

    fn can_split(&self, knowledge: &Knowledge, unit: &KnownUnit) -> bool {
        !unit.is_motorised()
            && !unit.has_standing_order()
            && unit.status.strength >= knowledge.briefing.search.least_guard + LEAST_PARTY
            && self.splits.get(&unit.id).is_none_or(|told| told.1 < MOST_SPLITS)
    }
}
