//! Where a weapon points when its trigger is pulled, and where the round then goes.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::StableId;
use dragnet_forces::{
    Arms, Forces, OnFoot, Profile, Roster, Surrendered, Weapon, carrier_of, is_armoured,
};
use dragnet_movement::Gaits;
use dragnet_perception::{Eyes, Vision, head_height, top_of};
use dragnet_physics::{Motion, Obstacle};
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::engaging::Aim;
use crate::line::Line;
use crate::turret::bears_on;

/// How far below the top of a target its middle is.
const CHEST_M: f32 = 0.4;
/// A shooter who is on the move scatters his rounds this many times as widely, and one who runs that many.
const UNSTEADY: (f32, f32) = (2.0, 6.0);
const RUNNING_SPEED: f32 = 3.5;
const STEADY_SPEED: f32 = 0.5;
/// A round that misses flies on to this many times its weapon's range.
const CARRY: f32 = 1.25;

#[derive(SystemParam)]
pub(crate) struct Aiming<'w, 's> {
    pub roster: Roster<'w, 's>,
    pub gaits: Gaits<'w, 's>,
    vision: Vision<'w>,
}

/// Whether he aims at an armoured vehicle, or at someone in one.
pub(crate) fn is_at_armour(
    Aiming { roster, vision, .. }: &Aiming,
    (person, holder): (Entity, Entity),
    aim: Aim,
) -> bool {
    let target = || match aim {
        Aim::At(id) => roster.find(id),
        Aim::Along(direction) => {
            let (from, range) =
                (Eyes::of(roster, person)?.at, Arms::heavy(roster, holder)?.weapon.range);
            match vision
                .sight()
                .first_hit(from, direction, range, |it| Some(it) != roster.id(holder))?
            {
                (Obstacle::Vehicle(id), _) => roster.find(id),
                _ => None,
            }
        }
    };
    target().is_some_and(|target| is_armoured(roster, target))
}

/// `None` while his gun does not bear, or the target is behind cover.
pub(crate) fn take_aim(
    scene: &Aiming,
    (person, holder): (Entity, Entity),
    aim: Aim,
    (weapon, profile): (&Weapon, Profile),
) -> Option<Line> {
    let roster = &scene.roster;
    let (from, is_mounted) =
        (Eyes::of(roster, person)?.at, roster.read::<OnFoot>(person).is_none());
    let vehicle = roster.id(holder).filter(|_| is_mounted);
    let direction = match aim {
        Aim::Along(direction) => direction,
        Aim::At(id) => clear_shot(scene, (from, vehicle), roster.find(id)?, weapon)?,
    };
    let speed = roster
        .read::<Motion>(holder)
        .map_or_else(|| scene.gaits.speed_of(person), |it| it.velocity.length());
    let unsteadiness = match speed {
        RUNNING_SPEED.. if !is_mounted => UNSTEADY.1,
        ..=STEADY_SPEED => 1.0,
        _ => UNSTEADY.0,
    };
    let spread = weapon.dispersion / 1000.0 * profile.dispersion * unsteadiness;
    let line = Line { from, direction, spread, reach: weapon.range * CARRY, vehicle };
    let bears = !is_mounted || bears_on(roster, holder, direction.xz());
    bears.then_some(line)
}

/// The direction of a target's chest, or of its head if only that shows.
fn clear_shot(
    Aiming { roster, vision, .. }: &Aiming,
    (from, vehicle): (Vec3, Option<StableId>),
    target: Entity,
    weapon: &Weapon,
) -> Option<Vec3> {
    if roster.read::<Life>(target).is_some_and(|&life| life != Life::Active)
        || roster.has::<Surrendered>(target)
    {
        return None;
    }
    let carrier = carrier_of(roster, target);
    let target = match carrier != target && is_armoured(roster, carrier) {
        true => weapon.piercing.then_some(carrier)?,
        false => target,
    };
    let (crown, its_hull) = (top_of(roster, target)?, roster.id(carrier).map(Obstacle::Vehicle));
    [crown - Vec3::Y * CHEST_M.min(head_height(roster, target) / 2.0), crown].into_iter().find_map(
        |at| {
            let direction = (at - from).try_normalize()?;
            let first = vision
                .sight()
                .first_hit(from, direction, from.distance(at), |it| Some(it) != vehicle);
            first.is_none_or(|(obstacle, _)| Some(obstacle) == its_hull).then_some(direction)
        },
    )
}

/// Turns a line by most of an error, in radians. The draws are from 0 to 1.
pub(crate) fn misjudge(line: Line, error: f32, [how_far, which_way]: [f32; 2]) -> Line {
    let astray = scatter(Line { spread: error, ..line }, 0.6 + 0.4 * how_far, which_way);
    Line { spread: line.spread, ..astray }
}

/// The draws are from 0 to 1. Rounds fall thickest at the aim, and none outside the spread.
pub(crate) fn scatter(line: Line, how_far: f32, which_way: f32) -> Line {
    let stray = Vec2::from_angle(which_way * std::f32::consts::TAU) * line.spread * how_far;
    let (one, other) = line.direction.any_orthonormal_pair();
    Line { direction: (line.direction + one * stray.x + other * stray.y).normalize(), ..line }
}
