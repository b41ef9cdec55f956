//! Copies of what is in the world, for outputs and host programs.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_forces::{
    Arms, Boarding, Group, Life, MemberOf, Members, OnFoot, Promises, SeatedIn, charged, health_of,
    locate,
};
use dragnet_journey::describe;
use dragnet_mission::Bot;
use dragnet_movement::{Walking, speed_of};
use dragnet_physics::{Condition, Motion, Odometer};
use dragnet_units::{Errand, Patrol};
use serde::{Deserialize, Serialize};

use crate::round::items;

/// What a [`Body`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BodyKind {
    /// A vehicle or a wreck.
    Vehicle,
    /// A person, living or not.
    Person,
}

/// One vehicle or person, as it truly is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Body {
    /// The name that scripts and the journal use.
    pub name: String,
    /// Vehicle or person.
    pub kind: BodyKind,
    /// The ground under its middle.
    pub position: [f32; 3],
    /// The unit vector that it faces along, as x and z.
    pub heading: [f32; 2],
    /// The length of its velocity.
    pub speed: f32,
    /// The Y part of its up axis.
    pub upright: f32,
    /// The metres that it has travelled.
    pub odometer: f64,
    /// What it is doing, or why it stands.
    pub state: String,
    /// How many it carries of each item, by catalog name.
    pub items: BTreeMap<String, u32>,
    /// From 1, unhurt, down to 0.
    pub health: f32,
    /// The rounds for its weapon, in that and in magazines; `None` if it has no weapon.
    pub rounds: Option<u32>,
}

/// What counts against the force budget.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ledger {
    /// The living on the ledger, and those promised.
    pub bodies: usize,
    /// Records, and groups promised.
    pub formations: usize,
    /// Those of `bodies` who are only promised.
    pub promised_bodies: usize,
    /// In order of registration.
    pub records: Vec<LedgerRecord>,
}

/// One group on the ledger.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LedgerRecord {
    /// The group's name.
    pub name: String,
    /// Such as `convoy`.
    pub kind: String,
    /// Its members who are not dead.
    pub living: usize,
}

/// Every vehicle and every person on foot, in order of creation.
pub(crate) fn bodies(world: &World) -> Vec<Body> {
    let is_free = |entity: &Entity| world.get::<SeatedIn>(*entity).is_none();
    world
        .each::<Odometer>()
        .map(|found| found.0)
        .filter(is_free)
        .filter_map(|entity| body(world, entity))
        .collect()
}

pub(crate) fn body(world: &World, entity: Entity) -> Option<Body> {
    let (at, heading) = locate(world, entity)?;
    let carrier = world.get::<SeatedIn>(entity).map_or(entity, |seated| seated.0);
    let motion = world.get::<Motion>(carrier);
    let (kind, state) = match world.get::<Life>(entity) {
        None => (BodyKind::Vehicle, describe(world, entity)),
        Some(life) => (BodyKind::Person, person_state(world, entity, *life).to_owned()),
    };
    let lies = matches!(world.get(entity), Some(Life::Dead | Life::Unconscious));
    let is_lost =
        world.get(entity) == Some(&Life::Dead) || world.get(entity) == Some(&Condition::Destroyed);
    Some(Body {
        name: world.label_of(entity).to_owned(),
        kind,
        position: at.to_array(),
        heading: heading.to_array(),
        speed: motion
            .map(|motion| motion.velocity.length())
            .unwrap_or_else(|| speed_of(world, entity)),
        upright: motion.map_or(if lies { 0.0 } else { 1.0 }, |motion| motion.up().y),
        odometer: world.get::<Odometer>(entity)?.0,
        state,
        items: items(world.get(entity)?),
        health: if is_lost { 0.0 } else { health_of(world, entity) },
        rounds: Arms::of(world, entity).map(|arms| arms.rounds()),
    })
}

fn person_state(world: &World, person: Entity, life: Life) -> &'static str {
    let errand = world
        .get::<MemberOf>(person)
        .and_then(|member| Some(world.get::<Patrol>(member.0)?.errand));
    match life {
        Life::Dead => "dead",
        Life::Captured => "captured",
        Life::Escaped => "escaped",
        Life::Unconscious => "unconscious",
        _ if let Some(state) = world.get::<Bot>(person).and_then(Bot::state) => state,
        _ if world.get::<OnFoot>(person).is_none() => "riding",
        _ if world.get::<Boarding>(person).is_some() => "boarding",
        _ if world.get::<Walking>(person).is_some() || speed_of(world, person) > 0.0 => "walking",
        _ if matches!(errand, Some(Errand::Searching { .. })) => "searching",
        _ if errand == Some(Errand::Garrison) => "guarding",
        _ => "standing",
    }
}

pub(crate) fn ledger(world: &World) -> Ledger {
    let record = |(entity, group): (Entity, &Group)| LedgerRecord {
        name: group.name.clone(),
        kind: group.record.name().to_owned(),
        living: world
            .related::<Members>(entity)
            .filter(|&member| world.get(member) != Some(&Life::Dead))
            .count(),
    };
    let total = charged(world);
    Ledger {
        bodies: total.bodies,
        formations: total.formations,
        promised_bodies: world.resource::<Promises>().total().bodies,
        records: world.each::<Group>().map(record).collect(),
    }
}
