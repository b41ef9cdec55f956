//! Turns each manned gun: onto its gunner's target, towards what his crew is watching, or in a sweep.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_convoy::ManningGun;
use dragnet_core::{RegisterState, Sense, SimWorld, TICK_S};
use dragnet_forces::{MemberOf, SeatedIn, is_active, kind_of, locate, profile_of};
use dragnet_physics::Motion;
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::FieldSystems;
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
        .add_systems(Sense, slew_turrets.in_set(FieldSystems::Aim));
}

/// On a vehicle: the radians that its gun is turned to the right.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Turret(pub f32);

/// The angle from a vehicle's gun to a direction.
fn error(world: &World, vehicle: Entity, direction: Vec2) -> Option<f32> {
    let turned = world.get::<Turret>(vehicle).map_or(0.0, |turret| turret.0);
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

type Gunners = (With<SeatedIn>, Or<(With<ManningGun>, With<Engaging>)>);

fn slew_turrets(world: &mut World, gunners: &mut QueryState<Entity, Gunners>) {
    let turns: Vec<_> = gunners.iter(world).filter_map(|gunner| slew(world, gunner)).collect();
    for (vehicle, turret) in turns {
        world.entity_mut(vehicle).insert(turret);
    }
}

/// `None` for a gun that stays as it is.
fn slew(world: &World, gunner: Entity) -> Option<(Entity, Turret)> {
    let vehicle = world.get::<SeatedIn>(gunner).filter(|_| is_active(world, gunner))?.0;
    let now = world.get::<Turret>(vehicle).map_or(0.0, |turret| turret.0);
    let wanted = match wanted_direction(world, gunner) {
        Some(direction) => world.get::<Motion>(vehicle)?.heading().angle_to(direction),
        None => {
            let phase = (world.now().seconds() / SWEEP_S as f64).fract() as f32;
            profile_of(world, gunner)?.sweep.to_radians() * (2.0 * (phase - 0.5).abs() - 0.5)
        }
    };
    holder_for(world, gunner).filter(|_| wanted != now)?;
    let mount = kind_of(world, vehicle)?.mount.as_ref()?;
    let (step, limit) = (mount.slew.to_radians() * TICK_S, mount.arc.to_radians() / 2.0);
    // A gun that turns right round takes the short way. Any other stays within its stops.
    let turn = match mount.arc >= 360.0 {
        true => Vec2::from_angle(wanted - now).to_angle(),
        false => wanted.clamp(-limit, limit) - now,
    };
    let turned = if turn.abs() <= step {
        wanted.clamp(-limit, limit)
    } else {
        Vec2::from_angle(now + step.copysign(turn)).to_angle()
    };
    Some((vehicle, Turret(turned)))
}

fn wanted_direction(world: &World, gunner: Entity) -> Option<Vec2> {
    let at = match world.get::<Engaging>(gunner).map(|engaging| engaging.aim) {
        Some(Aim::Along(direction)) => return direction.xz().try_normalize(),
        Some(Aim::At(id)) => locate(world, world.entity_of(id)?)?.0.xz(),
        None => world.get::<Lookout>(world.get::<MemberOf>(gunner)?.0)?.watched()?,
    };
    (at - locate(world, gunner)?.0.xz()).try_normalize()
}
