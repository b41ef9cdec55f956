//! Smooth seeded noise.

use glam::Vec2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use wide::{f32x8, u32x8};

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
        self.layered_at(point.to_array().map(f32x8::splat), size, octaves).to_array()[0]
    }

    /// The same for eight points, given as x and z.
    pub fn layered_at(&self, point: [f32x8; 2], size: f32, octaves: u32) -> f32x8 {
        let ([mut x, mut z], mut weight, mut sum) = (point.map(|it| it / size), 1.0, f32x8::ZERO);
        for _ in 0..octaves {
            sum += weight * self.single(x, z);
            // Turning each octave hides the lattice.
            (x, z) = (1.6 * x - 1.2 * z + 17.3, 1.2 * x + 1.6 * z + 17.3);
            weight *= 0.45;
        }
        sum
    }

    #[inline]
    fn single(&self, x: f32x8, z: f32x8) -> f32x8 {
        let split = |at: f32x8, prime: u32| {
            let whole = at.fast_trunc_int().round_float();
            let cell = whole - (whole.simd_gt(at) & f32x8::ONE);
            let (near, t) =
                (cell.fast_trunc_int().cast_unsigned() * u32x8::splat(prime), at - cell);
            let blend = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
            ([(near, t), (near + u32x8::splat(prime), t - 1.0)], blend)
        };
        let ([west, east], across) = split(x, 0x9e37_79b1);
        let ([north, south], down) = split(z, 0x85eb_ca77);
        let along = |row| {
            let first = self.corner(west, row);
            first + (self.corner(east, row) - first) * across
        };
        let (north, south) = (along(north), along(south));
        (north + (south - north) * down) * 1.6
    }

    /// From each axis's hash of a corner, and how far the point is from it.
    #[inline(always)]
    fn corner(&self, x: (u32x8, f32x8), z: (u32x8, f32x8)) -> f32x8 {
        let mut bits = x.0 ^ z.0 ^ u32x8::splat(self.seed);
        for _ in 0..2 {
            bits = (bits ^ (bits >> 15)) * u32x8::splat(0x2c1b_3c6d);
        }
        let slope = |bits: u32x8| bits.cast_signed().round_float() / 2047.5 - 1.0;
        slope(bits >> 20) * x.1 + slope((bits >> 8) & u32x8::splat(0xfff)) * z.1
    }
}

/// Eight evenly spaced figures, from the `first` of a row that starts at `start`.
pub(super) fn spaced(first: usize, spacing: f32, start: f32) -> f32x8 {
    f32x8::from_array(std::array::from_fn(|lane| (first + lane) as f32)) * spacing + start
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(super) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
