//! What names stand for during a run.

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, SimWorld};
use dragnet_forces::{Members, Person, Removed, Vehicle, find_group, is_active, locate};
use dragnet_physics::Condition;
use dragnet_radio::HQ;
use dragnet_units::{Assigned, Unit, find_unit, people_of};
use dragnet_view::Life;
use glam::{Vec2, Vec3};

use crate::setup::Setup;

pub(crate) fn claim(world: &World, name: &str) -> Result<(), Refusal> {
    let is_unit = world
        .each_that::<Unit>(|unit| unit.name == name)
        .any(|it| world.get::<Assigned>(it.0).is_none());
    match name == HQ
        || is_unit
        || world.labelled(name).or_else(|| find_group(world, name)).is_some()
    {
        true => Err(Reason::NameTaken.because(format!("the name {name:?} is taken"))),
        false => Ok(()),
    }
}

/// One person or dog, or a group's or a unit's members in order of ID.
pub(crate) fn people(world: &World, name: &str) -> Result<Vec<Entity>, Refusal> {
    let mut people = everyone_of(world, name)?;
    people.retain(|&person| world.get::<Removed>(person).is_none());
    Ok(people)
}

fn everyone_of(world: &World, name: &str) -> Result<Vec<Entity>, Refusal> {
    let Some(group) = find_group(world, name) else {
        let unit = find_unit(world, name).filter(|_| world.labelled(name).is_none());
        return match unit.and_then(|unit| world.get(unit)) {
            Some(unit) => Ok(people_of(world, unit)),
            None => having::<Life>(world, name, "one person").map(|person| vec![person]),
        };
    };
    let mut members: Vec<Entity> = world.related::<Members>(group).collect();
    members.sort_by_key(|&member| world.id_of(member));
    Ok(members)
}

pub(crate) fn person(world: &World, name: &str) -> Result<Entity, Refusal> {
    having::<Person>(world, name, "one person")
}

pub(crate) fn unit(world: &World, name: &str) -> Result<Entity, Refusal> {
    find_unit(world, name).map_or_else(|| having::<Unit>(world, name, "a unit"), Ok)
}

pub(crate) fn vehicle(world: &World, name: &str) -> Result<Entity, Refusal> {
    having::<Vehicle>(world, name, "a vehicle")
}

/// A vehicle, or a search helicopter.
pub(crate) fn hull(world: &World, name: &str) -> Result<Entity, Refusal> {
    having::<Condition>(world, name, "a vehicle")
}

/// The vehicle or person that a name is followed by. A group is followed by its first active member.
pub(crate) fn body(world: &World, name: &str) -> Result<Entity, Refusal> {
    if let Some(entity) = world.labelled(name) {
        return Ok(entity);
    }
    let members = people(world, name)?;
    let first = members.iter().find(|&&member| is_active(world, member)).or(members.first());
    first.copied().ok_or_else(|| Reason::Unable.because(format!("group {name:?} has nobody in it")))
}

/// Position and heading.
pub(crate) fn whereabouts(world: &World, name: &str) -> Result<(Vec3, Vec2), Refusal> {
    let setup = world.resource::<Setup>();
    match name {
        HQ => Ok((setup.map.on_top(setup.hq()), Vec2::NEG_Y)),
        _ => locate(world, body(world, name)?).ok_or_else(|| absent(name)),
    }
}

fn having<C: Component>(world: &World, name: &str, what: &str) -> Result<Entity, Refusal> {
    match world.labelled(name) {
        Some(entity) if world.get::<Removed>(entity).is_some() => Err(absent(name)),
        Some(entity) if world.get::<C>(entity).is_some() => Ok(entity),
        _ if claim(world, name).is_err() => {
            Err(Reason::Unable.because(format!("{name:?} is not {what}")))
        }
        _ => Err(absent(name)),
    }
}

fn absent(name: &str) -> Refusal {
    Reason::UnknownName.because(format!("nothing named {name:?} is in the world now"))
}
