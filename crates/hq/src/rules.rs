//! The figures that HQ goes by.

use dragnet_signals::core::{Checker, Seconds};
use serde::{Deserialize, Serialize};

const DAY_S: f64 = 86_400.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BeliefRules {
    pub limit: usize,
    pub sighting_confidence: f32,
    pub clue_confidence: f32,
    pub sound_confidence: f32,
    pub half_life: Seconds,
    pub min_confidence: f32,
    pub min_radius: f32,
    pub max_radius: f32,
    pub growth: f32,
    pub mounted_growth: f32,
    pub merge_time: Seconds,
    pub foot_speed: f32,
    pub mounted_speed: f32,
    pub nearby: f32,
}

impl BeliefRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("limit", self.limit, 1..=1024);
        checker.range("sighting_confidence", self.sighting_confidence, 0.0..=1.0);
        checker.range("clue_confidence", self.clue_confidence, 0.0..=1.0);
        checker.range("sound_confidence", self.sound_confidence, 0.0..=1.0);
        checker.range("half_life", self.half_life.0, 1.0..=DAY_S);
        checker.range("min_confidence", self.min_confidence, 0.0..=1.0);
        checker.range("max_radius", self.max_radius, 10.0..=10_000.0);
        checker.range("min_radius", self.min_radius, 1.0..=self.max_radius.max(1.0));
        checker.range("growth", self.growth, 0.0..=50.0);
        checker.range("mounted_growth", self.mounted_growth, 0.0..=50.0);
        checker.range("merge_time", self.merge_time.0, 0.0..=600.0);
        checker.range("foot_speed", self.foot_speed, 0.0..=100.0);
        checker.range("mounted_speed", self.mounted_speed, 0.0..=100.0);
        checker.range("nearby", self.nearby, 1.0..=2000.0);
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchRules {
    pub strategy: StrategyName,
    pub cell_size: f32,
    pub swept_time: Seconds,
    pub patrols_per_belief: usize,
    pub silence: Seconds,
    pub radio_station_threat: f32,
    pub helipad_threat: f32,
    pub threat_range: f32,
    pub quiet_guards: usize,
    pub max_guards: usize,
    pub least_guard: usize,
    pub combs: bool,
    pub ambushes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StrategyName {
    Intercept,
    Outward,
}

impl SearchRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("cell_size", self.cell_size, 100.0..=4000.0);
        checker.range("swept_time", self.swept_time.0, 1.0..=DAY_S);
        checker.range("patrols_per_belief", self.patrols_per_belief, 1..=64);
        checker.range("silence", self.silence.0, 1.0..=DAY_S);
        checker.range("radio_station_threat", self.radio_station_threat, 0.0..=10.0);
        checker.range("helipad_threat", self.helipad_threat, 0.0..=10.0);
        checker.range("threat_range", self.threat_range, 1.0..=20_000.0);
        checker.range("quiet_guards", self.quiet_guards, 0..=100_000);
        checker.range("max_guards", self.max_guards, 0..=100_000);
        checker.range("least_guard", self.least_guard, 0..=200);
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AlertRules {
    pub manhunt_after: Seconds,
    pub sink_time: Seconds,
    pub channel_time: Seconds,
}

impl AlertRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("manhunt_after", self.manhunt_after.0, 0.0..=DAY_S);
        checker.range("sink_time", self.sink_time.0, 1.0..=DAY_S);
        checker.range("channel_time", self.channel_time.0, 0.0..=DAY_S);
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HoldRules {
    pub fresh_time: Seconds,
    pub contact_time: Seconds,
    pub contact_range: f32,
    pub command_life: Seconds,
    pub patience: Seconds,
}

impl HoldRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("fresh_time", self.fresh_time.0, 1.0..=DAY_S);
        checker.range("contact_time", self.contact_time.0, 1.0..=3600.0);
        checker.range("contact_range", self.contact_range, 0.0..=20_000.0);
        checker.range("command_life", self.command_life.0, 4.0..=30.0);
        checker.range("patience", self.patience.0, 1.0..=600.0);
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SupplyRules {
    pub belief_cost: Seconds,
    pub wreck_cost: Seconds,
    pub promise_time: Seconds,
}

impl SupplyRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("belief_cost", self.belief_cost.0, 0.0..=10_000.0);
        checker.range("wreck_cost", self.wreck_cost.0, 0.0..=10_000.0);
        checker.range("promise_time", self.promise_time.0, 0.0..=DAY_S);
    }
}
