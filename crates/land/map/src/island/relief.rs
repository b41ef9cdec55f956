//! The island's shape: coast, hills and a tidal river.

use glam::{IVec2, Vec2};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::noise::{Noise, ramp};
use crate::{Line, compass_heading, cubic_weights};

pub(super) const SIDE_M: f32 = 8_800.0;
const SPACING_M: f32 = 20.0;
const VERTICES: i32 = (SIDE_M / SPACING_M) as i32 + 1;
const MEAN_RADIUS_M: f32 = 3_750.0;
const LEVEL_RADIUS_M: f32 = 110.0;
const LEVEL_BLEND_M: f32 = 330.0;
/// The lowest ground that is built on.
pub(super) const DRY_M: f32 = 2.5;

/// Coarse heights, read through a smooth interpolation.
pub(super) struct Relief {
    heights: Vec<f32>,
    /// The compass bearing from the centre to the river's mouth.
    pub river_bearing: f32,
    pub river: Line,
}

impl Relief {
    pub fn new(rng: &mut ChaCha8Rng) -> Self {
        let [coast, hills, ridges, bends] = std::array::from_fn(|_| Noise::new(rng));
        let river_bearing = rng.random_range(0.0..360.0);
        let seaward = compass_heading(river_bearing);
        let river = Line::new(
            (22..130)
                .map(|step| seaward * (step as f32 * 40.0))
                .map(|at| at + seaward.perp() * bends.layered(at, 900.0, 2) * 260.0)
                .collect(),
        );
        let height = |at: Vec2| {
            let inland = MEAN_RADIUS_M - at.length() + coast.layered(at, 2_400.0, 5) * 800.0;
            let inland = inland.min((SIDE_M / 2.0 - 120.0 - at.abs().max_element()) * 1.5);
            if inland < 0.0 {
                return (inland * 0.05).max(-30.0);
            }
            let shore = 5.0 * ramp(inland, -60.0, 60.0) - 2.5 + inland * 0.016;
            let crest = ridges.layered(at, 2_300.0, 2);
            let ridge = (1.0 - (crest * crest + 0.01).sqrt() * 1.7).max(0.0);
            let rolling = (hills.layered(at, 1_300.0, 5) + 0.9).max(0.0) * 42.0;
            let ground = shore
                + rolling * ramp(inland, 0.0, 900.0)
                + ridge * ridge * 150.0 * ramp(inland, 400.0, 2_300.0);
            let nearest = river.project(at);
            let bank = nearest.away - 8.0 - nearest.along * 0.009;
            let floor = 7.0 * ramp(bank, -14.0, 22.0) - 3.0;
            let floor = floor.min(ground);
            floor + (ground - floor) * ramp(bank, 0.0, 850.0)
        };
        let heights = (0..VERTICES * VERTICES).map(|index| height(position(index))).collect();
        Self { heights, river_bearing, river }
    }

    pub fn height(&self, point: Vec2) -> f32 {
        let scaled = (point + SIDE_M / 2.0) / SPACING_M;
        let cell = scaled.as_ivec2().clamp(IVec2::ONE, IVec2::splat(VERTICES - 3));
        let within = (scaled - cell.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
        let (across, down) = (cubic_weights(within.x), cubic_weights(within.y));
        let mut sum = 0.0;
        for (row, weight) in (cell.y - 1..).zip(down) {
            let heights = &self.heights[(row * VERTICES + cell.x - 1) as usize..][..4];
            sum += weight * heights.iter().zip(across).map(|(h, w)| h * w).sum::<f32>();
        }
        sum
    }

    /// Flattens the dry land around a site.
    pub fn level(&mut self, site: Vec2) {
        let level = self.height(site).max(DRY_M + 1.0);
        for (index, height) in (0..).zip(&mut self.heights) {
            let share = 1.0 - ramp(position(index).distance(site), LEVEL_RADIUS_M, LEVEL_BLEND_M);
            *height += (level - *height) * share * ramp(*height, 0.0, DRY_M);
        }
    }
}

fn position(index: i32) -> Vec2 {
    IVec2::new(index % VERTICES, index / VERTICES).as_vec2() * SPACING_M - SIDE_M / 2.0
}
