//! What the world looks like: enough to draw it, and nothing of anyone's mind.

use bevy_ecs::prelude::*;
use dragnet_combat::{Engaging, LastShot};
use dragnet_core::{SimWorld, StableId};
use dragnet_forces::{OnFoot, Person, SeatedIn, Turret, Vehicle, gaze_of, seat_offset, stance_of};
use dragnet_hunters::{DOG, Dog};
use dragnet_perception::{Sight, carries_light};
use dragnet_physics::{Condition, Motion, Odometer, Wheels, heading_rotation};
use dragnet_view::{BodyKind, Figure, Identity, Life, Looks, Pose};
use glam::{Quat, Vec3};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::aircraft;

pub(crate) fn figures(world: &World) -> Vec<Figure> {
    let is_dark = Sight::of(world).eyesight.weather.is_dark(world.now().seconds());
    let on_the_ground = world.each::<Odometer>().filter_map(|it| figure(world, it.0, is_dark));
    on_the_ground.chain(aircraft::figures(world)).collect()
}

fn figure(world: &World, entity: Entity, is_dark: bool) -> Option<Figure> {
    let (pose, id, name) =
        (pose(world, entity)?, world.id_of(entity)?.0, world.label_of(entity).to_owned());
    let (kind, model) = match world.get::<Vehicle>(entity) {
        Some(vehicle) => (BodyKind::Vehicle, vehicle.kind.clone()),
        None if world.get::<Dog>(entity).is_some() => (BodyKind::Dog, DOG.to_owned()),
        None => (
            BodyKind::Person,
            world.get::<Person>(entity)?.character.clone().unwrap_or_else(|| "escapee".to_owned()),
        ),
    };
    let life = world.get::<Life>(entity).copied();
    let looks = Looks {
        life,
        shot: world
            .get::<LastShot>(entity)
            .and_then(|shot| shot.tracer(world.now()))
            .map(Into::into),
        is_down: life.is_some_and(|life| !matches!(life, Life::Active | Life::Escaped))
            || world.get(entity) == Some(&Condition::Destroyed),
        riding: world.get::<SeatedIn>(entity).and_then(|seated| Some(world.id_of(seated.0)?.0)),
        stance: stance_of(world, entity),
        has_light: is_dark && carries_light(world, entity),
        is_reloading: world.get::<Engaging>(entity).is_some_and(|it| it.is_reloading),
        beam: aircraft::beam(world, entity),
    };
    Some(Figure { identity: Identity { id, name, kind, model }, pose, looks })
}

fn pose(world: &World, entity: Entity) -> Option<Pose> {
    let (position, rotation): (Vec3, Quat) =
        match (world.get::<Motion>(entity), world.get::<OnFoot>(entity)) {
            (Some(motion), _) => (motion.position, motion.rotation),
            (_, Some(stance)) => (stance.at, heading_rotation(gaze_of(world, entity)?)),
            _ => (seat_offset(world, entity)?, Quat::IDENTITY),
        };
    Some(Pose {
        position: position.into(),
        rotation: rotation.into(),
        steer: world.get::<Wheels>(entity).map_or(0.0, Wheels::steer),
        turret: world.get::<Turret>(entity).map_or(0.0, |it: &Turret| it.angle),
        aim: world
            .get::<Engaging>(entity)
            .and_then(|it| it.direction(world, entity))
            .map(Into::into),
    })
}

/// A sum, which needs no order.
pub(crate) fn pulse(world: &World) -> u64 {
    let mut sum = 0_u64;
    let mut add = |id: &StableId, at: Vec3| {
        let bytes = at.to_array().map(f32::to_le_bytes);
        sum = sum.wrapping_add(xxh3_64_with_seed(bytes.as_flattened(), id.0));
    };
    world.visit::<(&StableId, &Motion)>(|(id, motion)| add(id, motion.position));
    world.visit::<(&StableId, &OnFoot)>(|(id, body)| add(id, body.at));
    sum
}
