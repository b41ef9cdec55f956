//! Turns each manned gun: onto its gunner's target, towards what his crew is watching, or in a sweep.

use std::f32::consts::{PI, TAU};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, Sense, TICK_S, Ticks};
use dragnet_forces::{
    Forces, ManningGun, Members, Roster, SeatedIn, Turret, aim_error, is_active, kind_of, locate,
    profile_of,
};
use dragnet_perception::{GLANCE, Glancing, Lookout, is_anyones_turn};
use dragnet_physics::Motion;
use glam::{Vec2, Vec3Swizzles};

use crate::engaging::{Aim, Engaging, weapon_holder};

/// A gun may fire when it points this near its aim.
const ON_TARGET_RAD: f32 = 0.03;
/// The seconds of a whole sweep, there and back.
const SWEEP_S: u64 = 16;

pub(super) fn plugin(app: &mut App) {
    let is_due = is_anyones_turn.or_else(any_with_component::<Engaging>);
    app.add_systems(
        Sense,
        (aim_turrets.run_if(is_due), turn_turrets).chain().in_set(FieldSystems::Aim),
    );
}

pub(crate) fn bears_on(roster: &Roster, vehicle: Entity, direction: Vec2) -> bool {
    aim_error(roster, vehicle, direction).is_some_and(|error| error <= ON_TARGET_RAD)
}

/// A gunner who has a target aims at every tick. Any other does at his crew's glance, for the time until the next.
pub(crate) fn aim_turrets(
    shooters: Query<(Entity, &Engaging), With<SeatedIn>>,
    crews: Query<(&Lookout, &Members)>,
    (roster, glancing, clock): (Roster, Res<Glancing>, Res<Clock>),
    mut commands: Commands,
) {
    let idle = crews.iter_many(&glancing.0).flat_map(|(lookout, members)| {
        let is_idle =
            |it: &Entity| roster.read::<ManningGun>(*it).is_some() && !shooters.contains(*it);
        members
            .iter()
            .filter(is_idle)
            .map(|it| (it, towards(&roster, it, lookout.watched()), GLANCE))
    });
    let engaged = shooters.iter().map(|(gunner, engaging)| {
        let direction = match engaging.aim {
            Aim::Along(direction) => direction.xz().try_normalize(),
            Aim::At(id) => {
                let target = roster.find(id).and_then(|target| locate(&roster, target));
                towards(&roster, gunner, target.map(|(at, _)| at.xz()))
            }
        };
        (gunner, direction, Ticks(1))
    });
    for (gunner, direction, span) in idle.chain(engaged) {
        if let Some((vehicle, turret)) = aim(&roster, (gunner, direction), (clock.now(), span)) {
            commands.entity(vehicle).insert(turret);
        }
    }
}

fn turn_turrets(mut turrets: Query<&mut Turret>) {
    for mut turret in turrets.iter_mut().filter(|turret| turret.ticks_left > 0) {
        turret.angle = short_way(turret.angle + turret.pace);
        turret.ticks_left -= 1;
    }
}

/// The same direction, within half a turn of straight ahead.
fn short_way(radians: f32) -> f32 {
    match radians.abs() > PI {
        true => radians - TAU.copysign(radians),
        false => radians,
    }
}

/// With no direction, he sweeps.
fn aim(
    forces: &impl Forces,
    (gunner, direction): (Entity, Option<Vec2>),
    (now, span): (Ticks, Ticks),
) -> Option<(Entity, Turret)> {
    let vehicle = forces.read::<SeatedIn>(gunner).filter(|_| is_active(forces, gunner))?.0;
    weapon_holder(forces, gunner)?;
    let angle = forces.read(vehicle).map_or(0.0, |it: &Turret| it.angle);
    let wanted = match direction {
        Some(direction) => forces.read::<Motion>(vehicle)?.heading().angle_to(direction),
        None => {
            let phase = ((now + span).seconds() / SWEEP_S as f64).fract() as f32;
            profile_of(forces, gunner)?.sweep.to_radians() * (2.0 * (phase - 0.5).abs() - 0.5)
        }
    };
    let mount = kind_of(forces, vehicle)?.mount.as_ref()?;
    let (most, limit) = (mount.slew.to_radians() * TICK_S, mount.arc.to_radians() / 2.0);
    // A gun that turns right round takes the short way. Any other stays within its stops.
    let turn = match mount.arc >= 360.0 {
        true => short_way(wanted - angle),
        false => wanted.clamp(-limit, limit) - angle,
    };
    let pace = (turn / span.0 as f32).clamp(-most, most);
    Some((vehicle, Turret { angle, pace, ticks_left: span.0 }))
}

fn towards(roster: &Roster, gunner: Entity, at: Option<Vec2>) -> Option<Vec2> {
    (at? - locate(roster, gunner)?.0.xz()).try_normalize()
}
