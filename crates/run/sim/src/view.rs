//! Copies of what is in the world, for outputs and host programs.

use bevy_ecs::prelude::*;
use dragnet_core::{SimWorld, WithParams};
use dragnet_forces::{
    Arms, Boarding, Group, MemberOf, Members, OnFoot, Promises, SeatedIn, charged, health_of,
    locate, stance_of,
};
use dragnet_hunters::Dog;
use dragnet_journey::{Journeys, describe};
use dragnet_map::GateState;
use dragnet_mission::Bot;
use dragnet_movement::{Footpaths, Gaits, Openings, Walking};
use dragnet_physics::{Condition, Motion, Odometer, Placed};
use dragnet_units::posture_of;
use dragnet_view::{BarrierStatus, Body, BodyKind, Life, PlacedObstacle};
use serde::{Deserialize, Serialize};

use crate::round::items;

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
        .chain(crate::aircraft::bodies(world))
        .collect()
}

pub(crate) fn body(world: &World, entity: Entity) -> Option<Body> {
    let (at, heading) = locate(world, entity)?;
    let carrier = world.get::<SeatedIn>(entity).map_or(entity, |seated| seated.0);
    let motion = world.get::<Motion>(carrier);
    let (kind, state) = match world.get::<Life>(entity) {
        None => (BodyKind::Vehicle, world.view::<Journeys, _>(|it| describe(it, entity))),
        Some(life) if world.get::<Dog>(entity).is_some() => {
            (BodyKind::Dog, person_state(world, entity, *life).to_owned())
        }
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
        rounds: Arms::of(world, entity)
            .or_else(|| Arms::heavy(world, entity))
            .map(|it| it.rounds()),
        stance: stance_of(world, entity),
    })
}

fn speed_of(world: &World, person: Entity) -> f32 {
    world.view::<Gaits, _>(|gaits| gaits.speed_of(person))
}

pub(crate) fn obstacles(world: &World) -> Vec<PlacedObstacle> {
    let view = |(entity, placed): (Entity, &Placed)| {
        let (name, position) = (world.label_of(entity).to_owned(), placed.at.into());
        let (size, heading) = (placed.size.into(), placed.heading.into());
        PlacedObstacle { name, position, size, heading }
    };
    world.each::<Placed>().filter(|found| found.1.is_standing).map(view).collect()
}

pub(crate) fn barriers(world: &World) -> BarrierStatus {
    let (openings, map) = (world.resource::<Openings>(), world.resource::<Footpaths>().map());
    // One that is shut again is left out, or a player could tell that it had been used.
    let has_changed =
        |&(&gate, &state): &(&u32, &GateState)| map.solids().gate_state(gate) != state;
    let mut status = BarrierStatus::default();
    status.gates.extend(openings.gates().iter().filter(has_changed));
    status.gaps.extend(openings.gaps().iter().map(|gap| gap.at.to_array()));
    status
}

pub(crate) fn gate(world: &World, name: &str) -> Option<GateState> {
    let solids = world.resource::<Footpaths>().solids();
    let index = solids.map.scenery().gates.iter().position(|gate| gate.name == name)?;
    Some(solids.gate_state(index as u32))
}

fn person_state(world: &World, person: Entity, life: Life) -> &'static str {
    let work = world.get::<MemberOf>(person).and_then(|member| posture_of(world, member.0));
    match life {
        Life::Dead => "dead",
        Life::Captured => "captured",
        Life::Escaped => "escaped",
        Life::Unconscious => "unconscious",
        _ if let Some(state) = world.get::<Bot>(person).and_then(Bot::state) => state,
        _ if world.get::<OnFoot>(person).is_none() => "riding",
        _ if world.get::<Boarding>(person).is_some() => "boarding",
        _ if world.get::<Walking>(person).is_some() || speed_of(world, person) > 0.0 => "walking",
        _ => work.unwrap_or("standing"),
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
