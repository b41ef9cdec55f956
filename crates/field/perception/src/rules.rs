//! The settings of sight and hearing.

use bevy_ecs::prelude::*;
use dragnet_core::{Checker, Seconds};
use dragnet_map::{Eyesight, Shares, Weather, Woods};
use serde::{Deserialize, Serialize};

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
    pub crouched_share: f32,
    pub prone_share: f32,
    pub fallen_share: f32,
    pub wood_share: f32,
    pub night_share: f32,
    pub motion_gain: f32,
    pub torch_range: f32,
    pub headlight_range: f32,
    pub clock_speed: f64,
    pub report_error: f32,
}

impl SightRules {
    pub fn woods(&self) -> Woods {
        Woods { height: self.wood_height, depth: self.wood_depth }
    }

    pub fn eyesight(&self, weather: Weather) -> Eyesight {
        let [range, vehicle_range] = [self.range, self.vehicle_range].map(|it| weather.reach(it));
        let shares = Shares {
            crouched: self.crouched_share,
            wood: self.wood_share,
            night: self.night_share,
            motion: self.motion_gain,
        };
        let (field_of_view, woods) = (self.field_of_view, self.woods());
        Eyesight { range, vehicle_range, field_of_view, woods, shares, weather }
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
        checker.range("crouched_share", self.crouched_share, 0.01..=1.0);
        checker.range("prone_share", self.prone_share, 0.01..=1.0);
        checker.range("fallen_share", self.fallen_share, 0.01..=1.0);
        checker.range("wood_share", self.wood_share, 0.01..=1.0);
        checker.range("night_share", self.night_share, 0.01..=1.0);
        checker.range("motion_gain", self.motion_gain, 0.0..=10.0);
        checker.range("torch_range", self.torch_range, 0.0..=500.0);
        checker.range("headlight_range", self.headlight_range, 0.0..=500.0);
        checker.range("clock_speed", self.clock_speed, 0.0..=1000.0);
        checker.range("report_error", self.report_error, 0.0..=0.3);
    }
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HearingRules {
    pub keenness: f32,
    pub engine: f32,
    pub helicopter: f32,
    pub running: f32,
    pub thrown: f32,
    pub muffled_share: f32,
    pub driving_share: f32,
}

impl HearingRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("keenness", self.keenness, 0.0..=10.0);
        checker.range("engine", self.engine, 0.0..=10_000.0);
        checker.range("helicopter", self.helicopter, 0.0..=10_000.0);
        checker.range("running", self.running, 0.0..=1000.0);
        checker.range("thrown", self.thrown, 0.0..=1000.0);
        checker.range("muffled_share", self.muffled_share, 0.0..=1.0);
        checker.range("driving_share", self.driving_share, 0.0..=1.0);
    }
}
