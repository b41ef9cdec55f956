//! Takes people and vehicles out of the world, and brings escapees back.

use bevy_ecs::prelude::*;
use dragnet_combat::Engaging;
use dragnet_core::{GameEvent, Reason, Refusal, SimWorld};
use dragnet_driving::{Driver, InColumn};
use dragnet_forces::{
    Aircraft, Boarding, Occupants, OnFoot, Posture, Removed, Seat, SeatedIn, is_escapee,
};
use dragnet_hunters::{Flight, dogs_of};
use dragnet_mission::{BringBack, DropLoads};
use dragnet_movement::{GetOut, Halt};
use dragnet_perception::Light;
use dragnet_physics::{Condition, Placed, remove_chassis};
use dragnet_view::Life;

use super::obstacles;
use super::spawns::{footing, safe_spot};
use crate::lookup;
use crate::position::Position;

pub(super) fn remove(world: &mut World, name: &str) -> Result<(), Refusal> {
    if let Some(obstacle) = world.labelled(name).filter(|&it| world.get::<Placed>(it).is_some()) {
        return obstacles::take_away(world, obstacle);
    }
    if let Ok(vehicle) = lookup::hull(world, name) {
        remove_vehicle(world, vehicle);
        return Ok(());
    }
    let people = lookup::people(world, name)?;
    let dogs = dogs_of(world, &people).into_iter().filter(|&it| world.get::<Removed>(it).is_none());
    [people.clone(), dogs.collect()].concat().into_iter().for_each(|it| remove_person(world, it));
    let nobody = || Reason::Unable.because(format!("{name} has nobody left in the world"));
    people.first().map(drop).ok_or_else(nobody)
}

/// To all that counts people, he is dead.
fn remove_person(world: &mut World, person: Entity) {
    world.act(DropLoads(person));
    world.act(Halt(person));
    let mut entity = world.entity_mut(person);
    entity.remove::<(OnFoot, SeatedIn, Seat, Boarding, Posture, Engaging)>();
    entity.insert((Life::Dead, Removed));
    world.record(GameEvent::PersonRemoved { who: world.label_of(person).to_owned() });
}

/// The living are left standing beside where it was. The dead go with it, and so does an aircraft's crew.
fn remove_vehicle(world: &mut World, vehicle: Entity) {
    let mut inside: Vec<Entity> = world.related::<Occupants>(vehicle).collect();
    inside.sort_by_key(|&person| world.id_of(person));
    for person in inside {
        match world.get(person) {
            Some(Life::Dead) => remove_person(world, person),
            _ if world.get::<Aircraft>(vehicle).is_some() => remove_person(world, person),
            _ => world.act(GetOut(person)),
        }
    }
    remove_chassis(world, vehicle);
    let mut entity = world.entity_mut(vehicle);
    entity
        .remove::<(Driver, InColumn, Aircraft, Flight, Light)>()
        .insert((Condition::Destroyed, Removed));
    world.record(GameEvent::VehicleRemoved { who: world.label_of(vehicle).to_owned() });
}

/// HQ's forces are finite, so none of its people comes back.
pub(super) fn respawn(
    world: &mut World,
    who: &str,
    at: &Position,
    is_safe: bool,
) -> Result<(), Refusal> {
    let person = match world.labelled(who).filter(|&it| is_escapee(world, it)) {
        Some(person) => person,
        None => {
            lookup::person(world, who)?;
            return Err(Reason::Unable.because(format!("{who} is not an escapee")));
        }
    };
    let at = footing(world, at)?;
    let at = if is_safe { safe_spot(world, at) } else { at };
    world.act(DropLoads(person));
    world.act(BringBack(person, at));
    Ok(())
}
