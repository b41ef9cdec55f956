//! What names stand for, before a run and during one.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, SimWorld};
use dragnet_forces::{
    CONVOY_CREWS, Catalog, Members, Person, Vehicle, crew_name, find_group, is_active, locate,
};
use glam::{Vec2, Vec3};

use crate::vet::MAX_GROUP_SIZE;
use crate::{Action, Setup};

pub(crate) const HQ: &str = "hq";

/// The names that a list of actions can bring into being.
#[derive(Debug, Default)]
pub struct Names {
    pub sources: BTreeSet<String>,
    /// Vehicles, people, groups and HQ.
    pub subjects: BTreeSet<String>,
}

impl Names {
    pub fn made_by<'a>(actions: impl IntoIterator<Item = &'a Action>, catalog: &Catalog) -> Self {
        let (mut names, mut wrecks) = (Self::default(), 0);
        names.subjects.insert(HQ.to_owned());
        for action in actions {
            if let Some(source) =
                action.source().filter(|source| names.sources.insert((*source).to_owned()))
            {
                names
                    .subjects
                    .extend((0..CONVOY_CREWS.len()).map(|index| crew_name(source, index)));
                for (index, slot) in
                    catalog.factions.values().flat_map(|faction| faction.convoy.iter().enumerate())
                {
                    names.subjects.extend(
                        slot.crew.iter().map(|post| format!("{source}/{index}/{}", post.seat)),
                    );
                }
            }
            match action {
                Action::SpawnBackground { name, size, .. } => {
                    names.subjects.insert(name.clone());
                    names.subjects.extend(
                        (1..=*size.min(&MAX_GROUP_SIZE)).map(|number| soldier_name(name, number)),
                    );
                }
                Action::SpawnPatrol { name, size, .. } => {
                    names.subjects.extend(
                        patrol_names(name, *size.min(&MAX_GROUP_SIZE)).chain([name.clone()]),
                    );
                }
                Action::SpawnEscapee { name, .. } | Action::SpawnVehicle { name, .. } => {
                    names.subjects.extend([name.clone()])
                }
                Action::Regroup { group, .. } if !group.contains('/') => {
                    names.subjects.extend([group.clone()])
                }
                Action::PlaceWreck { .. } => {
                    wrecks += 1;
                    names.subjects.insert(wreck_name(wrecks));
                }
                _ => {}
            }
        }
        names
    }
}

pub(crate) fn soldier_name(group: &str, number: usize) -> String {
    format!("{group}/soldier{number}")
}

/// The operator's is the last, since he walks at the back.
pub(crate) fn patrol_names(patrol: &str, size: usize) -> impl Iterator<Item = String> {
    (1..size).map(move |number| soldier_name(patrol, number)).chain([format!("{patrol}/operator")])
}

pub(crate) fn wreck_name(number: usize) -> String {
    format!("wreck/w{number}")
}

pub(crate) fn claim(world: &World, name: &str) -> Result<(), Refusal> {
    match name == HQ || world.labelled(name).or_else(|| find_group(world, name)).is_some() {
        true => Err(Reason::NameTaken.because(format!("the name {name:?} is taken"))),
        false => Ok(()),
    }
}

/// One person, or a group's members in order of ID.
pub(crate) fn people(world: &World, name: &str) -> Result<Vec<Entity>, Refusal> {
    let Some(group) = find_group(world, name) else {
        return person(world, name).map(|person| vec![person]);
    };
    let mut members: Vec<Entity> = world.related::<Members>(group).collect();
    members.sort_by_key(|&member| world.id_of(member));
    Ok(members)
}

pub(crate) fn person(world: &World, name: &str) -> Result<Entity, Refusal> {
    having::<Person>(world, name, "one person")
}

pub(crate) fn vehicle(world: &World, name: &str) -> Result<Entity, Refusal> {
    having::<Vehicle>(world, name, "a vehicle")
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
