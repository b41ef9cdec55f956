//! Polylines measured along their length, and the plane geometry around them.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use wide::f32x4;

const GUESS_POINTS: usize = 8;

/// A polyline of two or more points in plan view. A clone shares them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    points: Arc<[Vec2]>,
    distances: Arc<[f32]>,
}

/// The spot on a line that is nearest some point.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    /// How far along the line the spot is.
    pub along: f32,
    /// How far the point is from the spot.
    pub away: f32,
}

impl Line {
    pub fn new(points: Vec<Vec2>) -> Self {
        debug_assert!(points.len() >= 2);
        let mut total = 0.0;
        let lengths = points.windows(2).map(|pair| {
            total += f64::from(pair[0].distance(pair[1]));
            total as f32
        });
        Self { distances: std::iter::once(0.0).chain(lengths).collect(), points: points.into() }
    }

    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// How far along the line each point is.
    pub fn distances(&self) -> &[f32] {
        &self.distances
    }

    pub fn length(&self) -> f32 {
        self.distances[self.distances.len() - 1]
    }

    /// The segment at a distance, and the fraction of the way through it.
    /// Past either end the fraction leaves `0..=1`.
    #[inline]
    pub fn locate(&self, along: f32) -> (usize, f32) {
        let segment = self.segment_at(along);
        let length = self.distances[segment + 1] - self.distances[segment];
        (segment, (along - self.distances[segment]) / length.max(1e-4))
    }

    /// Past either end it is the last one there.
    #[inline]
    pub fn segment_at(&self, along: f32) -> usize {
        self.points_up_to(along).clamp(1, self.points.len() - 1) - 1
    }

    /// A course's points are almost evenly spaced, so a guess spares most of the search.
    #[inline]
    fn points_up_to(&self, along: f32) -> usize {
        // A float becomes a `u32` in fewer instructions than a `usize`.
        let guess = (along * (self.distances.len() as f32 / self.length())) as u32 as usize;
        let first = guess.saturating_sub(GUESS_POINTS / 2);
        let near = self.distances.get(first..).and_then(<[f32]>::first_chunk::<GUESS_POINTS>);
        match near.map(|near| near.iter().filter(|&&d| d <= along).count()) {
            Some(count @ 1..GUESS_POINTS) => first + count,
            _ => self.distances.partition_point(|&d| d <= along),
        }
    }

    /// The point at a distance. The line carries straight on past its ends.
    #[inline]
    pub fn point_at(&self, along: f32) -> Vec2 {
        let (segment, fraction) = self.locate(along);
        self.points[segment] + (self.points[segment + 1] - self.points[segment]) * fraction
    }

    #[inline]
    pub fn heading_at(&self, along: f32) -> Vec2 {
        let segment = self.segment_at(along);
        (self.points[segment + 1] - self.points[segment]).normalize_or(Vec2::NEG_Y)
    }

    /// Both [`Self::point_at`] and [`Self::heading_at`], for one search.
    #[inline]
    pub fn point_and_heading_at(&self, along: f32) -> (Vec2, Vec2) {
        let (segment, fraction) = self.locate(along);
        let span = self.points[segment + 1] - self.points[segment];
        (self.points[segment] + span * fraction, span.normalize_or(Vec2::NEG_Y))
    }

    pub fn project(&self, point: Vec2) -> Projection {
        self.project_within(point, 0.0..self.length())
    }

    /// Like [`Self::project`], onto only the segments that touch a range of distances.
    pub fn project_within(&self, point: Vec2, range: Range<f32>) -> Projection {
        let (first, last) = (self.segment_at(range.start), self.segment_at(range.end));
        let found = (first <= last).then(|| nearest_segment(point, &self.points[first..last + 2]));
        let Some(segment) = found.flatten().map(|index| first + index) else {
            return Projection { along: range.start, away: f32::INFINITY };
        };
        let (spot, fraction) =
            nearest_on_segment(point, self.points[segment], self.points[segment + 1]);
        let (from, to) = (self.distances[segment], self.distances[segment + 1]);
        Projection { along: from + (to - from) * fraction, away: spot.distance(point) }
    }

    /// Even distances from end to end, at most `spacing` apart.
    pub fn steps(&self, spacing: f32) -> impl Iterator<Item = f32> + use<> {
        let length = self.length();
        let count = (length / spacing).ceil().max(1.0);
        (0..=count as u32).map(move |step| length * (step as f32 / count))
    }
}

