//! Turns each manned gun: onto its gunner's target, towards what his crew is watching, or in a sweep.

use std::f32::consts::{PI, TAU};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_convoy::ManningGun;
use dragnet_core::{RegisterState, Sense, SimWorld, TICK_S, Ticks};
use dragnet_forces::{MemberOf, Members, SeatedIn, is_active, kind_of, locate, profile_of};
use dragnet_physics::Motion;
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::FieldSystems;
use crate::cadence::{GLANCE, glancing};
use crate::fire::{Aim, Engaging, holder_for};
use crate::lookout::Lookout;

/// A gun may fire when it points this near its aim.
const ON_TARGET_RAD: f32 = 0.03;
/// The seconds of a whole sweep, there and back.
const SWEEP_S: u64 = 16;
/// A gunner attends most to what is within this of where his gun points.
const ATTENDED_RAD: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Turret>("turret")
        .add_systems(Sense, (aim_turrets, turn_turrets).chain().in_set(FieldSystems::Aim));
}

/// On a vehicle: how its gun is turned, and how it is turning.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Turret {
    angle: f32,
    /// What is added to it at each of so many ticks.
    pace: f32,
    ticks_left: u64,
}

impl Turret {
    /// The radians to the right.
    pub fn angle(&self) -> f32 {
        self.angle
    }
}

/// The angle from a vehicle's gun to a direction.
fn error(world: &World, vehicle: Entity, direction: Vec2) -> Option<f32> {
    let turned = world.get(vehicle).map_or(0.0, Turret::angle);
    let gun = Vec2::from_angle(turned).rotate(world.get::<Motion>(vehicle)?.heading());
    Some(gun.angle_to(direction.try_normalize()?).abs())
}

pub(crate) fn bears_on(world: &World, vehicle: Entity, direction: Vec2) -> bool {
    error(world, vehicle, direction).is_some_and(|error| error <= ON_TARGET_RAD)
}

/// How many times as fast as usual a person notices what lies in a direction.
pub(crate) fn alertness(world: &World, person: Entity, direction: Vec2) -> f32 {
    let attended = || {
        let vehicle = world.get::<ManningGun>(person).and(world.get::<SeatedIn>(person))?.0;
        error(world, vehicle, direction).filter(|&error| error <= ATTENDED_RAD)?;
        Some(profile_of(world, person)?.alertness)
    };
    attended().unwrap_or(1.0)
}

/// A gunner who has a target aims at every tick. Any other does at his crew's glance, for the time until the next.
fn aim_turrets(
    world: &mut World,
    shooters: &mut QueryState<Entity, (With<SeatedIn>, With<Engaging>)>,
) {
    let crews = glancing(world).into_iter().flat_map(|group| world.related::<Members>(group));
    let idle = crews
        .filter(|&it| world.get::<ManningGun>(it).is_some() && world.get::<Engaging>(it).is_none());
    let gunners =
        idle.map(|gunner| (gunner, GLANCE)).chain(shooters.iter(world).map(|it| (it, Ticks(1))));
    let aimed: Vec<_> = gunners.filter_map(|(gunner, span)| aim(world, gunner, span)).collect();
    for (vehicle, turret) in aimed {
        world.entity_mut(vehicle).insert(turret);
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

fn aim(world: &World, gunner: Entity, span: Ticks) -> Option<(Entity, Turret)> {
    let vehicle = world.get::<SeatedIn>(gunner).filter(|_| is_active(world, gunner))?.0;
    holder_for(world, gunner)?;
    let angle = world.get(vehicle).map_or(0.0, Turret::angle);
    let wanted = match wanted_direction(world, gunner) {
        Some(direction) => world.get::<Motion>(vehicle)?.heading().angle_to(direction),
        None => {
            let phase = ((world.now() + span).seconds() / SWEEP_S as f64).fract() as f32;
            profile_of(world, gunner)?.sweep.to_radians() * (2.0 * (phase - 0.5).abs() - 0.5)
        }
    };
    let mount = kind_of(world, vehicle)?.mount.as_ref()?;
    let (most, limit) = (mount.slew.to_radians() * TICK_S, mount.arc.to_radians() / 2.0);
    // A gun that turns right round takes the short way. Any other stays within its stops.
    let turn = match mount.arc >= 360.0 {
        true => short_way(wanted - angle),
        false => wanted.clamp(-limit, limit) - angle,
    };
    let pace = (turn / span.0 as f32).clamp(-most, most);
    Some((vehicle, Turret { angle, pace, ticks_left: span.0 }))
}

fn wanted_direction(world: &World, gunner: Entity) -> Option<Vec2> {
    let at = match world.get::<Engaging>(gunner).map(|engaging| engaging.aim) {
        Some(Aim::Along(direction)) => return direction.xz().try_normalize(),
        Some(Aim::At(id)) => locate(world, world.entity_of(id)?)?.0.xz(),
        None => world.get::<Lookout>(world.get::<MemberOf>(gunner)?.0)?.watched()?,
    };
    (at - locate(world, gunner)?.0.xz()).try_normalize()
}
