//! The settings that people in the field go by.

use bevy_ecs::prelude::*;
use dragnet_core::{Checker, Seconds};
use dragnet_view::Stance;
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FieldRules {
    pub patrol_speed: f32,
    pub escapee_speed: f32,
    pub run_speed: f32,
    pub crouch_speed: f32,
    pub crawl_speed: f32,
    pub throw_range: f32,
    pub boarding_reach: f32,
    pub search_time: Seconds,
    pub status_interval: Seconds,
    pub sighting_interval: Seconds,
}

impl FieldRules {
    /// The most that someone in a stance can make of a pace.
    pub fn limit_pace(&self, stance: Stance, pace: f32) -> f32 {
        match stance {
            Stance::Crouched => pace.min(self.crouch_speed),
            Stance::Prone => pace.min(self.crawl_speed),
            _ => pace,
        }
    }

    pub fn check(&self, checker: &mut Checker) {
        checker.range("patrol_speed", self.patrol_speed, 0.1..=10.0);
        checker.range("escapee_speed", self.escapee_speed, 0.1..=10.0);
        checker.range("run_speed", self.run_speed, 0.1..=10.0);
        checker.range("crouch_speed", self.crouch_speed, 0.1..=10.0);
        checker.range("crawl_speed", self.crawl_speed, 0.1..=10.0);
        checker.range("throw_range", self.throw_range, 1.0..=200.0);
        checker.range("boarding_reach", self.boarding_reach, 1.0..=100.0);
        checker.range("search_time", self.search_time.0, 0.0..=3600.0);
        checker.range("status_interval", self.status_interval.0, 1.0..=86_400.0);
        checker.range("sighting_interval", self.sighting_interval.0, 0.25..=3600.0);
    }
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InfantryRules {
    pub speed: f32,
    pub flank_angle: f32,
    pub rest_time: Seconds,
    pub look_round_time: Seconds,
    pub rockets: u32,
}

impl InfantryRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("speed", self.speed, 0.1..=10.0);
        checker.range("flank_angle", self.flank_angle, 15.0..=150.0);
        checker.range("rest_time", self.rest_time.0, 0.0..=86_400.0);
        checker.range("look_round_time", self.look_round_time.0, 0.0..=600.0);
        checker.range("rockets", self.rockets, 0..=10);
    }
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CargoRules {
    pub rifles: u32,
    pub magazines: u32,
    pub insertion_time: Seconds,
    pub loot_reach: f32,
    pub base_radius: f32,
}

impl CargoRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("rifles", self.rifles, 0..=1000);
        checker.range("magazines", self.magazines, 0..=5000);
        checker.range("insertion_time", self.insertion_time.0, 0.0..=600.0);
        checker.range("loot_reach", self.loot_reach, 0.5..=100.0);
        checker.range("base_radius", self.base_radius, 10.0..=1000.0);
    }
}
