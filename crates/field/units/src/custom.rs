//! Lets a plugin lead the work of the units that are on its own order.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, InOrder, StableId, Ticks};
use dragnet_signals::Order;
use glam::Vec2;

use crate::party::{Parties, Party};
use crate::reaction::Reaction;
use crate::task::{Step, Task};
use crate::unit::Unit;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(finish_work);
}

/// Ends a unit's work on a plugin's order.
#[derive(Event)]
pub struct FinishWork(pub Entity);

/// A unit that has got to the point of a plugin's order, and has nothing more pressing to do.
pub struct Worker {
    pub unit: Entity,
    pub name: String,
    pub point: Vec2,
    pub on_foot: Vec<Entity>,
}

#[derive(SystemParam)]
pub struct Workforce<'w, 's> {
    units:
        Query<'w, 's, (&'static StableId, Entity, &'static Unit, &'static Task), Without<Reaction>>,
    parties: Parties<'w, 's>,
}

impl Workforce<'_, '_> {
    /// In order of ID.
    pub fn on(&self, order: &str) -> impl Iterator<Item = Worker> {
        let is_on_it = |task: &Task| is_at_work(task) && task.order.name() == order;
        let found = self.units.iter().filter(|it| is_on_it(it.3)).in_order_of(|it| it.0);
        found.map(|(_, entity, unit, task)| {
            let on_foot = Party::of(&self.parties, unit).on_foot;
            Worker { unit: entity, name: unit.name.clone(), point: task.goal, on_foot }
        })
    }
}

fn is_at_work(task: &Task) -> bool {
    matches!(task.order, Order::Custom { .. })
        && task.step == Step::Working { until: Ticks(u64::MAX) }
}

fn finish_work(intent: On<FinishWork>, mut tasks: Query<&mut Task>, clock: Res<Clock>) {
    if let Some(mut task) = tasks.get_mut(intent.0).ok().filter(|task| is_at_work(task)) {
        task.step = Step::Working { until: clock.now() };
    }
}
