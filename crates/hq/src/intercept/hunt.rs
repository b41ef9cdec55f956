//! Each tick's work: guards first, then what cannot wait, and then the plan.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::course::{Course, Leg};
use super::flares::Flares;
use super::guards::Guards;
use super::plan::Plan;
use super::{contact, dogs, missing, pursuit, ring};
use crate::strategy::{
    Assignment, Decision, Knowledge, KnownUnit, Purpose, Seconds, StableId, Strategy,
    TICKS_PER_SECOND, Ticks, Why,
};

/// The time from the start of one plan to the next: at the least, and with no newer observation.
const SOONEST: Seconds = Seconds(3.0);
const LATEST: Seconds = Seconds(20.0);
/// With no plan in the making, it asks this often whether one is due.
const IDLE_TICKS: u64 = TICKS_PER_SECOND / 4;

/// Guesses each escapee's route, and sends each unit where it adds most to the chance of finding him.
///
/// It needs the guesses and the country, so `rules.search.strategy` must be `Intercept`.
#[derive(Default, Serialize, Deserialize)]
pub struct Intercept {
    plan: Option<Plan>,
    last_begun: Ticks,
    /// The time of the newest observation that the last plan went by.
    newest_report: Ticks,
    /// Where each hunter is expected to go.
    courses: BTreeMap<StableId, Course>,
    /// For each silent unit that somebody has looked for, the time of its last status.
    looked_for: BTreeMap<StableId, Ticks>,
    guards: Guards,
    /// For each dog team, the time up to which it has had all news.
    #[serde(default)]
    tracked: BTreeMap<StableId, Ticks>,
    /// The belief about a man who was never found, and until when the ring is kept for him.
    #[serde(default)]
    overdue: Option<(StableId, Ticks)>,
    #[serde(default)]
    flares: Flares,
}

impl Strategy for Intercept {
    const NAME: &'static str = "intercept";

    fn interval(&self) -> u64 {
        if self.plan.is_some() { 1 } else { IDLE_TICKS }
    }

    fn idle_until(&self, newest_lead: Option<Ticks>) -> Ticks {
        match newest_lead {
            _ if self.plan.is_some() => Ticks(0),
            Some(newest) if newest > self.newest_report => self.last_begun + SOONEST.ticks(),
            Some(_) => self.last_begun + LATEST.ticks(),
            None => Ticks(u64::MAX),
        }
    }

    fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision> {
        let mut busy = contact::in_contact(knowledge);
        busy.extend(knowledge.known_units.iter().filter(|it| is_on_an_errand(it)).map(|it| it.id));
        let guards = self.guards.choose(knowledge, &busy);
        let posted: BTreeSet<StableId> = guards.iter().map(|it| it.1.id).collect();
        let spare: Vec<&KnownUnit> =
            knowledge.available_units().filter(|unit| !posted.contains(&unit.id)).collect();
        if knowledge.now.0.is_multiple_of(TICKS_PER_SECOND) {
            let mut decisions = self.guards.post(knowledge, &guards);
            decisions.extend(self.meet_needs(knowledge, spare, &busy));
            return decisions;
        }
        let is_free = |unit: &&KnownUnit| {
            // A dog team that has only just reported may be about to be put on a trail.
            !is_engaged(unit, &busy)
                && (!unit.status.kit.has_dog || self.tracked.contains_key(&unit.id))
        };
        let hunters: Vec<&KnownUnit> = spare.into_iter().filter(is_free).collect();
        let Some(plan) = &mut self.plan else {
            self.begin_if_due(knowledge, &hunters);
            return Vec::new();
        };
        let decisions = plan.advance(
            knowledge,
            &hunters,
            (&mut self.courses, &mut self.flares),
            &mut knowledge.draws(),
        );
        self.plan.take_if(|plan| plan.is_finished());
        decisions
    }
}

