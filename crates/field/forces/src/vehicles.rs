//! Vehicles from the catalog, and damage to them. A wreck stays in the world.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, Label, RegisterState, SimWorld};
use dragnet_physics::{Chassis, Condition, Motion, spawn_chassis};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::arms::{stock_heavy, stock_up};
use crate::{Forces, Inventory, Kinds, Occupants, SeatedIn, VehicleKind, kill};

/// Nothing is handed into or out of a vehicle that goes faster than this.
const STOPPED_SPEED: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Vehicle>("vehicle");
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Vehicle {
    /// Its name in the catalog.
    pub kind: String,
}

/// `kind` must be in the catalog.
pub fn spawn_vehicle(
    world: &mut World,
    name: String,
    kind: &str,
    (at, heading): (Vec3, Vec2),
) -> Entity {
    let spec = &world.resource::<Kinds>().0.vehicles[kind];
    let (chassis, hold) = (Chassis::new(spec.chassis.clone()), Inventory::new(spec.capacity));
    let (magazines, shells) = spec.mount.as_ref().map_or((0, 0), |it| (it.magazines, it.shells));
    let vehicle = spawn_chassis(world, chassis, at, heading);
    world.entity_mut(vehicle).insert((Label(name), Vehicle { kind: kind.to_owned() }, hold));
    stock_up(world, vehicle, magazines);
    stock_heavy(world, vehicle, shells);
    vehicle
}

pub fn kind_of(forces: &impl Forces, vehicle: Entity) -> Option<&VehicleKind> {
    forces.catalog().vehicles.get(&forces.read::<Vehicle>(vehicle)?.kind)
}

/// The vehicle that a person is in, or else the person or the vehicle itself.
pub fn carrier_of(forces: &impl Forces, entity: Entity) -> Entity {
    forces.read::<SeatedIn>(entity).map_or(entity, |seated| seated.0)
}

/// Whether a vehicle, or the one that a person is in, stops bullets.
pub fn is_armoured(forces: &impl Forces, entity: Entity) -> bool {
    kind_of(forces, carrier_of(forces, entity)).is_some_and(|kind| kind.armoured)
}

/// How far a point is from a vehicle's hull.
pub fn hull_distance(forces: &impl Forces, vehicle: Entity, point: Vec3) -> Option<f32> {
    let (motion, spec) = (forces.read::<Motion>(vehicle)?, &forces.read::<Chassis>(vehicle)?.spec);
    let half = Vec3::new(spec.width, spec.height, spec.length) / 2.0;
    let local = motion.rotation.inverse() * (point - motion.position) - Vec3::Y * half.y;
    Some((local.abs() - half).max(Vec3::ZERO).length())
}

/// Kills those inside. Says whether the vehicle was not a wreck already.
pub fn destroy(world: &mut World, vehicle: Entity) -> bool {
    let is_news =
        worsen(world, vehicle, Condition::Destroyed, |who| Event::VehicleDestroyed { who });
    let mut inside: Vec<Entity> = world.related::<Occupants>(vehicle).collect();
    inside.sort_by_key(|&person| world.id_of(person));
    for person in inside {
        kill(world, person);
    }
    is_news
}

/// Says whether the vehicle could drive until now.
pub fn immobilise(world: &mut World, vehicle: Entity) -> bool {
    worsen(world, vehicle, Condition::Immobilised, |who| Event::VehicleImmobilised { who })
}

fn worsen(world: &mut World, vehicle: Entity, to: Condition, event: fn(String) -> Event) -> bool {
    let is_worse = world.get::<Condition>(vehicle).is_some_and(|&now| now < to);
    if is_worse {
        world.entity_mut(vehicle).insert(to);
        world.record(event(world.label_of(vehicle).to_owned()));
    }
    is_worse
}

/// Whether a vehicle, or the one that a person is in, stands. Someone on foot always does.
pub fn is_stopped(forces: &impl Forces, entity: Entity) -> bool {
    let vehicle = carrier_of(forces, entity);
    forces.read::<Motion>(vehicle).is_none_or(|motion| motion.velocity.length() < STOPPED_SPEED)
}
