//! Whether the lie of the land lets one point be seen from another.

use glam::{Vec3, Vec3Swizzles};

use crate::{CELL_M, Cover, Map};

/// How woods hide things.
#[derive(Clone, Copy, Debug)]
pub struct Woods {
    pub height: f32,
    /// The metres of wood that can be seen through.
    pub depth: f32,
}

/// The height of a standing man's eyes.
pub const STANDING_EYES_M: f32 = 1.6;

impl Map {
    /// Whether a line stays above the terrain or in a tunnel, and passes through no more wood than can be seen through.
    pub fn is_open_between(&self, from: Vec3, to: Vec3, woods: Woods) -> bool {
        let length = from.xz().distance(to.xz());
        let steps = (length.max((from.y - to.y).abs()) / (CELL_M / 2.0)).ceil().max(1.0);
        let mut wood = 0.0;
        (0..steps as u32).all(|step| {
            let at = from.lerp(to, (step as f32 + 0.5) / steps);
            let clearance = at.y - self.terrain().height(at.xz());
            if clearance <= 0.0 {
                return self.tunnels().floor_under(at).is_some();
            }
            // No tree grows on a road, whatever the cover says.
            if clearance < woods.height
                && self.terrain().cover(at.xz()) == Cover::Wood
                && !self.surface_below(at).paved
            {
                wood += length / steps;
            }
            wood <= woods.depth
        })
    }
}