impl Intercept {
    /// Sees to what cannot wait for a plan, and lets go of the units that have nothing left to do.
    fn meet_needs(
        &mut self,
        knowledge: &Knowledge,
        mut spare: Vec<&KnownUnit>,
        busy: &BTreeSet<StableId>,
    ) -> Vec<Decision> {
        let mut decisions = pursuit::pursue(knowledge, &mut spare, &mut self.courses);
        spare.retain(|unit| !busy.contains(&unit.id) || is_on_an_errand(unit));
        decisions.extend(dogs::track(knowledge, &mut spare, &mut self.tracked));
        decisions.extend(self.give_next_legs(knowledge, &mut spare));
        decisions.extend(missing::look_for(knowledge, &mut spare, &mut self.looked_for));
        decisions.extend(ring::keep(&mut self.overdue, knowledge, &mut spare));
        // During a hunt the next plan finds it other work, or lets it go.
        let is_over = |unit: &&&KnownUnit| {
            unit.task.is_some_and(|it| {
                knowledge.known_beliefs.is_empty() || (it.why == Why::SilentUnit && !it.is_done)
            })
        };
        decisions.extend(spare.iter().filter(is_over).map(|unit| Decision::release(unit.name)));
        let is_hunting = |unit: &KnownUnit| {
            unit.is_available()
                && unit.task.is_some_and(|task| {
                    matches!(task.purpose, Purpose::Belief(_)) && task.why != Why::Scent
                })
                || decisions.iter().any(|it| it.assigns(unit.name))
        };
        self.courses.retain(|&id, _| knowledge.unit(id).is_some_and(is_hunting));
        decisions
    }

    /// The units that get one are taken out of `spare`.
    fn give_next_legs(
        &mut self,
        knowledge: &Knowledge,
        spare: &mut Vec<&KnownUnit>,
    ) -> Vec<Decision> {
        let mut next_leg = |unit: &KnownUnit| {
            let (task, onward) = (unit.task?, &mut self.courses.get_mut(&unit.id)?.onward);
            let is_due =
                task.is_done || onward.first()?.begins.is_some_and(|it| it <= knowledge.now);
            let Leg { order, why, .. } =
                (is_due && !onward.is_empty()).then(|| onward.remove(0))?;
            Some(Decision::assign(
                unit.name,
                Assignment { order, purpose: task.purpose, why, report: task.report },
            ))
        };
        let mut decisions = Vec::new();
        spare.retain(|unit| next_leg(unit).map(|it| decisions.push(it)).is_none());
        decisions
    }

    fn begin_if_due(&mut self, knowledge: &Knowledge, hunters: &[&KnownUnit]) {
        let batches = || knowledge.known_beliefs.iter().map(|known| Some(known.guesses?.since));
        let (Some(newest), waited) = (batches().flatten().max(), knowledge.now - self.last_begun)
        else {
            return;
        };
        let is_ready = batches().all(|since| since.is_some());
        let is_due = match is_ready {
            true => waited >= if newest > self.newest_report { SOONEST } else { LATEST }.ticks(),
            false => waited >= LATEST.ticks() + SOONEST.ticks(),
        };
        if is_due && !hunters.is_empty() {
            (self.last_begun, self.newest_report) = (knowledge.now, newest);
            self.plan = Some(Plan::begin(knowledge, hunters, &self.courses));
        }
    }
}

/// Whether it has a dog on a trail or on the way to one.
fn is_on_an_errand(unit: &KnownUnit) -> bool {
    unit.status.kit.is_tracking || unit.open_task().is_some_and(|it| it.why == Why::Scent)
}

/// Whether a unit is on something that comes before any plan. One that is in a fight with no task is given one.
fn is_engaged(unit: &KnownUnit, busy: &BTreeSet<StableId>) -> bool {
    unit.status.kit.is_tracking
        || unit.open_task().is_some_and(|it| it.why == Why::SilentUnit || busy.contains(&unit.id))
}
