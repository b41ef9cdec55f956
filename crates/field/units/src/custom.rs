//! Lets a plugin lead the work of units: on an order of its own, or on any if they fly.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, Directory, InOrder, StableId};
use dragnet_forces::FieldRules;
use dragnet_journey::{PullUp, RouteSearches};
use dragnet_signals::Order;
use glam::Vec2;

use crate::manner::{Manner, Work};
use crate::party::{Parties, Party};
use crate::reaction::Reaction;
use crate::task::{Giver, Step, Task};
use crate::travel::start_for_goal;
use crate::turn::Turns;
use crate::unit::{InUnit, Unit};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(finish_work).add_observer(start_work).add_observer(travel_on);
}

/// Ends a unit's work on a plugin's order.
#[derive(Event)]
pub struct FinishWork(pub Entity);

/// Sets a unit to work on an order where it stands. If that is a new one, its standing order waits meanwhile.
#[derive(Event)]
pub struct StartWork(pub Entity, pub Order);

/// Has a unit leave its work, travel to a spot, and begin again there.
#[derive(Event)]
pub struct TravelOn(pub Entity, pub Vec2);

/// A unit, as a plugin sees it.
pub struct Worker<'a> {
    pub unit: Entity,
    pub name: &'a str,
    pub order: Option<&'a Order>,
    /// Whether somebody gave it that order.
    pub is_ordered: bool,
    /// The spot at which its work begins.
    pub goal: Vec2,
    /// Whether it has got there, and its work is a plugin's to lead.
    pub is_at_work: bool,
    /// Whether its men are busy with a shot, a sound or an escapee.
    pub is_reacting: bool,
    /// Whether it must stay where it is, or where it is going.
    pub holds_post: bool,
    pub flies: bool,
    /// The speed of its men on foot.
    pub pace: f32,
    pub groups: Vec<Entity>,
    pub on_foot: Vec<Entity>,
    pub vehicles: Vec<Entity>,
}

type Listed<'a, Reacts = Has<Reaction>> =
    (&'a StableId, Entity, &'a Unit, Option<&'a Task>, Reacts);

#[derive(SystemParam)]
pub struct Workforce<'w, 's> {
    units: Query<'w, 's, Listed<'static>>,
    links: Query<'w, 's, &'static InUnit>,
    directory: Res<'w, Directory>,
    field: Res<'w, FieldRules>,
    parties: Parties<'w, 's>,
}

impl Workforce<'_, '_> {
    /// Those whose order passes a test, in order of ID.
    pub fn on(&self, fits: impl Fn(&Order) -> bool) -> impl Iterator<Item = Worker<'_>> {
        let found = self.units.iter().filter(|it| it.3.is_some_and(|task| fits(&task.order)));
        Vec::from_iter(found.in_order_of(|it| it.0)).into_iter().map(|it| self.describe(it))
    }

    /// Those of them that are at work, and have nothing more pressing to do.
    pub fn at_work(&self, fits: impl Fn(&Order) -> bool) -> impl Iterator<Item = Worker<'_>> {
        self.on(fits).filter(|it| it.is_at_work && !it.is_reacting)
    }

    pub fn of_group(&self, group: Entity) -> Option<Worker<'_>> {
        let unit = self.directory.entity(self.links.get(group).ok()?.0)?;
        Some(self.describe(self.units.get(unit).ok()?))
    }

    fn describe<'a>(
        &'a self,
        (_, entity, unit, task, is_reacting): Listed<'a, bool>,
    ) -> Worker<'a> {
        let (party, work) =
            (Party::of(&self.parties, unit), task.map(|it| Manner::of(&it.order).work));
        let is_hqs = task.is_some_and(|it| it.giver == Giver::Hq);
        Worker {
            unit: entity,
            name: &unit.name,
            order: task.map(|it| &it.order),
            is_ordered: task.is_some_and(|it| it.giver != Giver::Nobody),
            goal: task.map(|it| it.goal).or(party.position()).unwrap_or_default(),
            is_at_work: task.is_some_and(|it| it.step == Step::UNTIL_TOLD)
                && (work == Some(Work::Custom) || party.flies()),
            is_reacting,
            holds_post: matches!(work, Some(Work::Guard | Work::Block))
                || (unit.stays && matches!(work, None | Some(Work::Face(_)))),
            pace: self.field.patrol_speed * if is_hqs { self.parties.rules.haste } else { 1.0 },
            flies: party.flies(),
            groups: party.groups,
            on_foot: party.on_foot,
            vehicles: party.vehicles,
        }
    }
}

fn finish_work(intent: On<FinishWork>, mut tasks: Query<&mut Task>, clock: Res<Clock>) {
    if let Some(mut task) = tasks.get_mut(intent.0).ok().filter(|it| it.step == Step::UNTIL_TOLD) {
        task.step = Step::Working { until: clock.now() };
    }
}

fn start_work(intent: On<StartWork>, mut turns: Turns) {
    let StartWork(unit, order) = &*intent;
    turns.take(*unit, |turn| {
        // HQ hears of the end of it, as of the task that it took the place of.
        let is_kept = |task: &&Task| task.giver == Giver::Hq || task.order.word() == order.word();
        let giver = turn.task.filter(is_kept).map_or(Giver::Nobody, |task| task.giver);
        let goal = order.points().first().copied().unwrap_or_default();
        let task =
            Task { order: order.clone(), giver, point: 0, goal, step: Step::UNTIL_TOLD, drives: 0 };
        turn.intents.extend(turn.party.drivable.iter().map(|&vehicle| PullUp(vehicle)));
        turn.intents.remove::<RouteSearches>(*unit);
        turn.intents.insert(*unit, task);
    });
}

fn travel_on(intent: On<TravelOn>, mut turns: Turns) {
    let TravelOn(unit, goal) = *intent;
    turns.take(unit, |turn| {
        turn.task.map(|task| start_for_goal(turn, Task { goal, ..task.clone() }))
    });
}
