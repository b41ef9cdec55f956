//! Questions about a vehicle, and about who sits where in it.

use bevy_ecs::prelude::*;
use dragnet_physics::{Chassis, Motion};
use glam::{Vec2, Vec3};

use crate::aircraft::Aircraft;
use crate::catalog::{DRIVER_SEAT, SeatSpec, VehicleKind};
use crate::components::{Boarding, Occupants, Seat, SeatedIn, Turret, Vehicle};
use crate::roster::{Forces, Roster};

/// Nothing is handed into or out of a vehicle that goes faster than this.
const STOPPED_SPEED: f32 = 0.5;

pub fn kind_of(forces: &impl Forces, vehicle: Entity) -> Option<&VehicleKind> {
    forces.catalog().vehicles.get(&forces.read::<Vehicle>(vehicle)?.kind)
}

/// The vehicle that a person is in, or else the person or the vehicle itself.
pub fn carrier_of(forces: &impl Forces, entity: Entity) -> Entity {
    forces.read::<SeatedIn>(entity).map_or(entity, |seated| seated.0)
}

/// The aircraft that a person is in, or the aircraft itself.
pub fn aircraft_of(forces: &impl Forces, entity: Entity) -> Option<&Aircraft> {
    forces.read(carrier_of(forces, entity))
}

/// The damage that destroys a vehicle or an aircraft.
pub fn toughness_of(forces: &impl Forces, hull: Entity) -> f32 {
    kind_of(forces, hull).map_or(Aircraft::TOUGHNESS, |kind| kind.toughness)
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

/// Whether a vehicle, or the one that a person is in, stands. Someone on foot always does.
pub fn is_stopped(forces: &impl Forces, entity: Entity) -> bool {
    let vehicle = carrier_of(forces, entity);
    forces.read::<Motion>(vehicle).is_none_or(|motion| motion.velocity.length() < STOPPED_SPEED)
}

/// The angle from a vehicle's gun to a direction.
pub fn aim_error(forces: &impl Forces, vehicle: Entity, direction: Vec2) -> Option<f32> {
    let turned = forces.read(vehicle).map_or(0.0, |it: &Turret| it.angle);
    let gun = Vec2::from_angle(turned).rotate(forces.read::<Motion>(vehicle)?.heading());
    Some(gun.angle_to(direction.try_normalize()?).abs())
}

/// Whoever is in a seat, living or not.
pub fn occupant(forces: &impl Forces, vehicle: Entity, seat: Seat) -> Option<Entity> {
    forces.read::<Occupants>(vehicle)?.iter().find(|&person| forces.read(person) == Some(&seat))
}

pub fn driver_seat(forces: &impl Forces, vehicle: Entity) -> Option<Seat> {
    kind_of(forces, vehicle)?.seat_index(DRIVER_SEAT).map(Seat)
}

/// Whoever is in the driver's seat, living or not.
pub fn driver_of(forces: &impl Forces, vehicle: Entity) -> Option<Entity> {
    occupant(forces, vehicle, driver_seat(forces, vehicle)?)
}

/// Whether a person's seat has a mounted gun.
pub fn has_gun(forces: &impl Forces, person: Entity) -> bool {
    seat_spec(forces, person).is_some_and(|seat| seat.gun)
}

pub fn seat_name(forces: &impl Forces, person: Entity) -> Option<&str> {
    seat_spec(forces, person).map(|seat| seat.name.as_str())
}

/// Where a person sits, in his vehicle's own axes.
pub fn seat_offset(forces: &impl Forces, person: Entity) -> Option<Vec3> {
    seat_spec(forces, person).map(|seat| Vec3::from(seat.at) * Vec3::new(1.0, 1.0, -1.0))
}

pub fn seat_spec(forces: &impl Forces, person: Entity) -> Option<&SeatSpec> {
    kind_of(forces, forces.read::<SeatedIn>(person)?.0)?.seats.get(forces.read::<Seat>(person)?.0)
}

/// Living or not, in the order in which they got in.
pub fn occupants_of(forces: &impl Forces, vehicle: Entity) -> impl Iterator<Item = Entity> {
    forces.read::<Occupants>(vehicle).into_iter().flat_map(Occupants::iter)
}

/// The first seat that nobody is in or on the way to.
pub fn free_seat(roster: &Roster, vehicle: Entity) -> Option<Seat> {
    let is_claimed = |seat: Seat| {
        let mut boarders = roster.all::<Boarding>();
        boarders.any(|(_, it)| Some(it.vehicle) == roster.id(vehicle) && it.seat == seat)
    };
    let mut seats = (0..kind_of(roster, vehicle)?.seats.len()).map(Seat);
    seats.find(|&seat| occupant(roster, vehicle, seat).is_none() && !is_claimed(seat))
}
