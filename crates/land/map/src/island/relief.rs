//! The island's shape: coast, hills and a tidal river.

use glam::Vec2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use wide::f32x8;

use super::noise::{Noise, ramp, spaced};
use crate::{CELL_M, Line, Terrain, compass_heading, cubic_weights};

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
        let height = |at: Vec2, [coast, crest, hills]: [f32; 3]| {
            let inland = MEAN_RADIUS_M - at.length() + coast * 800.0;
            let inland = inland.min((SIDE_M / 2.0 - 120.0 - at.abs().max_element()) * 1.5);
            if inland < 0.0 {
                return (inland * 0.05).max(-30.0);
            }
            let shore = 5.0 * ramp(inland, -60.0, 60.0) - 2.5 + inland * 0.016;
            let ridge = (1.0 - (crest * crest + 0.01).sqrt() * 1.7).max(0.0);
            let rolling = (hills + 0.9).max(0.0) * 42.0;
            let ground = shore
                + rolling * ramp(inland, 0.0, 900.0)
                + ridge * ridge * 150.0 * ramp(inland, 400.0, 2_300.0);
            let nearest = river.project(at);
            let bank = nearest.away - 8.0 - nearest.along * 0.009;
            let floor = 7.0 * ramp(bank, -14.0, 22.0) - 3.0;
            let floor = floor.min(ground);
            floor + (ground - floor) * ramp(bank, 0.0, 850.0)
        };
        let mut heights = vec![0.0; (VERTICES * VERTICES) as usize];
        heights.par_chunks_mut(VERTICES as usize).enumerate().for_each(|(row, heights)| {
            let z = coordinate(row);
            for (group, heights) in heights.chunks_mut(8).enumerate() {
                let at = [spaced(8 * group, SPACING_M, -SIDE_M / 2.0), f32x8::splat(z)];
                let layers = [(&coast, 2_400.0, 5), (&ridges, 2_300.0, 2), (&hills, 1_300.0, 5)];
                let layers = layers.map(|it| it.0.layered_at(at, it.1, it.2).to_array());
                for (lane, own) in heights.iter_mut().enumerate() {
                    *own = height(Vec2::new(at[0].as_array()[lane], z), layers.map(|it| it[lane]));
                }
            }
        });
        Self { heights, river_bearing, river }
    }

    pub fn height(&self, point: Vec2) -> f32 {
        let (across, (first, down)) = (samples_round(point.x), samples_round(point.y));
        (first..).zip(down).fold(0.0, |sum, (row, weight)| sum + weight * self.along(row, across))
    }

    /// [`Self::height`] at every vertex. Each coarse row is interpolated only once.
    pub fn terrain(&self) -> Terrain {
        let mut terrain = Terrain::flat(Vec2::splat(SIDE_M));
        let columns = (0..terrain.vertices().x).map(|it| it as f32 * CELL_M - SIDE_M / 2.0);
        let columns: Vec<_> = columns.map(samples_round).collect();
        let fine_row = |row| Vec::from_iter(columns.iter().map(|&it| self.along(row, it)));
        let rows: Vec<_> = (0..VERTICES as usize).into_par_iter().map(fine_row).collect();
        terrain.rows_mut().for_each(|(z, heights)| {
            let (first, [p, q, r, s]) = samples_round(z);
            let [a, b, c, d] = [0, 1, 2, 3].map(|it| &rows[first + it][..heights.len()]);
            for (x, own) in heights.iter_mut().enumerate() {
                *own = p * a[x] + q * b[x] + r * c[x] + s * d[x];
            }
        });
        terrain
    }

    fn along(&self, row: usize, (first, weights): (usize, [f32; 4])) -> f32 {
        let heights = &self.heights[row * VERTICES as usize + first..][..4];
        heights.iter().zip(weights).map(|(h, w)| h * w).sum()
    }

    /// Flattens the dry land around a site.
    pub fn level(&mut self, site: Vec2) {
        let level = self.height(site).max(DRY_M + 1.0);
        let rows = self.heights.chunks_mut(VERTICES as usize).enumerate();
        for (row, heights) in rows.filter(|it| (coordinate(it.0) - site.y).abs() <= LEVEL_BLEND_M) {
            for (column, height) in heights.iter_mut().enumerate() {
                let away = Vec2::new(coordinate(column), coordinate(row)).distance(site);
                let share = 1.0 - ramp(away, LEVEL_RADIUS_M, LEVEL_BLEND_M);
                *height += (level - *height) * share * ramp(*height, 0.0, DRY_M);
            }
        }
    }
}

/// Of a row or a column.
fn coordinate(index: usize) -> f32 {
    index as f32 * SPACING_M - SIDE_M / 2.0
}

/// The first of the four rows or columns round a coordinate, and their weights.
fn samples_round(at: f32) -> (usize, [f32; 4]) {
    let scaled = (at + SIDE_M / 2.0) / SPACING_M;
    let cell = (scaled as i32).clamp(1, VERTICES - 3);
    (cell as usize - 1, cubic_weights((scaled - cell as f32).clamp(0.0, 1.0)))
}
