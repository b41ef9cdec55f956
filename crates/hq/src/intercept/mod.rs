//! The strategy that guesses his route, and sends each unit where it adds most to the chance of finding him.

mod course;
mod fallback;
mod guards;
mod missing;
mod plan;
mod proposals;
mod pursuit;
mod quarry;

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use dragnet_signals::Order;
use dragnet_signals::core::{RegisterState, Seconds, StableId, TICKS_PER_SECOND, Ticks};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use self::course::Course;
use self::guards::Guards;
use self::plan::Plan;
use crate::tasking::Chosen;
use crate::{Decision, Draws, Knowledge, KnownUnit, Purpose, Strategy, Why};

/// The time from the start of one plan to the next: at the least, and with no newer observation.
const SOONEST: Seconds = Seconds(3.0);
const LATEST: Seconds = Seconds(20.0);
/// With no plan in the making, it asks this often whether one is due.
const IDLE_TICKS: u64 = TICKS_PER_SECOND / 4;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("intercept", Chosen::<Intercept>::default());
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Intercept {
    plan: Option<Plan>,
    last_begun: Ticks,
    /// The time of the newest observation that the last plan went by.
    newest_report: Ticks,
    /// Where each hunter is expected to go.
    courses: BTreeMap<StableId, Course>,
    /// For each silent unit that somebody has looked for, the time of its last status.
    looked_for: BTreeMap<StableId, Ticks>,
    guards: Guards,
}

impl Strategy for Intercept {
    const NEEDS_GUESSES: bool = true;

    fn is_due(&self, now: Ticks) -> bool {
        self.plan.is_some() || now.0.is_multiple_of(IDLE_TICKS)
    }

    fn plan(&mut self, knowledge: &Knowledge, draws: &mut Draws) -> Vec<Decision> {
        let guards = self.guards.choose(knowledge);
        let posted: BTreeSet<StableId> = guards.iter().map(|it| it.1.id).collect();
        let spare: Vec<&KnownUnit> =
            knowledge.available().filter(|unit| !posted.contains(&unit.id)).collect();
        if knowledge.now.0.is_multiple_of(TICKS_PER_SECOND) {
            let mut decisions = self.guards.post(knowledge, &guards);
            decisions.extend(self.meet_needs(knowledge, spare));
            return decisions;
        }
        let is_free = |unit: &&KnownUnit| !is_engaged(knowledge, unit);
        let hunters: Vec<&KnownUnit> = spare.into_iter().filter(is_free).collect();
        let Some(plan) = &mut self.plan else {
            self.begin_if_due(knowledge, &hunters);
            return Vec::new();
        };
        let decisions = plan.advance(knowledge, &hunters, &mut self.courses, draws);
        self.plan.take_if(|plan| plan.is_finished());
        decisions
    }
}

impl Intercept {
    /// Sees to what cannot wait for a plan, and lets go of the units that have nothing left to do.
    fn meet_needs(&mut self, knowledge: &Knowledge, mut spare: Vec<&KnownUnit>) -> Vec<Decision> {
        let mut decisions = pursuit::pursue(knowledge, &mut spare, &mut self.courses);
        decisions.extend(missing::look_for(knowledge, &mut spare, &mut self.looked_for));
        // During a hunt the next plan finds it other work, or lets it go.
        let is_over = |unit: &&&KnownUnit| {
            unit.task.is_some_and(|it| {
                knowledge.beliefs.is_empty() || (it.why == Why::SilentUnit && !it.is_done)
            })
        };
        decisions.extend(spare.iter().filter(is_over).map(|unit| Decision::Release(unit.id)));
        let is_assigned = |id: &StableId| {
            decisions.iter().any(|it| matches!(it, Decision::Assign(unit, _) if unit == id))
        };
        let is_hunting = |id: &StableId| {
            knowledge
                .unit(*id)
                .and_then(|unit| unit.task)
                .is_some_and(|task| matches!(task.purpose, Purpose::Belief(_)))
        };
        self.courses.retain(|id, _| is_hunting(id) || is_assigned(id));
        decisions
    }

    fn begin_if_due(&mut self, knowledge: &Knowledge, hunters: &[&KnownUnit]) {
        let batches =
            || knowledge.beliefs.iter().map(|known| Some(known.guesses?.held.as_ref()?.since));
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

/// Whether a unit is on something that comes before any plan.
fn is_engaged(knowledge: &Knowledge, unit: &KnownUnit) -> bool {
    unit.task.is_some_and(|task| match (task.why, task.purpose) {
        (Why::InSight, Purpose::Belief(id)) => {
            knowledge.belief(id).is_some_and(|it| pursuit::is_in_sight(knowledge, it.belief))
        }
        (why, _) => why == Why::SilentUnit && !task.is_done,
    })
}

/// An order to look round a point. A swept cell is searched again only for a report that is newer than its sweep.
fn look_round(knowledge: &Knowledge, at: Vec2, reported: Ticks) -> Order {
    match knowledge.is_swept_since(at, reported) {
        true => Order::Watch { from: Some(at), over: at },
        false => Order::Search { at },
    }
}
