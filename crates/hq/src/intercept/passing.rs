//! Picks out the few marks that may come into a unit's sight between two moments, four at a time.

use wide::f32x4;

use crate::strategy::Vec2;

/// More than rounding, and the shortest steps, can make of a distance.
const SLACK_M: f32 = 2.0;

/// A unit that goes straight from one point to another.
pub(super) struct Passing {
    pub from: Vec2,
    pub to: Vec2,
    /// A mark is *near* if it starts within `reach` of `middle`.
    pub middle: Vec2,
    pub reach: f32,
    /// Nothing is seen further than this from the unit's middle.
    pub range: f32,
}

/// A bit for each mark, 64 to a word.
pub(super) struct Sieve {
    /// Those that are still sought.
    open: Vec<u64>,
    /// Those of them that may come within range, each word with its number.
    close: Vec<(usize, u64)>,
}

impl Sieve {
    pub fn new(marks: usize) -> Self {
        let word = |first: usize| first_bits(marks - first);
        Self { open: (0..marks).step_by(64).map(word).collect(), close: Vec::new() }
    }

    pub fn strike_off(&mut self, mark: usize) {
        self.open[mark / 64] &= !(1 << (mark % 64));
    }

    /// Finds the marks for [`Self::next_close`], and counts the open ones that are near.
    pub fn sift(&mut self, passing: &Passing, [starts, ends]: [&[Vec2]; 2]) -> usize {
        let mut count = 0;
        let words = starts.chunks(64).zip(ends.chunks(64)).zip(&self.open);
        for (word, ((starts, ends), open)) in words.enumerate() {
            let near = passing.near(starts) & open & first_bits(ends.len());
            if near != 0 {
                count += near.count_ones() as usize;
                self.close.push((word, near & passing.close(starts, ends)));
            }
        }
        count
    }

    pub fn next_close(&mut self) -> Option<usize> {
        while self.close.pop_if(|it| it.1 == 0).is_some() {}
        let (word, bits) = self.close.last_mut()?;
        let mark = *word * 64 + bits.trailing_zeros() as usize;
        *bits &= *bits - 1;
        Some(mark)
    }
}

impl Passing {
    fn near(&self, starts: &[Vec2]) -> u64 {
        let (reach, mut bits) = (f32x4::splat(self.reach * self.reach), 0);
        for starts in starts.chunks(4).rev() {
            let [x, z] = lanes(starts);
            let away = squared(x - self.middle.x, z - self.middle.y);
            bits = bits << 4 | u64::from(away.simd_le(reach).to_bitmask());
        }
        bits & first_bits(starts.len())
    }

    fn close(&self, starts: &[Vec2], ends: &[Vec2]) -> u64 {
        let (range, mut bits) = (f32x4::splat(self.range + SLACK_M), 0);
        for (starts, ends) in starts.chunks(4).zip(ends.chunks(4)).rev() {
            let ([x, z], [far_x, far_z]) = (lanes(starts), lanes(ends));
            let (x, z) = (x - self.from.x, z - self.from.y);
            let (east, south) = (far_x - self.to.x - x, far_z - self.to.y - z);
            let share = -(x * east + z * south) / squared(east, south).fast_max(f32x4::ONE);
            let share = share.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
            let nearest = squared(x + east * share, z + south * share);
            bits = bits << 4 | u64::from(nearest.simd_le(range * range).to_bitmask());
        }
        bits
    }
}

fn first_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

#[inline]
fn squared(x: f32x4, z: f32x4) -> f32x4 {
    x * x + z * z
}

/// The x and the z of up to four points.
#[inline(always)]
fn lanes(points: &[Vec2]) -> [f32x4; 2] {
    let padded = || std::array::from_fn(|it| points.get(it).copied().unwrap_or_default());
    let [a, b, c, d]: [Vec2; 4] = points.try_into().unwrap_or_else(|_| padded());
    [f32x4::from_array([a.x, b.x, c.x, d.x]), f32x4::from_array([a.y, b.y, c.y, d.y])]
}
