//! Nobody fires where a round could find a friend, before the target or behind it.

use bevy_ecs::prelude::*;
use dragnet_forces::{SeatedIn, is_escapee, locate};
use dragnet_physics::Chassis;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::shot::{Line, upright_people};

/// The room that a person is given on each side of his middle: across, and up and down.
const PERSON_M: Vec2 = Vec2::new(0.6, 1.2);
const MIDDLE_M: f32 = 0.9;

pub(super) fn endangers_a_friend(world: &World, shooter: Entity, line: &Line) -> bool {
    let own_vehicle = world.get::<SeatedIn>(shooter).map(|seated| seated.0);
    let is_friend = |other: &Entity| {
        *other != shooter && is_escapee(world, *other) == is_escapee(world, shooter)
    };
    let is_in_danger = |friend: Entity| {
        let vehicle = world.get::<SeatedIn>(friend).map(|seated| seated.0);
        let hull = vehicle.and_then(|vehicle| world.get::<Chassis>(vehicle)).map(|it| &it.spec);
        let room = hull.map_or(PERSON_M, |it| {
            Vec2::new(Vec2::new(it.length, it.width).length() / 2.0, it.height)
        });
        let middle =
            locate(world, vehicle.unwrap_or(friend)).map(|(at, _)| at + Vec3::Y * MIDDLE_M);
        (vehicle.is_none() || vehicle != own_vehicle)
            && middle.is_some_and(|at| is_in_cone(line, at, room))
    };
    upright_people(world).filter(is_friend).any(is_in_danger)
}

fn is_in_cone(line: &Line, middle: Vec3, room: Vec2) -> bool {
    let along = (middle - line.from).dot(line.direction).clamp(0.0, line.reach);
    let (miss, cone) =
        (middle - (line.from + line.direction * along), line.spread * (along + room.x));
    along > 0.0 && miss.xz().length() < room.x + cone && miss.y.abs() < room.y + cone
}
