//! Smooth seeded noise.

use glam::{IVec2, Vec2};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// Gradient noise, mostly within `-1..1`.
pub(super) struct Noise {
    seed: u32,
}

impl Noise {
    pub fn new(rng: &mut ChaCha8Rng) -> Self {
        Self { seed: rng.random() }
    }

    /// Octaves summed, the first with features about `size` across.
    pub fn layered(&self, point: Vec2, size: f32, octaves: u32) -> f32 {
        let (mut point, mut weight, mut sum) = (point / size, 1.0, 0.0);
        for _ in 0..octaves {
            sum += weight * self.single(point);
            // Turning each octave hides the lattice.
            point = Vec2::new(1.6, 1.2).rotate(point) + 17.3;
            weight *= 0.45;
        }
        sum
    }

    fn single(&self, point: Vec2) -> f32 {
        let (cell, within) = (point.floor().as_ivec2(), point - point.floor());
        let corner = |x: i32, y: i32| {
            let offset = IVec2::new(x, y);
            self.gradient(cell + offset).dot(within - offset.as_vec2())
        };
        let blend = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
        let north = corner(0, 0) + (corner(1, 0) - corner(0, 0)) * blend.x;
        let south = corner(0, 1) + (corner(1, 1) - corner(0, 1)) * blend.x;
        (north + (south - north) * blend.y) * 1.6
    }

    fn gradient(&self, cell: IVec2) -> Vec2 {
        let mut bits = (cell.x as u32).wrapping_mul(0x9e37_79b1)
            ^ (cell.y as u32).wrapping_mul(0x85eb_ca77)
            ^ self.seed;
        for _ in 0..2 {
            bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
        }
        Vec2::new((bits >> 20) as f32, ((bits >> 8) & 0xfff) as f32) / 2047.5 - 1.0
    }
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(super) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
