//! Who sits where.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, Event, InOrder, RegisterState, Sense, SimWorld, StableId, TICK_S, TickSystems, Ticks,
};
use dragnet_physics::{Condition, Ground, Motion, Odometer};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{
    Conspicuity, DRIVER_SEAT, Fault, Faults, Forces, Gaze, OnFoot, Posture, SeatSpec, kind_of,
};

/// Riders are many, so their odometers are brought up to date only this often.
const COUNTING_TICKS: u8 = 6;

pub(super) fn plugin(app: &mut App) {
    app.register_link::<SeatedIn>("seated_in").register_state::<Seat>("seat");
    app.register_state::<Boarding>("boarding").register_state::<Dismounted>("dismounted");
    app.add_systems(Sense, (take_seats, count_ridden_metres).chain().in_set(TickSystems::People));
}

#[derive(Component)]
#[relationship(relationship_target = Occupants)]
pub struct SeatedIn(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = SeatedIn)]
pub struct Occupants(Vec<Entity>);

/// An index into the seats of the vehicle that a person is in.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(immutable)]
pub struct Seat(pub usize);

/// A person on the way to a seat. If it cannot be had when the time comes, he stays where he is.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Boarding {
    pub vehicle: StableId,
    pub seat: Seat,
    pub due: Ticks,
}

/// On someone who has been ordered out of his vehicle, with the seat that he left.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Dismounted(pub Seat);

pub(crate) fn take_seats(
    world: &mut World,
    boarders: &mut QueryState<(&StableId, Entity, &Boarding)>,
) {
    let now = world.now();
    let due = boarders.iter(world).filter(|boarder| boarder.2.due <= now).in_order_of(|it| it.0);
    for (person, boarding) in
        due.map(|(_, person, &boarding)| (person, boarding)).collect::<Vec<_>>()
    {
        world.entity_mut(person).remove::<Boarding>();
        let attempt = Fault::Seat(world.label_of(person).to_owned());
        if let Some(vehicle) = world.entity_of(boarding.vehicle)
            && world.get(vehicle) != Some(&Condition::Destroyed)
            && occupant(world, vehicle, boarding.seat).is_none()
            && !Faults::strikes(world, attempt)
        {
            seat(world, person, vehicle, boarding.seat);
        }
    }
}

fn count_ridden_metres(
    vehicles: Query<(&Motion, &Occupants)>,
    mut riders: Query<&mut Odometer>,
    clock: Res<Clock>,
) {
    if !clock.now().0.is_multiple_of(u64::from(COUNTING_TICKS)) {
        return;
    }
    for (motion, occupants) in vehicles.iter().filter(|found| found.0.velocity != Vec3::ZERO) {
        let metres = f64::from(motion.velocity.length() * f32::from(COUNTING_TICKS) * TICK_S);
        let mut odometers = riders.iter_many_mut(&occupants.0);
        while let Some(mut odometer) = odometers.fetch_next() {
            odometer.0 += metres;
        }
    }
}

pub fn seat(world: &mut World, person: Entity, vehicle: Entity, seat: Seat) {
    world.entity_mut(person).remove::<(OnFoot, Boarding, Posture, Gaze, Conspicuity)>();
    world.entity_mut(person).insert((SeatedIn(vehicle), seat));
    world.record(Event::PersonSeated {
        who: world.label_of(person).to_owned(),
        vehicle: world.label_of(vehicle).to_owned(),
        seat: seat_name(world, person).unwrap_or_default().to_owned(),
    });
}

/// Stands a person on the ground below a point, out of any seat.
pub fn unseat(world: &mut World, person: Entity, above: Vec3, heading: Vec2) {
    let at = world.resource::<Ground>().0.ground_below(above);
    world.entity_mut(person).remove::<(SeatedIn, Seat, Boarding)>().insert(OnFoot { at, heading });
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

/// The first seat that nobody is in or on the way to.
pub fn free_seat(world: &World, vehicle: Entity) -> Option<Seat> {
    let is_claimed = |seat: Seat| {
        world
            .each::<Boarding>()
            .any(|(_, b)| Some(b.vehicle) == world.id_of(vehicle) && b.seat == seat)
    };
    let mut seats = (0..kind_of(world, vehicle)?.seats.len()).map(Seat);
    seats.find(|&seat| occupant(world, vehicle, seat).is_none() && !is_claimed(seat))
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
