//! What the engine, the brakes and the air do to a vehicle.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{BRAKING_TEST_SPEED, ChassisSpec, GRAVITY};

const EFFICIENCY: f32 = 0.85;
/// The pull in the lowest gear, as a share of the vehicle's weight.
const LOW_GEAR_PULL: f32 = 0.5;
const REVERSE_TOP_SPEED: f32 = 3.0;
/// The governor closes over this much speed, either side of the top speed.
const GOVERNOR_BAND: f32 = 0.15;
const AIR_DENSITY: f32 = 1.2;
/// Wrecked running gear drags like this much brake.
const WRECKED_BRAKE: f32 = 0.7;

/// All that a driver can do.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    /// From −1, full reverse, to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From −1, full left lock, to 1.
    pub steer: f32,
}

impl Controls {
    pub const PARKED: Self = Self { throttle: 0.0, brake: 1.0, steer: 0.0 };
}

/// How damaged a vehicle is.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[component(immutable)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Condition {
    /// It can drive.
    Sound,
    /// It cannot drive, but those inside are unharmed.
    Immobilised,
    /// It is a wreck.
    Destroyed,
}

impl Condition {
    /// What is left of the driver's controls.
    pub(crate) fn allow(self, controls: Controls) -> Controls {
        match self {
            Self::Sound => controls,
            _ => Controls { throttle: 0.0, brake: controls.brake.max(WRECKED_BRAKE), ..controls },
        }
    }
}

impl ChassisSpec {
    /// The pull at full throttle, at a speed in the direction of that pull.
    pub fn full_pull(&self, speed: f32, reverse: bool) -> f32 {
        let top = if reverse { REVERSE_TOP_SPEED } else { self.top_speed };
        let governor = ((top - speed) / (2.0 * GOVERNOR_BAND) + 0.5).clamp(0.0, 1.0);
        let by_power = self.power_kw * 1000.0 * EFFICIENCY / speed.max(0.01);
        by_power.min(LOW_GEAR_PULL * self.mass * GRAVITY) * governor
    }

    /// The force of full brakes, which with rolling resistance stops it in its braking distance.
    pub fn full_brake(&self) -> f32 {
        let deceleration = BRAKING_TEST_SPEED * BRAKING_TEST_SPEED / (2.0 * self.braking_distance);
        self.mass * (deceleration - self.rolling_resistance * GRAVITY)
    }

    pub fn air_drag(&self, speed: f32) -> f32 {
        0.5 * AIR_DENSITY * self.drag_area * speed * speed
    }
}
