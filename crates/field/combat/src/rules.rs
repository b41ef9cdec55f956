//! The settings of a first contact.

use bevy_ecs::prelude::*;
use dragnet_core::{Checker, Seconds};
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ContactRules {
    pub challenge_time: Seconds,
    pub settle_time: Seconds,
    /// In milliradians.
    pub first_error: f32,
}

impl ContactRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("challenge_time", self.challenge_time.0, 0.0..=60.0);
        checker.range("settle_time", self.settle_time.0, 0.1..=60.0);
        checker.range("first_error", self.first_error, 0.0..=300.0);
    }
}
