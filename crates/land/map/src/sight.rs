//! Whether the lie of the land lets one point be seen from another.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use wide::f32x8;

use crate::{CELL_M, Cover, Map};

/// How woods hide things.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Woods {
    pub height: f32,
    /// The metres of wood that can be seen through.
    pub depth: f32,
}

/// The height of a standing man's eyes.
pub const STANDING_EYES_M: f32 = 1.6;

/// More than any line across a map takes. A point may be any distance off it, or above it.
const MAX_STEPS: f32 = 20_000.0;

impl Map {
    /// The share of a line after which it goes into the ground, or has passed through more wood than `woods` lets it.
    pub(crate) fn first_land_between(&self, from: Vec3, to: Vec3, woods: Woods) -> Option<f32> {
        let length = from.xz().distance(to.xz());
        let steps =
            (length.max((from.y - to.y).abs()) / (CELL_M / 2.0)).ceil().clamp(1.0, MAX_STEPS);
        let (count, mut wood) = (steps as u32, 0.0);
        let middles = f32x8::from_array([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
        for first in (0..count).step_by(8) {
            let share = (middles + first as f32) / steps;
            let between = |from: f32, to: f32| from * (1.0 - share) + to * share;
            let (x, y, z) = (between(from.x, to.x), between(from.y, to.y), between(from.z, to.z));
            let (ground, covers) = self.terrain().survey(x, z);
            let clearances = y - ground;
            if clearances.simd_gt(f32x8::ZERO).all() && !covers.contains(&Cover::Wood) {
                continue;
            }
            for (lane, cover) in covers.into_iter().enumerate().take((count - first) as usize) {
                let [x, y, z, clearance] = [x, y, z, clearances].map(|it| it.as_array()[lane]);
                let at = Vec3::new(x, y, z);
                if clearance <= 0.0 {
                    if !self.is_in_tunnel(at) {
                        return Some(share.as_array()[lane]);
                    }
                } else if clearance < woods.height && cover == Cover::Wood && !self.is_paved(at) {
                    // No tree grows on a road, whatever the cover says.
                    wood += length / steps;
                }
                if wood > woods.depth {
                    return Some(share.as_array()[lane]);
                }
            }
        }
        None
    }
}
