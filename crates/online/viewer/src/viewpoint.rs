//! Where the camera is meant to look from.

use bevy::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum CameraMode {
    /// Circles a point that stays where it is put
    Orbit,
    /// Goes with the selection, and turns with a vehicle
    Follow,
    /// Looks straight down, with north up
    Map,
}

#[derive(Resource)]
pub struct Viewpoint {
    pub mode: CameraMode,
    pub distance: f32,
    /// Radians to the right about the subject, and above the horizon.
    pub turn: f32,
    pub height: f32,
    /// `None` until there is something to look at.
    pub(crate) focus: Option<Vec3>,
    /// The followed vehicle's own turn, which the camera lags.
    pub(crate) heading: Option<f32>,
}

impl Viewpoint {
    pub fn new(mode: CameraMode) -> Self {
        let distance = match mode {
            CameraMode::Orbit => 120.0,
            CameraMode::Follow => 22.0,
            CameraMode::Map => 2500.0,
        };
        // From ahead of a lead vehicle, the whole column is in view behind it.
        Self { mode, distance, turn: 2.75, height: 0.25, focus: None, heading: None }
    }

    pub(crate) fn switch(&mut self, mode: CameraMode) {
        let turn =
            self.turn + if mode == CameraMode::Follow { 0.0 } else { self.heading.unwrap_or(0.0) };
        *self = Self { focus: self.focus, turn, ..Self::new(mode) };
    }

    /// Looks at the selection again, whatever the mode.
    pub(crate) fn refocus(&mut self) {
        self.focus = None;
    }
}
