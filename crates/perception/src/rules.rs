//! The settings of sight.

use bevy_ecs::prelude::*;
use dragnet_core::{Checker, Seconds};
use dragnet_map::{Eyesight, Woods};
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
}

impl SightRules {
    pub fn woods(&self) -> Woods {
        Woods { height: self.wood_height, depth: self.wood_depth }
    }

    pub fn eyesight(&self) -> Eyesight {
        let Self { range, vehicle_range, field_of_view, .. } = *self;
        Eyesight { range, vehicle_range, field_of_view, woods: self.woods() }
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
