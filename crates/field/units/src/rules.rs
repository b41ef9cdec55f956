//! The settings of units.

use bevy_ecs::prelude::*;
use dragnet_core::{Checker, Seconds};
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnitRules {
    pub arrival_radius: f32,
    pub stall_time: Seconds,
    pub idle_radius: f32,
    pub idle_road_radius: f32,
    pub idle_pause: Seconds,
    pub return_time: Seconds,
    pub borrow_convoys: bool,
    pub haste: f32,
}

impl UnitRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("arrival_radius", self.arrival_radius, 40.0..=500.0);
        checker.range("stall_time", self.stall_time.0, 30.0..=3600.0);
        checker.range("idle_radius", self.idle_radius, 0.0..=2000.0);
        checker.range("idle_road_radius", self.idle_road_radius, 0.0..=5000.0);
        checker.range("idle_pause", self.idle_pause.0, 5.0..=86_400.0);
        checker.range("return_time", self.return_time.0, 30.0..=86_400.0);
        checker.range("haste", self.haste, 1.0..=3.0);
    }
}
