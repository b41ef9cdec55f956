//! Nobody fires where a round could find a friend, before the target or behind it.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_forces::{InfantryRules, SeatedIn, is_escapee, locate};
use dragnet_movement::{Walking, walk_to};
use dragnet_physics::Chassis;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::shot::{Line, upright_near};

/// The room that a person is given on each side of his middle: across, and up and down.
const PERSON_M: Vec2 = Vec2::new(0.6, 1.2);
const MIDDLE_M: f32 = 0.9;
const SIDESTEP_M: f32 = 4.0;
const GOLDEN_ANGLE: f32 = 2.4;

pub(crate) fn are_friends(world: &World, one: Entity, other: Entity) -> bool {
    is_escapee(world, one) == is_escapee(world, other)
}

/// A friend who could be hit, and where he is.
pub(crate) fn friend_in_danger(
    world: &World,
    shooter: Entity,
    line: &Line,
) -> Option<(Entity, Vec3)> {
    let own_vehicle = world.get::<SeatedIn>(shooter).map(|seated| seated.0);
    let is_friend = |other: &Entity| *other != shooter && are_friends(world, *other, shooter);
    upright_near(world, line).into_iter().filter(is_friend).find_map(|friend| {
        let vehicle = world.get::<SeatedIn>(friend).map(|seated| seated.0);
        let hull = vehicle.and_then(|vehicle| world.get::<Chassis>(vehicle)).map(|it| &it.spec);
        let room = hull.map_or(PERSON_M, |it| {
            Vec2::new(Vec2::new(it.length, it.width).length() / 2.0, it.height)
        });
        let middle = locate(world, vehicle.unwrap_or(friend))?.0 + Vec3::Y * MIDDLE_M;
        ((vehicle.is_none() || vehicle != own_vehicle) && is_in_cone(line, middle, room))
            .then_some((friend, middle))
    })
}

/// A friend who stands this close is behind the muzzle, however the weapon points.
pub(crate) fn is_shoulder_to_shoulder(
    world: &World,
    shooter: Entity,
    other: Entity,
    line: &Line,
) -> bool {
    are_friends(world, other, shooter)
        && locate(world, other).is_some_and(|it| it.0.xz().distance(line.from.xz()) < PERSON_M.x)
}

/// Someone who stands still holds his fire for a friend. Whoever leads him may move him.
#[derive(bevy_ecs::event::Event, Clone, Copy)]
pub struct FireMasked {
    pub shooter: Entity,
    /// A few steps aside.
    pub clear_at: Vec2,
}

impl FireMasked {
    pub fn step_aside(self, commands: &mut Commands) {
        commands.queue(move |world: &mut World| {
            walk_to(world, self.shooter, self.clear_at, world.resource::<InfantryRules>().speed);
        });
    }
}

pub(crate) fn report_masked(world: &mut World, shooter: Entity, line: &Line, friend: Vec3) {
    if world.get::<Walking>(shooter).is_some() {
        return;
    }
    let (from, across) = (line.from.xz(), line.direction.xz().normalize_or_zero().perp());
    let away = match (friend.xz() - from).dot(across) {
        // Two on the same spot must not both go the same way.
        0.0 => {
            Vec2::from_angle(world.id_of(shooter).map_or(0, |id| id.0 % 64) as f32 * GOLDEN_ANGLE)
        }
        side => -across * side.signum(),
    };
    world.trigger(FireMasked { shooter, clear_at: from + away * SIDESTEP_M });
    world.flush();
}

fn is_in_cone(line: &Line, middle: Vec3, room: Vec2) -> bool {
    let along = (middle - line.from).dot(line.direction).clamp(0.0, line.reach);
    let (miss, cone) =
        (middle - (line.from + line.direction * along), line.spread * (along + room.x));
    along > 0.0 && miss.xz().length() < room.x + cone && miss.y.abs() < room.y + cone
}
