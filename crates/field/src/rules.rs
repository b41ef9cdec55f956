//! The figures that people in the field go by.

use bevy_ecs::prelude::*;
use dragnet_core::{Checker, Seconds};
use dragnet_map::Woods;
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FieldRules {
    pub patrol_speed: f32,
    pub escapee_speed: f32,
    pub run_speed: f32,
    pub boarding_reach: f32,
    pub search_time: Seconds,
    pub status_interval: Seconds,
    pub sighting_interval: Seconds,
}

impl FieldRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("patrol_speed", self.patrol_speed, 0.1..=10.0);
        checker.range("escapee_speed", self.escapee_speed, 0.1..=10.0);
        checker.range("run_speed", self.run_speed, 0.1..=10.0);
        checker.range("boarding_reach", self.boarding_reach, 1.0..=100.0);
        checker.range("search_time", self.search_time.0, 0.0..=3600.0);
        checker.range("status_interval", self.status_interval.0, 1.0..=86_400.0);
        checker.range("sighting_interval", self.sighting_interval.0, 0.25..=3600.0);
    }
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SightRules {
    pub range: f32,
    pub vehicle_range: f32,
    pub field_of_view: f32,
    pub gunner_field_of_view: f32,
    pub close_range: f32,
    pub notice_time: Seconds,
    pub notice_time_per_100_m: Seconds,
    pub forget_time: Seconds,
    pub wood_depth: f32,
    pub wood_height: f32,
}

impl SightRules {
    pub fn woods(&self) -> Woods {
        Woods { height: self.wood_height, depth: self.wood_depth }
    }

    pub fn check(&self, checker: &mut Checker) {
        checker.range("range", self.range, 0.0..=3000.0);
        checker.range("vehicle_range", self.vehicle_range, 0.0..=3000.0);
        checker.range("field_of_view", self.field_of_view, 0.0..=360.0);
        checker.range("gunner_field_of_view", self.gunner_field_of_view, 0.0..=360.0);
        checker.range("close_range", self.close_range, 0.0..=100.0);
        checker.range("notice_time", self.notice_time.0, 0.0..=600.0);
        checker.range("notice_time_per_100_m", self.notice_time_per_100_m.0, 0.0..=600.0);
        checker.range("forget_time", self.forget_time.0, 0.25..=3600.0);
        checker.range("wood_depth", self.wood_depth, 0.0..=3000.0);
        checker.range("wood_height", self.wood_height, 0.0..=50.0);
    }
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InfantryRules {
    pub speed: f32,
    pub flank_angle: f32,
    pub rest_time: Seconds,
}

impl InfantryRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("speed", self.speed, 0.1..=10.0);
        checker.range("flank_angle", self.flank_angle, 15.0..=150.0);
        checker.range("rest_time", self.rest_time.0, 0.0..=86_400.0);
    }
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoundRules {
    pub time_limit: Seconds,
    pub objective_radius: f32,
    pub call_time: Seconds,
    pub helicopter_time: Seconds,
    pub boarding_time: Seconds,
    pub capture_reach: f32,
    pub bot_speed: f32,
}

impl RoundRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("time_limit", self.time_limit.0, 1.0..=2_592_000.0);
        checker.range("objective_radius", self.objective_radius, 10.0..=500.0);
        checker.range("call_time", self.call_time.0, 0.0..=3600.0);
        checker.range("helicopter_time", self.helicopter_time.0, 0.0..=86_400.0);
        checker.range("boarding_time", self.boarding_time.0, 0.0..=3600.0);
        checker.range("capture_reach", self.capture_reach, 0.0..=50.0);
        checker.range("bot_speed", self.bot_speed, 0.1..=10.0);
    }
}
