//! The view's own clock.

use bevy::prelude::*;
use dragnet_core::TICKS_PER_SECOND;

/// After a long frame, no more than this many ticks are made up.
const MAX_TICKS_PER_FRAME: f64 = 240.0;

/// Pauses, speeds and seeks a run or a recording. A server keeps its own time.
#[derive(Resource, Debug)]
#[non_exhaustive]
pub struct Playback {
    /// Whether time stands still.
    pub paused: bool,
    /// Simulated seconds for each real one.
    pub speed: f64,
    /// The moment that is shown, in ticks.
    pub(crate) ticks: f64,
    wanted: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self { paused: false, speed: 1.0, ticks: 0.0, wanted: None }
    }
}

impl Playback {
    /// The simulated time that is shown.
    pub fn seconds(&self) -> f64 {
        self.ticks / TICKS_PER_SECOND as f64
    }

    /// Pauses, one tick on.
    pub fn step(&mut self) {
        (self.paused, self.wanted) = (true, Some(self.wanted.unwrap_or(self.ticks).floor() + 1.0));
    }

    /// Goes to a moment. A run can only go forward, and simulates all the way there in one frame.
    pub fn seek(&mut self, seconds: f64) {
        self.wanted = Some((seconds * TICKS_PER_SECOND as f64).round().max(0.0));
    }

    /// The moment to show after a frame of that length.
    pub(crate) fn next(&mut self, seconds: f64) -> f64 {
        let passed =
            if self.paused { 0.0 } else { seconds * self.speed.max(0.0) * TICKS_PER_SECOND as f64 };
        self.wanted.take().unwrap_or(self.ticks + passed.min(MAX_TICKS_PER_FRAME))
    }
}
