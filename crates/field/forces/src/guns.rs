//! Mounted guns: who mans each, and where it points.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, SimWorld};
use dragnet_physics::Motion;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Forces, Occupants, has_gun};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<ManningGun>("manning_gun").register_state::<Turret>("turret");
}

/// On a crew member who has been given his seat's gun.
#[derive(Component, Serialize, Deserialize)]
pub struct ManningGun;

/// On a vehicle: how its gun is turned, and how it is turning.
#[derive(Component, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Turret {
    /// The radians to the right.
    pub angle: f32,
    /// What is added to it at each of so many ticks.
    pub pace: f32,
    pub ticks_left: u64,
}

/// The angle from a vehicle's gun to a direction.
pub fn aim_error(forces: &impl Forces, vehicle: Entity, direction: Vec2) -> Option<f32> {
    let turned = forces.read(vehicle).map_or(0.0, |it: &Turret| it.angle);
    let gun = Vec2::from_angle(turned).rotate(forces.read::<Motion>(vehicle)?.heading());
    Some(gun.angle_to(direction.try_normalize()?).abs())
}

/// Gives everyone in a vehicle whose seat has a gun that gun.
pub fn man_guns(world: &mut World, vehicle: Entity) {
    let gunners = world.related::<Occupants>(vehicle).filter(|&person| has_gun(world, person));
    for gunner in gunners.collect::<Vec<_>>() {
        world.entity_mut(gunner).insert(ManningGun);
    }
}
