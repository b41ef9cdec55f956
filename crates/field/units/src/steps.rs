//! Takes each unit's task a step further.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, Directory, FieldSystems, InOrder, Sense, SimWorld, StableId};
use dragnet_forces::{Members, OnFoot};
use dragnet_movement::Walking;
use dragnet_perception::{Cadence, Lookout};
use dragnet_signals::Order;
use glam::Vec2;

use crate::manner::{Manner, Work};
use crate::orders::{begin, end_task, go_back};
use crate::party::Party;
use crate::reaction::{Reaction, react};
use crate::riders::{put_down, riders_in};
use crate::rules::UnitRules;
use crate::task::{Giver, Step, Task};
use crate::travel::{go_on, start_for_goal};
use crate::unit::Unit;
use crate::work::{Outcome, arrive, face, keep_working};

/// A pursuit is planned anew once its quarry is this far from its goal: on foot, and when driving.
const CHASE_M: (f32, f32) = (25.0, 100.0);
/// Riders get out of a standing vehicle to fight someone who is this near.
const DEFENCE_M: f32 = 200.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DueUnits>();
    app.add_systems(Sense, (list_due_units, advance_units).chain().in_set(FieldSystems::Units));
}

/// In order of ID. It is filled afresh at each tick, and so is no state.
#[derive(Resource, Default)]
struct DueUnits(Vec<Entity>);

#[derive(SystemParam)]
struct Agenda<'w, 's> {
    groups: Query<'w, 's, (&'static Cadence, Option<&'static Members>, Option<&'static Lookout>)>,
    walkers: Query<'w, 's, (), With<Walking>>,
    on_foot: Query<'w, 's, (), With<OnFoot>>,
    directory: Res<'w, Directory>,
    clock: Res<'w, Clock>,
    rules: Res<'w, UnitRules>,
}

impl Agenda<'_, '_> {
    /// A unit is looked at on its first group's glance, and as soon as a walk or a wait is over.
    fn is_due(&self, unit: &Unit, task: Option<&Task>, is_reacting: bool) -> bool {
        let (now, entities) = (self.clock.now(), unit.groups.iter());
        let entities = entities.filter_map(|&group| self.directory.entity(group));
        let groups = || self.groups.iter_many(entities.clone());
        let mut members = groups().filter_map(|it| it.1).flat_map(Members::iter);
        if groups().next().is_some_and(|it| it.0.is_due(now)) {
            // With everyone aboard, nothing to do and nobody in sight, it would change nothing.
            return task.is_some()
                || is_reacting
                || unit.post.is_none()
                || (unit.rests_until <= now && unit.has_own_duty(&self.rules))
                || groups().any(|it| it.2.is_some_and(|lookout| lookout.watched().is_some()))
                || members.any(|it| self.on_foot.contains(it));
        }
        match task.filter(|_| !is_reacting).map(|task| task.step) {
            Some(Step::Walking) => !members.any(|it| self.walkers.contains(it)),
            Some(Step::Working { until }) => until <= now,
            _ => false,
        }
    }
}

type Listed<'a> = (&'a StableId, Entity, &'a Unit, Option<&'a Task>, Has<Reaction>);

fn list_due_units(units: Query<Listed>, agenda: Agenda, mut due: ResMut<DueUnits>) {
    let found = units.iter().filter(|it| !it.2.is_convoy && agenda.is_due(it.2, it.3, it.4));
    due.0 = found.in_order_of(|it| it.0).map(|it| it.1).collect();
}

fn advance_units(world: &mut World) {
    for unit in std::mem::take(&mut world.resource_mut::<DueUnits>().0) {
        let Some(party) = Party::of(world, unit) else { continue };
        let at = party.position(world);
        if let Some(mut unit) = world.get_mut::<Unit>(unit) {
            unit.post = unit.post.or(at);
        }
        let is_busy = react(world, &party);
        match world.get::<Task>(unit).cloned() {
            Some(task) if has_lapsed(world, unit, &task) => go_back(world, &party),
            // A roadblock must open for traffic, whatever its riders are doing.
            Some(task) if matches!(task.step, Step::Blocking(_)) => advance(world, &party, task),
            _ if is_busy => _ = defend(world, &party),
            Some(task) => advance(world, &party, task),
            None => rest(world, &party),
        }
    }
}

fn has_lapsed(world: &World, unit: Entity, task: &Task) -> bool {
    let is_overdue = world.get::<Unit>(unit).is_some_and(|unit| unit.rests_until <= world.now());
    task.giver == Giver::Hq && task.order.needs_renewing() && is_overdue
}

fn advance(world: &mut World, party: &Party, mut task: Task) {
    follow_quarry(world, party, &mut task);
    let outcome = match task.is_travelling() {
        true => go_on(world, party, &mut task)
            .map_or_else(|| arrive(world, party, &task), Outcome::Busy),
        false => {
            if matches!(Manner::of(&task.order).work, Work::Stay | Work::Guard | Work::Block) {
                defend(world, party);
            }
            keep_working(world, party, &task)
        }
    };
    match outcome {
        Outcome::Busy(step) => _ = world.entity_mut(party.unit).insert(Task { step, ..task }),
        Outcome::NextPoint => {
            let next = (task.point + 1) % task.order.points().len().max(1);
            if begin(world, party, (task.order.clone(), next), task.giver).is_err() {
                end_task(world, party, &task, false);
            }
        }
        Outcome::Ended(was_reached) => end_task(world, party, &task, was_reached),
    }
}

/// It goes by its own eyes alone.
fn follow_quarry(world: &mut World, party: &Party, task: &mut Task) {
    let slack = if matches!(task.step, Step::Driving { .. }) { CHASE_M.1 } else { CHASE_M.0 };
    let seen = party.watched(world).filter(|_| Manner::of(&task.order).chases);
    if let Some(at) = seen.filter(|at| at.distance(task.goal) > slack) {
        (task.order, task.goal) = (Order::Pursue { at }, at);
        start_for_goal(world, party, task);
    }
}

fn rest(world: &mut World, party: &Party) {
    let is_over =
        |unit: &Unit| unit.rests_until <= world.now() && unit.has_own_duty(world.resource());
    let is_over = world.get::<Unit>(party.unit).is_some_and(is_over) && !party.people.is_empty();
    if !defend(world, party) && is_over {
        go_back(world, party);
    }
}

/// Has a motorised unit's riders get out and face an escapee who is near, and says whether one is.
fn defend(world: &mut World, party: &Party) -> bool {
    let is_near =
        |enemy: &Vec2| party.position(world).is_some_and(|at| enemy.distance(at) <= DEFENCE_M);
    let Some(enemy) = party.watched(world).filter(is_near) else { return false };
    // Crews stay at their guns, even in a vehicle that will not drive again.
    for &vehicle in &party.vehicles {
        put_down(world, &riders_in(world, party, vehicle), vehicle);
    }
    if !party.vehicles.is_empty() {
        face(world, &party.on_foot(world), enemy);
    }
    true
}
