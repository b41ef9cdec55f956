//! The time of day, and how clear the air is.

use serde::{Deserialize, Serialize};

const HOUR_S: f64 = 3600.0;
/// Dawn begins and dusk ends at these hours. Each takes one.
const DAWN: f64 = 5.0;
const NIGHTFALL: f64 = 21.0;
/// Lamps are lit below this much daylight.
const LAMPS_BELOW: f32 = 0.5;

/// Everyone knows it, HQ included. Its methods take the seconds since the run began.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weather {
    /// In seconds since midnight.
    pub start_time: f64,
    /// The seconds of the day that pass in one of the run.
    pub clock_speed: f64,
    /// The metres that anything can be seen through the air; `None` if it is clear.
    pub visibility: Option<f32>,
}

impl Default for Weather {
    fn default() -> Self {
        Self { start_time: 12.0 * HOUR_S, clock_speed: 0.0, visibility: None }
    }
}

impl Weather {
    /// The seconds since midnight of a time such as `21:30`.
    pub fn read_time_of_day(text: &str) -> Option<f64> {
        let (hours, minutes) = text.trim().split_once(':').filter(|parts| parts.1.len() == 2)?;
        let (hours, minutes): (u32, u32) = (hours.parse().ok()?, minutes.parse().ok()?);
        (hours < 24 && minutes < 60).then(|| f64::from(60 * (60 * hours + minutes)))
    }

    /// How far eyes reach that would reach so far in clear air.
    pub fn reach(&self, clear: f32) -> f32 {
        self.visibility.unwrap_or(clear).min(clear)
    }

    /// In seconds since midnight.
    pub fn time_of_day(&self, seconds: f64) -> f64 {
        (self.start_time + seconds * self.clock_speed).rem_euclid(24.0 * HOUR_S)
    }

    /// From 0 at night to 1 by day.
    pub fn daylight(&self, seconds: f64) -> f32 {
        let hour = self.time_of_day(seconds) / HOUR_S;
        (hour - DAWN).min(NIGHTFALL - hour).clamp(0.0, 1.0) as f32
    }

    /// Whether torches and headlights are on.
    pub fn is_dark(&self, seconds: f64) -> bool {
        self.daylight(seconds) < LAMPS_BELOW
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dusk_falls_and_dawn_breaks_as_the_run_goes_on() {
        let evening = Weather { start_time: 19.0 * HOUR_S, clock_speed: 1.0, visibility: None };
        let light = [0.0, 1.0, 1.5, 2.0, 10.0, 10.5, 11.0].map(|it| evening.daylight(it * HOUR_S));
        assert_eq!(light, [1.0, 1.0, 0.5, 0.0, 0.0, 0.5, 1.0]);
    }
}
