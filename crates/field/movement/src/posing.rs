//! A person whom a host's own controller moves.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, SimWorld, Ticks};
use dragnet_forces::OnFoot;
use dragnet_physics::{Controls, Odometer};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::{Steering, halt};

/// With no newer pose for this long, he has stopped.
const LASTING: Ticks = Ticks(15);
/// Anything faster is a teleport, which nobody hears.
const TOP_SPEED: f32 = 15.0;
/// The share of a change of speed that shows in each tick. A host's frames do not fall on ticks,
/// so his poses come unevenly.
const SMOOTHING: f32 = 0.3;
const STILL_SPEED: f32 = 0.05;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Posed>("posed");
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Posed {
    time: Ticks,
    speed: f32,
}

impl Posed {
    /// `None` once the poses have stopped coming.
    pub fn speed(&self, now: Ticks) -> Option<f32> {
        (now - self.time <= LASTING).then_some(self.speed)
    }
}

/// Ends any walk of his own. He keeps hold of his trigger.
pub fn pose(world: &mut World, person: Entity, to: OnFoot) {
    let (Some(&from), now) = (world.get::<OnFoot>(person), world.now()) else { return };
    let smoothed = |last: &Posed| {
        let ticks = (now - last.time).max(Ticks(1));
        let speed = from.at.xz().distance(to.at.xz()) / ticks.seconds() as f32;
        let (before, share) = (last.speed(now)?, (SMOOTHING * ticks.0 as f32).min(1.0));
        (speed <= TOP_SPEED).then_some(before + (speed - before) * share)
    };
    let speed = world.get(person).and_then(smoothed).filter(|&it| it >= STILL_SPEED).unwrap_or(0.0);
    let fire = world.get::<Steering>(person).and_then(|steering| steering.fire);
    let steering =
        Steering { walk: Vec2::ZERO, facing: None, controls: Controls::PARKED, fire, speed };
    let travelled =
        world.get::<Odometer>(person).map_or(0.0, |it| it.0) + f64::from(from.at.distance(to.at));
    halt(world, person);
    world.entity_mut(person).insert((
        to,
        Odometer(travelled),
        steering,
        Posed { time: now, speed },
    ));
}
