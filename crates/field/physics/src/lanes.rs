//! Arithmetic for several vehicles at once, with one in each *lane* of a SIMD register.
//!
//! It uses only operations that every processor rounds alike, and no lane affects another. So a
//! vehicle moves the same whichever others it is worked out with.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

use glam::{Mat3, Vec3};

pub(crate) const LANES: usize = 8;

pub(crate) type Floats = wide::f32x8;
/// The result of a comparison.
pub(crate) type Mask = Floats;

#[inline]
pub(crate) fn splat(value: f32) -> Floats {
    Floats::splat(value)
}

#[inline]
pub(crate) fn floats(of_lane: impl FnMut(usize) -> f32) -> Floats {
    Floats::from_array(std::array::from_fn(of_lane))
}

#[inline]
pub(crate) fn mask(mut of_lane: impl FnMut(usize) -> bool) -> Mask {
    floats(|lane| f32::from_bits(if of_lane(lane) { u32::MAX } else { 0 }))
}

#[inline]
pub(crate) fn is_set(mask: Mask, lane: usize) -> bool {
    mask.to_bitmask() >> lane & 1 == 1
}

#[inline]
pub(crate) fn within(value: Floats, least: Floats, most: Floats) -> Floats {
    value.fast_max(least).fast_min(most)
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Vectors {
    pub x: Floats,
    pub y: Floats,
    pub z: Floats,
}

impl Vectors {
    #[inline]
    pub fn gather(of_lane: impl Fn(usize) -> Vec3) -> Self {
        Self {
            x: floats(|lane| of_lane(lane).x),
            y: floats(|lane| of_lane(lane).y),
            z: floats(|lane| of_lane(lane).z),
        }
    }

    #[inline]
    pub fn select(mask: Mask, set: Self, unset: Self) -> Self {
        Self {
            x: mask.select(set.x, unset.x),
            y: mask.select(set.y, unset.y),
            z: mask.select(set.z, unset.z),
        }
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.as_array()[lane], self.y.as_array()[lane], self.z.as_array()[lane])
    }

    #[inline]
    pub fn dot(self, other: Self) -> Floats {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - other.y * self.z,
            y: self.z * other.x - other.z * self.x,
            z: self.x * other.y - other.x * self.y,
        }
    }
}

impl Add for Vectors {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl AddAssign for Vectors {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl Neg for Vectors {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

impl Mul<Floats> for Vectors {
    type Output = Self;

    #[inline]
    fn mul(self, scale: Floats) -> Self {
        Self { x: self.x * scale, y: self.y * scale, z: self.z * scale }
    }
}

/// By columns.
#[derive(Clone, Copy)]
pub(crate) struct Matrices(pub [Vectors; 3]);

impl Matrices {
    #[inline]
    pub fn gather(of_lane: impl Fn(usize) -> Mat3) -> Self {
        let all: [Mat3; LANES] = std::array::from_fn(of_lane);
        Self([
            Vectors::gather(|lane| all[lane].x_axis),
            Vectors::gather(|lane| all[lane].y_axis),
            Vectors::gather(|lane| all[lane].z_axis),
        ])
    }

    #[inline]
    pub fn times(&self, vectors: Vectors) -> Vectors {
        self.0[0] * vectors.x + self.0[1] * vectors.y + self.0[2] * vectors.z
    }
}
