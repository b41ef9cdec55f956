//! A copy of how each unit stands.

use bevy_ecs::prelude::*;
use dragnet_core::{SimWorld, WithParams};
use dragnet_forces::Protected;
use dragnet_perception::Lookout;
use dragnet_signals::Order;
use dragnet_view::{OrderView, UnitStatus};
use glam::Vec2;

use crate::manner::{Manner, Work};
use crate::party::{Parties, Party};
use crate::reaction::Reaction;
use crate::task::{Gate, Giver, Step, Task};
use crate::unit::{Unit, unit_of};

/// In order of creation.
pub fn unit_status(world: &World) -> Vec<UnitStatus> {
    let view = |order: &Order| {
        let points = order.points().iter().map(Vec2::to_array).collect();
        OrderView { kind: order.name().to_owned(), points }
    };
    let status = |scene: &Parties, (entity, unit): (Entity, &Unit)| {
        let (party, task) = (Party::of(scene, unit), world.get::<Task>(entity));
        let is_under_way = scene.journeys.is_under_way(entity);
        UnitStatus {
            name: unit.name.clone(),
            formation: unit.formation.clone(),
            vehicles: party.vehicles.iter().map(|&it| world.label_of(it).to_owned()).collect(),
            strength: party.people.len(),
            at: party.position().map(Into::into),
            state: if party.people.is_empty() {
                "lost"
            } else {
                state(world.get(entity), task, is_under_way)
            }
            .to_owned(),
            order: task.filter(|task| task.giver != Giver::Nobody).map(|task| view(&task.order)),
            is_tasked: unit.is_tasked,
            standing_order: unit.standing_order.as_ref().map(view),
            stay: unit.stays,
        }
    };
    world.view::<Parties, _>(|scene| world.each::<Unit>().map(|it| status(scene, it)).collect())
}

fn state(reaction: Option<&Reaction>, task: Option<&Task>, is_under_way: bool) -> &'static str {
    if let Some(reaction) = reaction {
        return reaction.word();
    }
    let Some(task) = task else {
        return if is_under_way { "in convoy" } else { "resting" };
    };
    match task.step {
        Step::Routing { .. } => "planning",
        Step::Stopping { .. } => "stopping",
        Step::Boarding { .. } => "boarding",
        Step::Driving { is_fetching: true, .. } => "fetching",
        Step::Driving { .. } => "driving",
        Step::Walking | Step::Spreading => "walking",
        Step::Blocking(Gate::Open { .. }) => "letting traffic by",
        Step::Working { .. } | Step::Blocking(_) => Manner::of(&task.order).word,
    }
}

/// What a group's people who stand still are doing, if they are at work.
pub fn posture_of(world: &World, group: Entity) -> Option<&'static str> {
    let task = world.get::<Task>(unit_of(world, group)?.0).filter(|task| !task.is_travelling())?;
    Some(Manner::of(&task.order).word)
}

/// How many units a protected man keeps from the point of their standing order. The error is the
/// first other unit that has neither got there nor given it up, and what it is doing.
pub fn count_detained_units(world: &World) -> Result<usize, String> {
    let unsettled = world.each::<Task>().filter_map(|(entity, task)| {
        let has_an_end =
            task.giver == Giver::StandingOrder && Manner::of(&task.order).work != Work::GoOn;
        let unit = world.get::<Unit>(entity).filter(|_| has_an_end && task.is_travelling())?;
        let reaction = world.get(entity);
        Some(match reaction.is_some() && sees_a_protected_man(world, unit) {
            true => Ok(1),
            false => Err(format!("{} is {}", unit.name, state(reaction, Some(task), false))),
        })
    });
    unsettled.sum()
}

/// He never falls, so the fight with him never ends.
fn sees_a_protected_man(world: &World, unit: &Unit) -> bool {
    let protected = || world.each::<Protected>().filter_map(|it| world.id_of(it.0));
    let mut lookouts = unit.groups_in(world).filter_map(|group| world.get::<Lookout>(group));
    lookouts.any(|lookout| protected().any(|man| lookout.has_noticed(man)))
}
