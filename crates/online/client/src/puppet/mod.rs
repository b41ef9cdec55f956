//! A host's own player: an entity that the host moves, and that an escapee follows.

pub(crate) mod local;
pub(crate) mod online;

use bevy::math::Affine3A;
use bevy::prelude::*;
use dragnet_sim::{Identity, Looks};

/// Put it on your own player's entity. Its place in the world becomes that of the escapee of this name.
///
/// In a run in this process he is spawned, unarmed, if he does not exist. On a server the name is
/// the one that you joined with, and he follows only as the rules of walking allow.
///
/// Its `Transform` is written when the game moves him: while he rides, as he gets out, on a
/// teleport or a respawn, and when a server has not let him follow.
#[derive(Component, Clone, Debug)]
pub struct HostControlled(pub String);

/// It goes by the `Transform`s, since a `GlobalTransform` is a frame old.
fn parents_frame(world: &World, entity: Entity) -> Affine3A {
    let parents = std::iter::successors(Some(entity), |&it| world.get(it).map(ChildOf::parent));
    let frames =
        parents.skip(1).filter_map(|parent| world.get(parent).map(Transform::compute_affine));
    frames.fold(Affine3A::IDENTITY, |inner, outer| outer * inner)
}

/// Its position in the world, and the compass degrees that it faces.
fn whereabouts(world: &World, entity: Entity) -> Option<(Vec3, f32)> {
    let (own, frame) = (world.get::<Transform>(entity)?, parents_frame(world, entity));
    let ahead = frame.transform_vector3(*own.forward());
    Some((frame.transform_point3(own.translation), ops::atan2(ahead.x, -ahead.z).to_degrees()))
}

fn move_to(world: &mut World, entity: Entity, at: Vec3) {
    let translation = parents_frame(world, entity).inverse().transform_point3(at);
    if let Some(mut own) = world.get_mut::<Transform>(entity) {
        own.translation = translation;
    }
}

fn puppets(world: &mut World) -> Vec<(Entity, String)> {
    let mut all = world.query_filtered::<(Entity, &HostControlled), With<Transform>>();
    all.iter(world).map(|(entity, name)| (entity, name.0.clone())).collect()
}

pub(crate) fn carry_riders(
    world: &mut World,
    figures: &mut QueryState<(&Identity, &Looks, &Transform)>,
) {
    for (puppet, name) in puppets(world) {
        let rider = figures.iter(world).find(|it| it.0.name == name && it.1.riding.is_some());
        if let Some(seat) = rider.map(|it| it.2.translation) {
            move_to(world, puppet, seat);
        }
    }
}
