//! Asks the strategy what to do, and turns its decisions into commands.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_map::MAX_SIDE_M;
use dragnet_signals::core::{
    Clock, Directory, GameEvent, InOrder, Label, Log, RandomStreams, Reason, Refusal,
    RegisterState, StableId, Tick, Ticks,
};
use dragnet_signals::{Directive, Duty, Order, Status, Tasking};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::alert::Alert;
use crate::outbox::Transmitter;
use crate::records::Records;
use crate::schedule::{HqSystems, is_whole_second};
use crate::strategy::{Change, Decision, Knowledge, Strategy};
use crate::task::Barred;
use crate::units::Unit;
use crate::{Belief, Briefing, Purpose, Task, Why};

pub const MAX_LOOP_POINTS: usize = 64;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Task>("task").register_state::<Barred>("barred");
    app.add_systems(Tick, drop_lapsed_tasks.run_if(is_whole_second).in_set(HqSystems::Review));
    app.add_systems(Tick, repeat_orders.run_if(is_whole_second).in_set(HqSystems::Repeat));
}

/// A strategy that is held as it is between plans, with whatever it remembers.
#[derive(Resource, Default, Serialize, Deserialize)]
pub(crate) struct Chosen<S>(pub S);

/// Reads how many ticks apart a [`Chosen`] strategy now plans, and until when it is idle, given the newest lead.
#[derive(Resource)]
pub(crate) struct Pace(pub fn(&World, Option<Ticks>) -> (u64, Ticks));

impl<S: Strategy + Send + Sync + 'static> Chosen<S> {
    pub fn add_to(self, app: &mut App) {
        let is_due = |strategy: Res<Self>, clock: Res<Clock>| {
            clock.now().0.is_multiple_of(strategy.0.interval())
        };
        app.insert_resource(self).insert_resource(Pace(|world, newest_lead| {
            let Self(strategy) = world.resource();
            (strategy.interval(), strategy.idle_until(newest_lead))
        }));
        app.add_systems(Tick, Self::plan.pipe(carry_out).run_if(is_due).in_set(HqSystems::Decide));
    }

    fn plan(
        mut strategy: ResMut<Self>,
        records: Records,
        mut streams: ResMut<RandomStreams>,
    ) -> Vec<Decision> {
        let stream = streams.stream("strategy");
        let knowledge = Knowledge::new(&records, stream.clone());
        let decisions = strategy.0.plan(&knowledge);
        stream.clone_from(&knowledge.draws());
        decisions
    }
}

/// A unit that has fallen silent loses its task, and so do one that has gone back to its own order and a reserve that is stood down.
fn drop_lapsed_tasks(
    units: Query<(Entity, &Unit, &Task)>,
    (clock, briefing, alert): (Res<Clock>, Res<Briefing>, Res<Alert>),
    mut commands: Commands,
) {
    for (entity, unit, task) in &units {
        let has_left = matches!(unit.0.duty, Duty::Unit { tasking: Tasking::Own, command, .. } if command >= task.command);
        if has_left || alert.holds_back(&unit.0) || !unit.is_heard(clock.now(), &briefing.search) {
            commands.entity(entity).remove::<Task>();
        }
    }
}

