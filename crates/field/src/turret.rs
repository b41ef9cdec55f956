//! Turns each manned gun towards whoever its own crew is watching.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_convoy::ManningGun;
use dragnet_core::{RegisterState, Sense, TICK_S};
use dragnet_forces::{Life, MemberOf, SeatedIn};
use dragnet_physics::Motion;
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::FieldSystems;
use crate::lookout::Lookout;

const SLEW_RAD_PER_S: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Turret>("turret")
        .add_systems(Sense, slew_turrets.in_set(FieldSystems::Aim));
}

/// On a vehicle: the radians that its gun is turned to the right.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Turret(pub f32);

fn slew_turrets(
    gunners: Query<(&Life, &MemberOf, &SeatedIn), With<ManningGun>>,
    lookouts: Query<&Lookout>,
    vehicles: Query<(&Motion, Option<&Turret>)>,
    mut commands: Commands,
) {
    for (_, member, seated) in gunners.iter().filter(|gunner| *gunner.0 == Life::Active) {
        let Ok((motion, turret)) = vehicles.get(seated.0) else { continue };
        let target = lookouts.get(member.0).ok().and_then(Lookout::watched);
        let (now, heading) = (turret.map_or(0.0, |turret| turret.0), motion.heading());
        let wanted =
            target.and_then(|at| (at - motion.position.xz()).try_normalize()).unwrap_or(heading);
        let turn = Vec2::from_angle(now).rotate(heading).angle_to(wanted);
        if turn.abs() > SLEW_RAD_PER_S * TICK_S {
            let turned = Vec2::from_angle(now + (SLEW_RAD_PER_S * TICK_S).copysign(turn));
            commands.entity(seated.0).insert(Turret(turned.to_angle()));
        }
    }
}
