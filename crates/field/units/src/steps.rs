//! Takes each unit's task a step further.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, Directory, FieldSystems, InOrder, Sense, StableId};
use dragnet_forces::{Members, OnFoot};
use dragnet_movement::Walking;
use dragnet_perception::{Cadence, Lookout};
use dragnet_signals::Order;
use glam::Vec2;

use crate::manner::{Manner, Work};
use crate::orders::{begin, end_task, go_back};
use crate::reaction::{Alerts, Reaction};
use crate::riders::{get_riders_in, put_down, riders_in};
use crate::rules::UnitRules;
use crate::task::{Step, Task};
use crate::travel::{go_on, start_for_goal};
use crate::turn::{Turn, Turns};
use crate::unit::{Assigned, Unit};
use crate::work::{Outcome, arrive, face, keep_working};

/// A pursuit is planned anew once its quarry is this far from its goal: on foot, and when driving.
const CHASE_M: (f32, f32) = (25.0, 100.0);
/// Riders get out of a standing vehicle to fight someone who is this near.
const DEFENCE_M: f32 = 200.0;

pub(super) fn plugin(app: &mut App) {
    let steps = (react, prepare_tasks, advance_units).chain();
    let systems = (list_due_units, steps.run_if(|due: Res<DueUnits>| !due.0.is_empty()));
    app.init_resource::<DueUnits>().add_systems(Sense, systems.chain().in_set(FieldSystems::Units));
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

fn list_due_units(
    units: Query<Listed, Without<Assigned>>,
    agenda: Agenda,
    mut due: ResMut<DueUnits>,
) {
    let found = units.iter().filter(|it| agenda.is_due(it.2, it.3, it.4));
    due.0 = found.in_order_of(|it| it.0).map(|it| it.1).collect();
}

fn react(due: Res<DueUnits>, mut turns: Turns, alerts: Alerts) {
    for &unit in &due.0 {
        turns.take(unit, |turn| {
            turn.unit.post = turn.unit.post.or_else(|| turn.party.position());
            alerts.react(turn);
        });
    }
}

/// Does what the step that follows must see the result of.
fn prepare_tasks(due: Res<DueUnits>, mut turns: Turns, reacting: Query<(), With<Reaction>>) {
    for &unit in due.0.iter().filter(|&&it| !reacting.contains(it)) {
        if turns.task_of(unit).is_some_and(|it| Manner::of(&it.order).chases) {
            turns.take(unit, follow_quarry);
        }
        if turns.task_of(unit).is_some_and(|it| matches!(it.step, Step::Boarding { .. })) {
            turns.take(unit, |turn| (!turn.has_lapsed()).then(|| get_riders_in(turn)));
        }
    }
}

fn advance_units(due: Res<DueUnits>, mut turns: Turns, reacting: Query<(), With<Reaction>>) {
    for &unit in &due.0 {
        turns.take(unit, |turn| match turn.task {
            _ if turn.has_lapsed() => go_back(turn),
            // A roadblock must open for traffic, whatever its riders are doing.
            Some(task) if matches!(task.step, Step::Blocking(_)) => advance(turn, task.clone()),
            _ if reacting.contains(unit) => _ = defend(turn),
            Some(task) => advance(turn, task.clone()),
            None => rest(turn),
        });
    }
}

fn advance(turn: &mut Turn, mut task: Task) {
    let outcome = if task.is_travelling() {
        go_on(turn, &mut task).map_or_else(|| arrive(turn, &task), Outcome::Busy)
    } else {
        if matches!(Manner::of(&task.order).work, Work::Stay | Work::Guard | Work::Block) {
            defend(turn);
        }
        keep_working(turn, &task)
    };
    match outcome {
        Outcome::Busy(step)
            if turn.task.is_some_and(|it| (it.step, it.drives) == (step, task.drives)) => {}
        Outcome::Busy(step) => turn.intents.insert(turn.entity, Task { step, ..task }),
        Outcome::NextPoint => {
            let next = (task.point + 1) % task.order.points().len().max(1);
            if begin(turn, (task.order.clone(), next), task.giver).is_err() {
                end_task(turn, &task, false);
            }
        }
        Outcome::Ended(was_reached) => end_task(turn, &task, was_reached),
    }
}

/// It goes by its own eyes alone.
fn follow_quarry(turn: &mut Turn) {
    let Some((task, at)) = turn.task.zip(turn.party.watched()) else { return };
    let slack = if matches!(task.step, Step::Driving { .. }) { CHASE_M.1 } else { CHASE_M.0 };
    if at.distance(task.goal) > slack {
        start_for_goal(turn, Task { order: Order::Pursue { at }, goal: at, ..*task });
    }
}

fn rest(turn: &mut Turn) {
    let is_over = turn.unit.rests_until <= turn.now && turn.unit.has_own_duty(turn.rules);
    if !defend(turn) && is_over && !turn.party.people.is_empty() {
        go_back(turn);
    }
}

/// Has a motorised unit's riders get out and face an escapee who is near, and says whether one is.
fn defend(turn: &mut Turn) -> bool {
    let is_near =
        |enemy: &Vec2| turn.party.position().is_some_and(|at| enemy.distance(at) <= DEFENCE_M);
    let Some(enemy) = turn.party.watched().filter(is_near) else { return false };
    // Crews stay at their guns, even in a vehicle that will not drive again.
    for vehicle in turn.party.vehicles.clone() {
        put_down(turn, riders_in(&turn.party, vehicle), vehicle);
    }
    if !turn.party.vehicles.is_empty() {
        face(&turn.party.on_foot, enemy, turn.intents);
    }
    true
}
