//! The settings of dogs, lights and the search helicopter.

use bevy_ecs::prelude::*;
use dragnet_core::{Checker, Seconds};
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DogRules {
    pub trail_time: Seconds,
    pub paved_trail_time: Seconds,
    pub scent_range: f32,
}

impl DogRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("trail_time", self.trail_time.0, 0.0..=7200.0);
        checker.range("paved_trail_time", self.paved_trail_time.0, 0.0..=7200.0);
        checker.range("scent_range", self.scent_range, 0.0..=500.0);
    }
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LightRules {
    pub flares: u32,
    pub flare_time: Seconds,
    pub flare_radius: f32,
    pub searchlight_range: f32,
}

impl LightRules {
    pub const MOST_FLARES: u32 = 100;

    pub fn check(&self, checker: &mut Checker) {
        checker.range("flares", self.flares, 0..=Self::MOST_FLARES);
        checker.range("flare_time", self.flare_time.0, 1.0..=300.0);
        checker.range("flare_radius", self.flare_radius, 10.0..=500.0);
        checker.range("searchlight_range", self.searchlight_range, 0.0..=500.0);
    }
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlightRules {
    pub speed: f32,
    pub fuel_time: Seconds,
    pub refuel_time: Seconds,
    pub light_radius: f32,
}

impl FlightRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("speed", self.speed, 5.0..=60.0);
        checker.range("fuel_time", self.fuel_time.0, 120.0..=86_400.0);
        checker.range("refuel_time", self.refuel_time.0, 1.0..=86_400.0);
        checker.range("light_radius", self.light_radius, 0.0..=300.0);
    }
}
