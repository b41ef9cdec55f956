//! Nobody fires where a round could find a friend, before the target or behind it.

use bevy_ecs::prelude::*;
use dragnet_core::StableId;
use dragnet_forces::{Forces, Person, Roster, SeatedIn, locate};
use dragnet_physics::Chassis;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::line::{Line, are_friends, upright_near};

/// The room that a person is given on each side of his middle: across, and up and down.
const PERSON_M: Vec2 = Vec2::new(0.6, 1.2);
const MIDDLE_M: f32 = 0.9;
const SIDESTEP_M: f32 = 4.0;
const GOLDEN_ANGLE: f32 = 2.4;

/// A friend who could be hit, and where he is.
pub(crate) fn friend_in_danger(
    roster: &Roster,
    shooter: Entity,
    line: &Line,
) -> Option<(Entity, Vec3)> {
    let own_vehicle = roster.read::<SeatedIn>(shooter).map(|seated| seated.0);
    // Or a dog that is left in a stolen jeep would shield the thief.
    let is_riding_dog = |it: Entity| !roster.has::<Person>(it) && roster.has::<SeatedIn>(it);
    let is_friend = |&other: &Entity| {
        other != shooter && are_friends(roster, other, shooter) && !is_riding_dog(other)
    };
    upright_near(roster, line).into_iter().filter(is_friend).find_map(|friend| {
        let vehicle = roster.read::<SeatedIn>(friend).map(|seated| seated.0);
        let hull = vehicle.and_then(|vehicle| roster.read::<Chassis>(vehicle)).map(|it| &it.spec);
        let room = hull.map_or(PERSON_M, |it| {
            Vec2::new(Vec2::new(it.length, it.width).length() / 2.0, it.height)
        });
        let middle = locate(roster, vehicle.unwrap_or(friend))?.0 + Vec3::Y * MIDDLE_M;
        ((vehicle.is_none() || vehicle != own_vehicle) && is_in_cone(line, middle, room))
            .then_some((friend, middle))
    })
}

/// A friend who stands this close is behind the muzzle, however the weapon points.
pub(crate) fn is_shoulder_to_shoulder(
    roster: &Roster,
    shooter: Entity,
    other: Entity,
    line: &Line,
) -> bool {
    are_friends(roster, other, shooter)
        && locate(roster, other).is_some_and(|it| it.0.xz().distance(line.from.xz()) < PERSON_M.x)
}

/// Someone who stands still holds his fire for a friend. Whoever leads him may move him. Each observer
/// takes only its own people, so their order does not matter.
#[derive(Event, Clone, Copy)]
pub struct FireMasked {
    pub shooter: Entity,
    /// A few steps aside.
    pub clear_at: Vec2,
}

/// Where he could go to get a friend out of his line.
pub(crate) fn sidestep(shooter: StableId, line: &Line, friend: Vec3) -> Vec2 {
    let (from, across) = (line.from.xz(), line.direction.xz().normalize_or_zero().perp());
    let away = match (friend.xz() - from).dot(across) {
        // Two on the same spot must not both go the same way.
        0.0 => Vec2::from_angle((shooter.0 % 64) as f32 * GOLDEN_ANGLE),
        side => -across * side.signum(),
    };
    from + away * SIDESTEP_M
}

fn is_in_cone(line: &Line, middle: Vec3, room: Vec2) -> bool {
    let along = (middle - line.from).dot(line.direction).clamp(0.0, line.reach);
    let (miss, cone) =
        (middle - (line.from + line.direction * along), line.spread * (along + room.x));
    along > 0.0 && miss.xz().length() < room.x + cone && miss.y.abs() < room.y + cone
}

#[cfg(test)]
mod tests {
    use super::*;

    const EAST: Line =
        Line { from: Vec3::ZERO, direction: Vec3::X, spread: 0.01, reach: 300.0, vehicle: None };

    #[test]
    fn a_friend_is_in_danger_in_a_cone_that_widens_and_ends() {
        let is_in_danger = |x, z| is_in_cone(&EAST, Vec3::new(x, 0.0, z), PERSON_M);
        assert!(is_in_danger(200.0, 2.0) && !is_in_danger(20.0, 2.0));
        assert!(!is_in_danger(-5.0, 0.0) && !is_in_danger(310.0, 0.0));
    }

    #[test]
    fn a_masked_man_steps_away_from_his_friend() {
        assert_eq!(sidestep(StableId(1), &EAST, Vec3::new(10.0, 0.0, 0.3)), Vec2::new(0.0, -4.0));
        let [one, other] = [1, 2].map(|id| sidestep(StableId(id), &EAST, Vec3::ZERO));
        assert!(one.distance(other) > 4.0);
    }
}
