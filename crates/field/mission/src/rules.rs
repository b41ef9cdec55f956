//! The settings of the round.

use bevy_ecs::prelude::*;
use dragnet_core::{Checker, Seconds};
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoundRules {
    pub time_limit: Seconds,
    pub objective_radius: f32,
    pub call_time: Seconds,
    pub helicopter_time: Seconds,
    pub boarding_time: Seconds,
    pub helicopter_speed: f32,
    pub fuse_time: Seconds,
    pub help_time: Seconds,
    pub capture_reach: f32,
    pub safe_range: f32,
    pub bot_speed: f32,
    pub bots_wait: Seconds,
    pub bots_drive: bool,
}

impl RoundRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("time_limit", self.time_limit.0, 1.0..=2_592_000.0);
        checker.range("objective_radius", self.objective_radius, 10.0..=500.0);
        checker.range("call_time", self.call_time.0, 0.0..=3600.0);
        checker.range("helicopter_time", self.helicopter_time.0, 0.0..=86_400.0);
        checker.range("boarding_time", self.boarding_time.0, 0.0..=3600.0);
        checker.range("helicopter_speed", self.helicopter_speed, 0.0..=100.0);
        checker.range("fuse_time", self.fuse_time.0, 0.0..=3600.0);
        checker.range("help_time", self.help_time.0, 0.0..=3600.0);
        checker.range("bots_wait", self.bots_wait.0, 0.0..=86_400.0);
        checker.range("capture_reach", self.capture_reach, 0.0..=50.0);
        checker.range("safe_range", self.safe_range, 0.0..=1000.0);
        checker.range("bot_speed", self.bot_speed, 0.1..=10.0);
    }
}
