//! Where the manoeuvre of a roadblock should lead: across the middle of the road.

use std::f32::consts::FRAC_PI_2;

use serde::{Deserialize, Serialize};

use super::bearing::Bearing;
use super::search::Aim;
use crate::cab::Cab;

/// How far short of its place, and how far past it, the vehicle may end.
const PLAY_M: (f32, f32) = (2.0, 8.0);
const OFF_MIDDLE_M: f32 = 0.5;
const LEEWAY_M: f32 = 9.0;
const BUDGET: usize = 8_000;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Across {
    pub progress: f32,
    /// The least radians between the vehicle and the road.
    pub angle: f32,
}

impl Across {
    /// What is lacking: radians to turn, metres across the road, and metres along it.
    fn errors(&self, bearing: Bearing, cab: &Cab) -> [f32; 3] {
        let (left, right) = cab.course.mark(bearing.progress).room;
        let middle = bearing.offset - cab.chassis.pivot * libm::sinf(bearing.angle);
        let along = bearing.progress - self.progress;
        [
            (bearing.angle.abs() - FRAC_PI_2).abs() - (FRAC_PI_2 - self.angle),
            (middle - left.midpoint(right)).abs() - OFF_MIDDLE_M,
            (-along - PLAY_M.0).max(along - PLAY_M.1),
        ]
        .map(|error| error.max(0.0))
    }
}

impl Aim for Across {
    fn leeway(&self) -> f32 {
        LEEWAY_M
    }

    fn budget(&self) -> usize {
        BUDGET
    }

    fn is_met(&self, bearing: Bearing, cab: &Cab) -> bool {
        self.errors(bearing, cab) == [0.0; 3]
    }

    fn lane_at(&self, _: f32) -> f32 {
        0.0
    }

    fn estimate(&self, bearing: Bearing, cab: &Cab) -> f32 {
        let [turn, across, along] = self.errors(bearing, cab);
        1.5 * turn / cab.chassis.max_curvature + across + along
    }
}
