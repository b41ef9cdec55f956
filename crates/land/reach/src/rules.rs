//! The figures that radios go by.

use dragnet_core::{Checker, Seconds};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RadioRules {
    pub air_time: Seconds,
    pub queue_length: usize,
    pub frequency_mhz: f64,
    pub link_budget_db: f64,
    pub jamming_db: f64,
    pub antenna_height: f32,
    pub hq_antenna_height: f32,
    pub wood_height: f32,
}

impl RadioRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("air_time", self.air_time.0, 3.0..=25.0);
        checker.range("queue_length", self.queue_length, 1..=64);
        checker.range("frequency_mhz", self.frequency_mhz, 30.0..=3000.0);
        checker.range("link_budget_db", self.link_budget_db, 40.0..=250.0);
        checker.range("jamming_db", self.jamming_db, 0.0..=250.0);
        checker.range("antenna_height", self.antenna_height, 0.5..=100.0);
        checker.range("hq_antenna_height", self.hq_antenna_height, 0.5..=500.0);
        checker.range("wood_height", self.wood_height, 0.0..=50.0);
    }
}