pub(crate) fn carry_out(
    In(decisions): In<Vec<Decision>>,
    units: Query<(Entity, &StableId, &Unit, Option<&Task>)>,
    beliefs: Query<&Belief>,
    (directory, briefing, alert): (Res<Directory>, Res<Briefing>, Res<Alert>),
    mut transmitter: Transmitter,
    mut commands: Commands,
) {
    // A plan may decide twice for one unit, and the second decision must find the first.
    let mut changed = BTreeMap::<StableId, (Entity, Option<Task>)>::new();
    for Decision { unit: name, change } in decisions {
        let known = directory.labelled(&name).and_then(|unit| units.get(unit).ok());
        let Some((unit, &id, Unit(status), task)) = known else {
            let fault = format!("HQ has heard from no unit named {name:?}");
            refuse(&mut transmitter.log, Some(name), Reason::UnknownName.because(fault));
            continue;
        };
        // A report may put a sound or a unit beyond the edge, and HQ may send someone after it.
        let is_allowed = |at: Vec2| {
            briefing.map.contains(at)
                || beliefs.iter().any(|belief| belief.seen.at == at)
                || units.iter().any(|it| it.2.0.at == at)
                || task.is_some_and(|task| task.directive.position() == Some(at))
        };
        if let Err(refusal) = check(&change, (&name, status), &alert, is_allowed) {
            refuse(&mut transmitter.log, Some(name), refusal);
            continue;
        }
        match change {
            Change::Assign { order, purpose, why, report } => {
                let directive = Directive::Order(order);
                let present = changed.get(&id).map_or(task, |it| it.1.as_ref());
                let same = present.filter(|it| !it.is_done && it.directive == directive);
                let (command, last_issued) = match same {
                    Some(task) => (task.command, task.last_issued),
                    None => (
                        transmitter.issue(&name, directive.clone(), (why, report)),
                        transmitter.log.now(),
                    ),
                };
                let purpose = purpose.unwrap_or(Purpose::Unit(id));
                let task =
                    Task { purpose, directive, report, why, is_done: false, command, last_issued };
                changed.insert(id, (unit, Some(task)));
            }
            Change::Release => _ = changed.insert(id, (unit, None)),
            Change::Split { keeps } => {
                transmitter.issue(&name, Directive::Split { keeps }, (Why::SpareMen, None));
            }
            Change::Flare { at, report } => {
                transmitter.issue(&name, Directive::Flare { at }, (Why::LightUp, report));
            }
        }
    }
    for (unit, task) in changed.into_values() {
        match task {
            Some(task) => _ = commands.entity(unit).insert(task),
            None => _ = commands.entity(unit).remove::<Task>(),
        }
    }
}

fn check(
    change: &Change,
    (name, status): (&str, &Status),
    alert: &Alert,
    is_allowed: impl Fn(Vec2) -> bool,
) -> Result<(), Refusal> {
    if *change != Change::Release && alert.holds_back(status) {
        let level = alert.level.word();
        return Err(Reason::Unable.because(format!("{name} is in reserve at the level {level}")));
    }
    if *change != Change::Release && !matches!(status.duty, Duty::Unit { takes_tasks: true, .. }) {
        return Err(Reason::Unable.because(format!("{name} takes no tasks")));
    }
    let order = match change {
        Change::Assign { order, .. } => order,
        Change::Flare { at, .. } => &Order::Illuminate { at: *at },
        Change::Release | Change::Split { .. } => return Ok(()),
    };
    let points = order.points();
    if matches!(order, Order::Patrol { .. }) && !(2..=MAX_LOOP_POINTS).contains(&points.len()) {
        let fault = format!("a loop has 2 to {MAX_LOOP_POINTS} points, not {}", points.len());
        return Err(Reason::Invalid.because(fault));
    }
    // A watcher may look beyond the edge.
    let faced = match order {
        Order::Watch { over, .. } => Some(over),
        Order::Ambush { facing, .. } => facing.as_ref(),
        _ => None,
    };
    let absurd = faced.filter(|at| !at.abs().cmple(Vec2::splat(MAX_SIDE_M)).all());
    match points.iter().find(|&&at| !is_allowed(at)).or(absurd) {
        Some(at) => Err(Reason::Invalid.because(format!("({}, {}) is off the map", at.x, at.y))),
        None => Ok(()),
    }
}

pub(crate) fn refuse(log: &mut Log, who: Option<String>, Refusal { reason, detail, .. }: Refusal) {
    log.record(GameEvent::ActionRefused { action: "Strategy".into(), who, reason, detail });
}

fn repeat_orders(
    mut units: Query<(&StableId, &Label, &Unit, &mut Task)>,
    (clock, briefing): (Res<Clock>, Res<Briefing>),
    mut transmitter: Transmitter,
) {
    for (_, Label(name), Unit(status), mut task) in units.iter_mut().in_order_of(|it| it.0) {
        let age = clock.now() - task.last_issued;
        // Three tries fit in the time, so two may be lost.
        let is_lapsing = !task.is_done
            && task.order().is_some_and(Order::needs_renewing)
            && age.seconds() >= 0.3 * briefing.return_time.0;
        if is_lapsing || (!task.is_answered_by(status) && briefing.is_overdue(age)) {
            task.last_issued = clock.now();
            transmitter.issue(name, task.directive.clone(), (task.why, task.report));
        }
    }
}
