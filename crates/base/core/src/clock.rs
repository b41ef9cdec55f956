//! Time, counted in whole ticks.

use std::ops::{Add, Sub};

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

/// The fixed rate of the simulation.
pub const TICKS_PER_SECOND: u64 = 60;
pub const TICK_S: f32 = 1.0 / TICKS_PER_SECOND as f32;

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

pub(crate) fn advance_clock(mut clock: ResMut<Clock>) {
    clock.0 = clock.0 + Ticks(1);
}

/// A run condition, for work that is done once in so many ticks.
pub fn every(ticks: u64) -> impl Fn(Res<Clock>) -> bool + Clone {
    move |clock| clock.now().0.is_multiple_of(ticks)
}
