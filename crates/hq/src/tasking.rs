//! Asks the strategy what to do, and turns its decisions into commands.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::ScheduleSystem;
use dragnet_signals::core::{
    Clock, InOrder, RandomStreams, RegisterState, SimWorld, StableId, TICKS_PER_SECOND, Tick,
    TickSystems,
};
use dragnet_signals::{Directive, Duty, Order, Sweep, Tasking};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::intake::retire_wide_beliefs;
use crate::knowledge::Files;
use crate::outbox::issue;
use crate::units::Unit;
use crate::{Assignment, Briefing, Decision, Purpose, Strategy, Task, Why};

pub(super) fn add_strategy<S: Strategy>(app: &mut App, strategy: S) {
    add_planner(app.insert_resource(Chosen(strategy)), decide::<S>);
}

/// `planner` is the system that decides each unit's task.
pub(super) fn add_planner<M>(app: &mut App, planner: impl IntoScheduleConfigs<ScheduleSystem, M>) {
    use HqSystems::*;
    app.register_state::<Task>("task").register_state::<Checked>("checked");
    app.register_state::<Barred>("barred");
    let stages = (Halt, Review, Guess, Decide, SendBack);
    app.configure_sets(Tick, stages.chain().in_set(TickSystems::Orders));
    app.add_systems(
        Tick,
        (
            (retire_wide_beliefs, drop_lapsed_tasks).chain().run_if(is_whole_second).in_set(Review),
            (planner, repeat_orders.run_if(is_whole_second)).chain().in_set(Decide),
        ),
    );
}

/// HQ's turn, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HqSystems {
    Halt,
    Review,
    Guess,
    Decide,
    SendBack,
}

/// The strategy, with whatever it remembers.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Chosen<S>(S);

/// On a belief: where its own position was searched.
#[derive(Component, Serialize, Deserialize)]
pub(crate) struct Checked(pub Vec2);

/// On a unit: the objectives that it has found no way to.
#[derive(Component, Default, Serialize, Deserialize)]
pub(crate) struct Barred(pub Vec<Purpose>);

pub(crate) fn is_whole_second(clock: Res<Clock>) -> bool {
    clock.now().0.is_multiple_of(TICKS_PER_SECOND)
}

/// Says whether what ended was a search, and not the walk to a garrison.
pub(crate) fn note_errand_ended(world: &mut World, name: &str, sweep: Sweep) -> bool {
    let Some(unit) = world.labelled(name) else { return true };
    let Some(mut task) = world.get_mut::<Task>(unit).filter(|task| task.command <= sweep.command)
    else {
        return true;
    };
    task.is_done = true;
    match (task.purpose, task.why) {
        (purpose @ Purpose::Objective(_), _) => {
            world.entity_mut(unit).entry::<Barred>().or_default().get_mut().0.push(purpose);
            return false;
        }
        (Purpose::Belief(id), Why::Check) => {
            if let Some(belief) = world.entity_of(id) {
                world.entity_mut(belief).insert(Checked(sweep.at));
            }
        }
        _ => {}
    }
    true
}

/// A unit that has fallen silent loses its task, and so does one that has gone back to its own order.
fn drop_lapsed_tasks(
    units: Query<(Entity, &Unit, &Task)>,
    (clock, briefing): (Res<Clock>, Res<Briefing>),
    mut commands: Commands,
) {
    for (entity, unit, task) in &units {
        let has_left = matches!(unit.0.duty, Duty::Unit { tasking: Tasking::Own, command, .. } if command >= task.command);
        if has_left || !unit.is_heard(clock.now(), &briefing.search) {
            commands.entity(entity).remove::<Task>();
        }
    }
}

fn decide<S: Strategy>(
    mut strategy: ResMut<Chosen<S>>,
    files: Files,
    mut streams: ResMut<RandomStreams>,
    mut commands: Commands,
) {
    if strategy.0.is_due(files.now()) {
        for decision in strategy.0.plan(&files.knowledge(), streams.stream("strategy")) {
            commands.queue(move |world: &mut World| carry_out(world, decision));
        }
    }
}

pub(crate) fn carry_out(world: &mut World, decision: Decision) {
    let (Decision::Assign(id, _) | Decision::Release(id) | Decision::Split(id, _)) = decision;
    let Some(unit) = world.entity_of(id) else { return };
    match decision {
        Decision::Assign(_, Assignment { order, purpose, why, report }) => {
            let directive = Directive::Order(order);
            let same =
                world.get::<Task>(unit).filter(|it| !it.is_done && it.directive == directive);
            let (command, last_issued) = match same {
                Some(task) => (task.command, task.last_issued),
                None => (issue(world, unit, directive.clone(), (why, report)), world.now()),
            };
            let task =
                Task { purpose, directive, report, why, is_done: false, command, last_issued };
            world.entity_mut(unit).insert(task);
        }
        Decision::Release(_) => _ = world.entity_mut(unit).remove::<Task>(),
        Decision::Split(_, keeps) => {
            _ = issue(world, unit, Directive::Split { keeps }, (Why::SpareMen, None))
        }
    }
}

fn repeat_orders(
    mut units: Query<(&StableId, Entity, &Unit, &mut Task)>,
    (clock, briefing): (Res<Clock>, Res<Briefing>),
    mut commands: Commands,
) {
    for (_, unit, Unit(status), mut task) in units.iter_mut().in_order_of(|it| it.0) {
        let age = clock.now() - task.last_issued;
        // Three tries fit in the time, so two may be lost.
        let is_lapsing = !task.is_done
            && task.order().is_some_and(Order::needs_renewing)
            && age.seconds() >= 0.3 * briefing.return_time.0;
        if is_lapsing || (!task.is_answered_by(status) && briefing.is_overdue(age)) {
            task.last_issued = clock.now();
            let (directive, cause) = (task.directive.clone(), (task.why, task.report));
            commands.queue(move |world: &mut World| _ = issue(world, unit, directive, cause));
        }
    }
}
