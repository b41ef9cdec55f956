//! Time, counted in whole ticks.

use std::ops::{Add, Sub};

use bevy_app::App;
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{RegisterState, Sense, TickSystems};

/// The fixed rate of the simulation.
pub const TICKS_PER_SECOND: u64 = 60;
pub const TICK_S: f32 = 1.0 / TICKS_PER_SECOND as f32;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("clock", Clock::default());
    app.add_systems(Sense, advance_clock.in_set(TickSystems::Clock));
}

/// A moment or a span of simulated time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticks(pub u64);

impl Ticks {
    pub fn seconds(self) -> f64 {
        self.0 as f64 / TICKS_PER_SECOND as f64
    }
}

impl Add for Ticks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Ticks {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

/// A span as people write it in files.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seconds(pub f64);

impl Seconds {
    /// The nearest whole number of ticks.
    pub fn ticks(self) -> Ticks {
        Ticks((self.0 * TICKS_PER_SECOND as f64).round() as u64)
    }
}

impl From<Seconds> for f64 {
    fn from(seconds: Seconds) -> Self {
        seconds.0
    }
}

/// The tick being run; between runs, the last one.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Clock(Ticks);

impl Clock {
    pub fn now(&self) -> Ticks {
        self.0
    }
}

fn advance_clock(mut clock: ResMut<Clock>) {
    clock.0 = clock.0 + Ticks(1);
}
