//! What the world looks like: enough to draw it, and nothing of anyone's mind.

use bevy_ecs::prelude::*;
use dragnet_combat::last_shot;
use dragnet_core::SimWorld;
use dragnet_forces::{Life, OnFoot, Person, SeatedIn, Turret, Vehicle, seat_offset};
use dragnet_physics::{Condition, Motion, Odometer, Wheels, heading_rotation};
use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::BodyKind;

/// Who or what something is. It never changes.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Identity {
    /// Unique within a round.
    pub id: u64,
    /// The name that scripts and the journal use.
    pub name: String,
    /// Vehicle or person.
    pub kind: BodyKind,
    /// Its name in the catalog, such as `bmp1` or `rifleman`, or else `escapee`.
    pub model: String,
}

/// Where something is at one tick. For a rider that is within his vehicle.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pose {
    /// The ground under its middle.
    pub position: [f32; 3],
    /// A unit quaternion, as x, y, z and w. Forward is −Z.
    pub rotation: [f32; 4],
    /// Where the steering stands, from −1 on the left to 1.
    pub steer: f32,
    /// The radians that its gun is turned to the right.
    pub turret: f32,
}

/// What anyone could tell by looking.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Looks {
    /// A wreck, or a person who is dead, unconscious or a prisoner.
    pub is_down: bool,
    /// A person's.
    pub life: Option<Life>,
    /// Where a round that he has only just fired ended.
    pub shot: Option<[f32; 3]>,
    /// The [`Identity::id`] of the vehicle that a person is in.
    pub riding: Option<u64>,
}

/// One vehicle or person, to be drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub identity: Identity,
    pub pose: Pose,
    pub looks: Looks,
}

pub(crate) fn figures(world: &World) -> Vec<Figure> {
    world.each::<Odometer>().filter_map(|(entity, _)| figure(world, entity)).collect()
}

fn figure(world: &World, entity: Entity) -> Option<Figure> {
    let (pose, id, name) =
        (pose(world, entity)?, world.id_of(entity)?.0, world.label_of(entity).to_owned());
    let (kind, model) = match world.get::<Vehicle>(entity) {
        Some(vehicle) => (BodyKind::Vehicle, vehicle.kind.clone()),
        None => (
            BodyKind::Person,
            world.get::<Person>(entity)?.character.clone().unwrap_or_else(|| "escapee".to_owned()),
        ),
    };
    let life = world.get::<Life>(entity).copied();
    let looks = Looks {
        life,
        shot: last_shot(world, entity).map(Into::into),
        is_down: life.is_some_and(|life| !matches!(life, Life::Active | Life::Escaped))
            || world.get(entity) == Some(&Condition::Destroyed),
        riding: world.get::<SeatedIn>(entity).and_then(|seated| Some(world.id_of(seated.0)?.0)),
    };
    Some(Figure { identity: Identity { id, name, kind, model }, pose, looks })
}

fn pose(world: &World, entity: Entity) -> Option<Pose> {
    let (position, rotation): (Vec3, Quat) =
        match (world.get::<Motion>(entity), world.get::<OnFoot>(entity)) {
            (Some(motion), _) => (motion.position, motion.rotation),
            (_, Some(stance)) => (stance.at, heading_rotation(stance.heading)),
            _ => (seat_offset(world, entity)?, Quat::IDENTITY),
        };
    Some(Pose {
        position: position.into(),
        rotation: rotation.into(),
        steer: world.get::<Wheels>(entity).map_or(0.0, Wheels::steer),
        turret: world.get::<Turret>(entity).map_or(0.0, |it: &Turret| it.angle),
    })
}

pub(crate) fn pulse(world: &World) -> u64 {
    let mut digest = Xxh3::new();
    let positions = world
        .each::<Motion>()
        .map(|found| found.1.position)
        .chain(world.each::<OnFoot>().map(|found| found.1.at));
    positions.flat_map(|at| at.to_array()).for_each(|figure| digest.update(&figure.to_le_bytes()));
    digest.digest()
}
