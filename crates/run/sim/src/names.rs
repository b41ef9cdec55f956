//! What names stand for, before a run and during one.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, SimWorld};
use dragnet_forces::{
    Catalog, Members, Person, Removed, SUPPLY, Vehicle, crew_name, find_group, is_active, locate,
};
use dragnet_radio::HQ;
use dragnet_units::{Unit, find_unit, party_name, people_of};
use glam::{Vec2, Vec3};

use crate::vet::MAX_GROUP_SIZE;
use crate::{Action, Setup};

/// In a trigger, it stands for whichever escapee meets it.
pub const ANY_ESCAPEE: &str = "any/escapee";
/// In a line that repeats, it stands for the count of its firings.
pub const FIRING: &str = "{n}";

/// The names that a list of actions can bring into being.
#[derive(Debug, Default)]
pub struct Names {
    pub sources: BTreeSet<String>,
    /// Vehicles, people, groups and HQ.
    pub subjects: BTreeSet<String>,
    /// Whatever can take an order. A convoy goes by its source.
    pub units: BTreeSet<String>,
    pub vehicles: BTreeSet<String>,
    pub cargo_trucks: BTreeSet<String>,
    pub escapees: BTreeSet<String>,
    /// Those of the subjects that stand for several people.
    pub groups: BTreeSet<String>,
    pub counters: BTreeSet<String>,
    /// The words that the round can end with. A scenario fills them in.
    pub outcomes: BTreeSet<String>,
}

impl Names {
    pub fn made_by<'a>(actions: impl IntoIterator<Item = &'a Action>, catalog: &Catalog) -> Self {
        let (mut names, mut wrecks) = (Self::default(), 0);
        names.subjects.insert(HQ.to_owned());
        for action in actions.into_iter().flat_map(Action::parts) {
            if let Some(source) = action.source() {
                names.sources.insert(source.to_owned());
                names.add_formation(source, action, catalog);
            }
            names.note_kind(action);
            match action {
                Action::SpawnUnit { name, .. } => {
                    names.subjects.insert(name.clone());
                    names.add_formation(name, action, catalog);
                }
                Action::SpawnBackground { name, size, .. } => {
                    names.subjects.insert(name.clone());
                    names.subjects.extend(
                        (1..=*size.min(&MAX_GROUP_SIZE)).map(|number| soldier_name(name, number)),
                    );
                }
                Action::SpawnPatrol { name, size, .. } => {
                    // HQ may split a patrol of any size that could leave one man and send two.
                    let party = (*size >= 3).then(|| party_name(name, 1));
                    names.units.extend(party.clone().into_iter().chain([name.clone()]));
                    names.subjects.extend(party);
                    names.subjects.extend(
                        patrol_names(name, *size.min(&MAX_GROUP_SIZE)).chain([name.clone()]),
                    );
                }
                Action::SpawnEscapee { name, .. }
                | Action::SpawnVehicle { name, .. }
                | Action::PlaceObstacle { name, .. } => names.subjects.extend([name.clone()]),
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

    /// Adds the wrecks that a repeating line leaves, which have no last number.
    pub fn add_endless_wrecks(&mut self) {
        self.subjects.insert(format!("wreck/w{FIRING}"));
    }

    fn note_kind(&mut self, action: &Action) {
        let (kind, name) = match action {
            Action::SpawnEscapee { name, .. } => (&mut self.escapees, name),
            Action::Add { counter, .. } => (&mut self.counters, counter),
            Action::SpawnUnit { name, .. }
            | Action::SpawnPatrol { name, .. }
            | Action::SpawnBackground { name, .. } => (&mut self.groups, name),
            _ => return,
        };
        kind.insert(name.clone());
    }

    /// As any faction would man it.
    fn add_formation(&mut self, unit: &str, action: &Action, catalog: &Catalog) {
        self.units.insert(unit.to_owned());
        let manned = |faction: &String| {
            catalog.formation(faction, action.formation().unwrap_or(SUPPLY)).ok()
        };
        for formation in catalog.factions.keys().filter_map(manned) {
            for (index, slot) in formation.slots.iter().enumerate() {
                let vehicle = crew_name(unit, index);
                self.subjects
                    .extend(slot.crew.iter().map(|post| format!("{vehicle}/{}", post.seat)));
                self.cargo_trucks.extend(slot.cargo.then(|| vehicle.clone()));
                self.vehicles.insert(vehicle.clone());
                self.subjects.insert(vehicle);
            }
        }
    }
}

/// `wave3/0` is among names that hold `wave{n}/0`.
pub fn is_among(known: &BTreeSet<String>, name: &str) -> bool {
    let fits = |pattern: &String| {
        let rest = pattern.split_once(FIRING).and_then(|(start, _)| name.strip_prefix(start));
        rest.is_some_and(|rest| {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            (1..=digits).any(|length| pattern.replace(FIRING, &rest[..length]) == name)
        })
    };
    known.contains(name) || known.iter().any(fits)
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
    let is_unit = world.each_that::<Unit>(|unit| unit.name == name).any(|it| !it.1.is_convoy);
    match name == HQ
        || is_unit
        || world.labelled(name).or_else(|| find_group(world, name)).is_some()
    {
        true => Err(Reason::NameTaken.because(format!("the name {name:?} is taken"))),
        false => Ok(()),
    }
}

/// One person, or a group's or a unit's members in order of ID.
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
            None => person(world, name).map(|person| vec![person]),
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
