//! What a group says about itself: its status, and calls of distress.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, RegisterState, Sense, SimWorld, StableId};
use dragnet_forces::{Arms, FieldRules, Group, Members, Record, is_active, is_serving, locate};
use dragnet_journey::{crew_duty, order_of};
use dragnet_perception::{Cadence, Glancing, Lookout};
use dragnet_radio::{Station, Topic, send_report};
use dragnet_signals::{Ammunition, Duty, News, Observation, Status};
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::Patrol;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Reporter>("reporter");
    app.add_systems(Sense, (equip_crews, report).chain().in_set(FieldSystems::Report));
}

#[derive(Component, Default, Serialize, Deserialize)]
pub(crate) struct Reporter {
    last: Option<Status>,
    /// Members whose loss has been called in.
    losses: usize,
}

/// Gives a group a radio, and has it keep watch.
pub(crate) fn equip(world: &mut World, group: Entity, operator: Option<StableId>) {
    let cadence = Cadence::of(world.get::<Group>(group).map_or("", |group| &group.name));
    world.entity_mut(group).insert((
        cadence,
        Station::new(operator),
        Lookout::default(),
        Reporter::default(),
    ));
}

fn equip_crews(world: &mut World, groups: &mut QueryState<(Entity, &Group), Without<Station>>) {
    let crews =
        groups.iter(world).filter(|(_, group)| matches!(group.record, Record::Convoy { .. }));
    for crew in crews.map(|found| found.0).collect::<Vec<_>>() {
        equip(world, crew, None);
    }
}

/// What a group would say of itself now; `None` if nobody is left to say it.
pub fn status_of(world: &World, group: Entity) -> Option<Status> {
    let serving = || world.related::<Members>(group).filter(|&member| is_serving(world, member));
    let (at, _) = locate(world, serving().min_by_key(|&member| world.id_of(member))?)?;
    let duty = world.get::<Patrol>(group).map(Patrol::duty).or_else(|| crew_duty(world, group))?;
    let small_arms = || serving().filter_map(|member| Arms::of(world, member));
    let vehicle = order_of(world, group).and_then(|(_, order)| order.vehicle_in(world));
    let ammunition = Ammunition {
        small_arms: small_arms().map(|arms| arms.rounds()).sum(),
        mounted: vehicle
            .and_then(|vehicle| Arms::of(world, vehicle))
            .map_or(0, |arms| arms.rounds()),
        lacking: small_arms().map(|arms| arms.lacking()).sum(),
    };
    Some(Status { time: world.now(), at: at.xz(), strength: serving().count(), ammunition, duty })
}

/// Sends a status at once.
pub fn answer(world: &mut World, group: Entity) {
    let Some(status) = status_of(world, group) else { return };
    if let Some(mut reporter) = world.get_mut::<Reporter>(group) {
        reporter.last = Some(status.clone());
        send_report(world, group, Topic::Status, None, Some(status));
    }
}

fn report(world: &mut World) {
    for group in world.resource::<Glancing>().0.clone() {
        consider(world, group);
    }
}

/// Calls in any new loss, and sends a status if one is due.
fn consider(world: &mut World, group: Entity) -> Option<()> {
    let members = || world.related::<Members>(group);
    members().find(|&member| is_serving(world, member))?;
    let reporter = world.get::<Reporter>(group)?;
    let is_due = reporter.last.as_ref().is_none_or(|last| {
        world.now() - last.time >= world.resource::<FieldRules>().status_interval.ticks()
            || matches!((&last.duty, order_of(world, group)), (Duty::Crew { order: told, .. }, Some((_, order))) if order.as_reported() != *told)
    });
    let losses = members().filter(|&member| !is_active(world, member)).count();
    if losses > reporter.losses {
        let Status { at, time, .. } = status_of(world, group)?;
        send_report(
            world,
            group,
            Topic::OtherNews,
            Some(News::Distress(Observation { at, time })),
            None,
        );
    }
    world.get_mut::<Reporter>(group)?.losses = losses;
    is_due.then(|| answer(world, group))
}
