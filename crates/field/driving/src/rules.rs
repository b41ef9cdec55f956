//! The figures that drivers go by.

use bevy_ecs::prelude::*;
use dragnet_core::Checker;
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DrivingRules {
    pub cruise_speed: f32,
    pub acceleration: f32,
    pub deceleration: f32,
    pub cornering: f32,
    pub headway: f32,
    pub standing_gap: f32,
    pub straggler_gap: f32,
    pub steepest_slope: f32,
}

impl DrivingRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("cruise_speed", self.cruise_speed, 1.0..=30.0);
        checker.range("acceleration", self.acceleration, 0.3..=4.0);
        checker.range("deceleration", self.deceleration, 0.3..=4.0);
        checker.range("cornering", self.cornering, 0.5..=5.0);
        checker.range("headway", self.headway, 0.8..=5.0);
        checker.range("standing_gap", self.standing_gap, 1.0..=8.0);
        checker.range("straggler_gap", self.straggler_gap, 40.0..=1000.0);
        checker.range("steepest_slope", self.steepest_slope, 0.1..=2.0);
    }
}