/// The first of a polyline's segments that is nearest a point. It is [`nearest_on_segment`] for four at a time.
fn nearest_segment(point: Vec2, points: &[Vec2]) -> Option<usize> {
    let (mut least, mut firsts) = (f32x4::splat(f32::INFINITY), f32x4::ZERO);
    let mut consider = |first: usize, five: &[Vec2; 5]| {
        let [x, z, next_x, next_z] = [
            f32x4::from_array([five[0].x, five[1].x, five[2].x, five[3].x]),
            f32x4::from_array([five[0].y, five[1].y, five[2].y, five[3].y]),
            f32x4::from_array([five[1].x, five[2].x, five[3].x, five[4].x]),
            f32x4::from_array([five[1].y, five[2].y, five[3].y, five[4].y]),
        ];
        let (span_x, span_z) = (next_x - x, next_z - z);
        let length = (span_x * span_x + span_z * span_z).fast_max(f32x4::splat(1e-9));
        let fraction = ((point.x - x) * span_x + (point.y - z) * span_z) / length;
        let fraction = fraction.fast_max(f32x4::ZERO).fast_min(f32x4::ONE);
        let (off_x, off_z) = (x + span_x * fraction - point.x, z + span_z * fraction - point.y);
        let squared = off_x * off_x + off_z * off_z;
        let is_nearer = squared.simd_lt(least);
        least = is_nearer.select(squared, least);
        firsts = is_nearer.select(f32x4::splat(first as i32 as f32), firsts);
    };
    let (last, mut first) = (points.len() - 2, 0);
    while let Some(five) = points[first..].first_chunk() {
        consider(first, five);
        first += 4;
    }
    let (mut best, lanes) =
        ((f32::INFINITY, 0), least.to_array().into_iter().zip(firsts.to_array()));
    for (lane, (squared, first)) in lanes.enumerate() {
        let found = (squared, first as u32 as usize + lane);
        best = if found < best { found } else { best };
    }
    for segment in first..=last {
        let (spot, _) = nearest_on_segment(point, points[segment], points[segment + 1]);
        let squared = spot.distance_squared(point);
        best = if squared < best.0 { (squared, segment) } else { best };
    }
    best.0.is_finite().then_some(best.1)
}

/// The spot on the segment `from..to` nearest a point, and its fraction of the way along.
#[inline]
pub fn nearest_on_segment(point: Vec2, from: Vec2, to: Vec2) -> (Vec2, f32) {
    let span = to - from;
    let fraction = ((point - from).dot(span) / span.length_squared().max(1e-9)).clamp(0.0, 1.0);
    (from + span * fraction, fraction)
}

/// The fractions along two segments at which they cross.
pub(crate) fn crossing([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> Option<(f32, f32)> {
    let spread = (b - a).perp_dot(d - c);
    let fractions = ((c - a).perp_dot(d - c) / spread, (c - a).perp_dot(b - a) / spread);
    ((0.0..=1.0).contains(&fractions.0) && (0.0..=1.0).contains(&fractions.1)).then_some(fractions)
}

/// One over the radius of the circle through three points; positive in a right-hand bend.
pub fn curvature(before: Vec2, at: Vec2, after: Vec2) -> f32 {
    let (into, out) = (at - before, after - at);
    2.0 * into.perp_dot(out) / (into.length() * out.length() * before.distance(after)).max(1e-6)
}

/// The unit heading for compass degrees: 0 is north and 90 is east.
pub fn compass_heading(degrees: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    Vec2::new(sin, -cos)
}

/// Evenly spaced points after `from`, up to and including `to`.
pub fn samples(from: Vec2, to: Vec2, spacing: f32) -> impl Iterator<Item = Vec2> {
    /// More than any walk on a map takes. A host may put someone any distance off it.
    const MOST: f32 = 200_000.0;
    let count = (from.distance(to) / spacing).ceil().clamp(1.0, MOST);
    (1..count as u32).map(move |index| from.lerp(to, index as f32 / count)).chain([to])
}

/// A point as a message gives it, such as "(120, -40)".
pub fn xz_text(at: Vec2) -> String {
    format!("({:.0}, {:.0})", at.x.round() + 0.0, at.y.round() + 0.0)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn four_segments_at_a_time_find_the_first_that_is_nearest() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        // Whole metres on a small grid make many ties.
        let mut spot = || Vec2::from([(); 2].map(|()| f32::from(random.random_range(0..6_u8))));
        for count in (2..24).cycle().take(2_000) {
            let (points, point) = (Vec::from_iter((0..count).map(|_| spot())), spot());
            let away = |&index: &usize| {
                let (spot, _) = nearest_on_segment(point, points[index], points[index + 1]);
                spot.distance_squared(point).to_bits()
            };
            assert_eq!(nearest_segment(point, &points), (0..count - 1).min_by_key(away));
        }
    }
}
