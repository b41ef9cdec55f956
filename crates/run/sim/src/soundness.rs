//! Checks what the systems take on trust in a world that has come from a save.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_driving::Course;
use dragnet_forces::{Insertion, Inventory, Kinds, Person, Vehicle, kind_of};
use dragnet_hunters::Flight;
use dragnet_journey::VehicleOrder;
use dragnet_mission::Objectives;
use dragnet_movement::{GatesInUse, Openings, Walking, Working};
use dragnet_perception::Light;
use dragnet_physics::{Chassis, Ground, Motion, Placed};

pub(crate) fn check(world: &World) -> Result<(), String> {
    let catalog = &world.resource::<Kinds>().0;
    let has_seats = |order: &VehicleOrder| {
        let seats =
            order.vehicle_in(world).and_then(|it| kind_of(world, it)).map(|kind| kind.seats.len());
        seats.is_none_or(|seats| order.crew.iter().all(|(_, seat)| seat.0 < seats))
    };
    let Ground(map) = world.resource();
    let checks = [
        (
            world.resource::<Openings>().fits(map)
                && world.resource::<GatesInUse>().fits(map)
                && all(world, |it: &Working| it.fits(map)),
            "a gate or a gap is not on its map",
        ),
        (
            all(world, |it: &Vehicle| catalog.vehicles.contains_key(&it.kind)),
            "a vehicle is not in its catalog",
        ),
        (
            all(world, |it: &Person| {
                it.character.iter().all(|name| catalog.characters.contains_key(name))
            }),
            "a character is not in its catalog",
        ),
        (
            all(world, |it: &Inventory| it.is_of(catalog))
                && all(world, |it: &Insertion| catalog.items.contains_key(&it.item)),
            "an item is not in its catalog",
        ),
        (
            world.resource::<Objectives>().fits(world.resource()),
            "its objectives are not its scenario's",
        ),
        (all(world, has_seats), "a crew has a seat that its vehicle lacks"),
        (all(world, Chassis::is_sound), "a chassis has impossible figures"),
        (all(world, Motion::is_sound), "a vehicle has an impossible pose"),
        (all(world, Placed::is_sound), "an obstacle has an impossible shape"),
        (all(world, Walking::is_sound), "someone walks at an impossible pace"),
        (all(world, Flight::is_sound), "a helicopter flies at an impossible speed"),
        (
            all(world, |it: &Light| (0.0..=1000.0).contains(&it.range)),
            "a light has an impossible range",
        ),
        (all(world, Course::is_sound), "a course has an impossible shape"),
    ];
    checks.into_iter().try_for_each(|(holds, fault)| holds.then_some(()).ok_or(fault.to_owned()))
}

fn all<C: Component>(world: &World, holds: impl Fn(&C) -> bool) -> bool {
    world.each::<C>().all(|(_, component)| holds(component))
}
