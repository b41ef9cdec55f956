//! Cuts and fills the terrain so that it meets each ribbon and stays under it.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use wide::f32x8;

use crate::covers::Covers;
use crate::ribbon::{SKIRT_M, Segment};
use crate::terrain::BAND_ROWS;
use crate::{CELL_M, Cover, Ribbon, Station, Terrain};

/// How far the verge lies below the pavement.
const VERGE_DROP_M: f32 = 0.12;
/// The least gap between pavement and terrain.
const CLEARANCE_M: f32 = 0.04;
/// Level ground beyond the shoulder. A cut needs more, as no cell under the road may climb its bank.
const CUT_VERGE_M: f32 = 4.5;
const FILL_VERGE_M: f32 = 3.0;
const REACH_M: f32 = 44.0;
/// How far past a segment's end its grade is taken to carry on.
const GRADE_REACH_M: f32 = 9.0;
const PROBE_SPACING_M: f32 = 0.7;
/// More than rounding can add to a height.
const ROUNDING_M: f32 = 0.001;

pub(super) fn carve(terrain: &mut Terrain, ribbons: &[Ribbon]) {
    let open = Segment::all(ribbons).into_iter().filter(|segment| !segment.is_tunnel(ribbons));
    let segments: Vec<[Station; 2]> = open.map(|segment| segment.ends(ribbons)).collect();
    let (columns, half) = (terrain.vertices().x as usize, terrain.size() / 2.0);
    let mut by_band = vec![Vec::new(); (terrain.vertices().y as usize).div_ceil(BAND_ROWS)];
    for ends in &segments {
        let (a, b) = (ends[0].at.xz(), ends[1].at.xz());
        let [first, last] = terrain.corners_within(a.min(b) - REACH_M, a.max(b) + REACH_M);
        if first.cmple(last).all() {
            let bands = first.y as usize / BAND_ROWS..=last.y as usize / BAND_ROWS;
            by_band[bands].iter_mut().for_each(|band| band.push((ends, [first, last])));
        }
    }
    terrain.bands_mut().zip(by_band).enumerate().for_each(|(index, ((heights, cover), near))| {
        let rows = index * BAND_ROWS..index * BAND_ROWS + heights.len() / columns;
        let mut band = Band { heights, cover, rows, columns, half };
        // Cuts come last, so that no embankment buries a lower road.
        let grounded = near.iter().filter(|(ends, _)| !ends[0].bridge && !ends[1].bridge);
        grounded.for_each(|&(ends, corners)| band.shape(ends, corners, fill));
        near.iter().for_each(|&(ends, corners)| band.shape(ends, corners, cut));
    });
    // Shaving only lowers the ground, so a segment that is clear of it now stays so.
    let shows = |ends: &&[Station; 2]| probes(ends).any(|it| excess(terrain, it) > -ROUNDING_M);
    let showing: Vec<_> = segments.par_iter().filter(shows).collect();
    showing.into_iter().flat_map(probes).for_each(|probe| shave_under(terrain, probe));
}

/// Eight vertices of a row, as one segment sees them.
struct Beside {
    ground: f32x8,
    /// The road's height there.
    road: f32x8,
    /// The distance beyond its shoulder.
    beyond: f32x8,
}

/// Their new heights, and the lanes in which the cover is cleared if it is, or else is not, water.
type Shaped = (f32x8, f32x8, bool);

#[inline]
fn fill(Beside { ground, road, beyond }: Beside) -> Shaped {
    let least = road - VERGE_DROP_M - bank_rise(beyond - FILL_VERGE_M);
    (ground.fast_max(least), ground.simd_lt(least), true)
}

#[inline]
fn cut(Beside { ground, road, beyond }: Beside) -> Shaped {
    let most = road - VERGE_DROP_M + bank_rise(beyond - CUT_VERGE_M);
    (ground.fast_min(most), beyond.simd_lt(f32x8::splat(CUT_VERGE_M)), false)
}

/// A bank steepens as it goes, so that it meets even a mountainside within reach.
#[inline]
fn bank_rise(distance: f32x8) -> f32x8 {
    let distance = distance.fast_max(f32x8::ZERO);
    distance * (0.45 + 0.025 * distance)
}

/// Some whole rows of the terrain.
struct Band<'a> {
    heights: &'a mut [f32],
    cover: Covers<&'a mut [u8]>,
    rows: Range<usize>,
    columns: usize,
    half: Vec2,
}

impl Band<'_> {
    /// Shapes the vertices between two corners to a segment.
    fn shape(
        &mut self,
        [from, to]: &[Station; 2],
        [first, last]: [IVec2; 2],
        shape: impl Fn(Beside) -> Shaped,
    ) {
        let (a, span) = (from.at.xz(), to.at.xz() - from.at.xz());
        let length = span.length().max(0.01);
        let (heading, grade) = (span / length, (to.at.y - from.at.y) / length);
        let half_span = from.half_span().max(to.half_span());
        let (bank, reach) = ((from.bank + to.bank) / 2.0, half_span + CUT_VERGE_M);
        let within =
            |it: f32x8, least, most| it.fast_max(f32x8::splat(least)).fast_min(f32x8::splat(most));
        let rows = self.rows.start.max(first.y as usize)..self.rows.end.min(last.y as usize + 1);
        let (lanes, end) =
            (f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]), last.x as usize + 1);
        for column in (first.x as usize..end).step_by(8) {
            let (x, count) =
                ((lanes + column as f32) * CELL_M - self.half.x, (end - column).min(8));
            let is_used = lanes.simd_lt(f32x8::splat(count as f32));
            for row in rows.clone() {
                let z = row as f32 * CELL_M - self.half.y;
                let (east, south) = (x - a.x, z - a.y);
                let along = east * heading.x + south * heading.y;
                let along = within(along, -GRADE_REACH_M, length + GRADE_REACH_M);
                let aside = within(heading.x * south - heading.y * east, -reach, reach);
                let share = (east * span.x + south * span.y) / span.length_squared().max(1e-9);
                let share = within(share, 0.0, 1.0);
                let off = [a.x + span.x * share - x, a.y + span.y * share - z];
                let beyond = (off[0] * off[0] + off[1] * off[1]).sqrt() - half_span;
                let road = from.at.y + grade * along + bank * aside;

                let index = (row - self.rows.start) * self.columns + column;
                let heights = &mut self.heights[index..];
                let padded = || std::array::from_fn(|lane| heights[lane.min(count - 1)]);
                let ground =
                    f32x8::from_array(heights.first_chunk().copied().unwrap_or_else(padded));
                let (shaped, cleared, is_water) = shape(Beside { ground, road, beyond });
                let shaped = is_used.select(shaped, ground).to_array();
                match heights.first_chunk_mut() {
                    Some(whole) => *whole = shaped,
                    None => heights[..count].copy_from_slice(&shaped[..count]),
                }
                let mut cleared = (cleared & is_used).to_bitmask();
                while cleared != 0 {
                    let vertex = index + cleared.trailing_zeros() as usize;
                    if (self.cover.get(vertex) == Cover::Water) == is_water {
                        self.cover.set(vertex, Cover::Open);
                    }
                    cleared &= cleared - 1;
                }
            }
        }
    }
}

/// Points all over a segment's pavement.
fn probes([from, to]: &[Station; 2]) -> impl Iterator<Item = Vec3> {
    let size = Vec2::new(from.at.distance(to.at), 2.0 * (from.half_span() + SKIRT_M));
    let count = (size / PROBE_SPACING_M).ceil().max(Vec2::ONE);
    (0..=count.y as u32).flat_map(move |across| {
        let side = across as f32 / count.y * 2.0 - 1.0;
        let [start, end] = [from, to].map(|station| station.across(side * station.half_span()));
        (0..=count.x as u32).map(move |along| start.lerp(end, along as f32 / count.x))
    })
}

fn excess(terrain: &Terrain, probe: Vec3) -> f32 {
    terrain.height(probe.xz()) + CLEARANCE_M - probe.y
}

/// Lowers a cell that still shows through the pavement.
fn shave_under(terrain: &mut Terrain, probe: Vec3) {
    let excess = excess(terrain, probe);
    if excess > 0.0 {
        terrain.triangle_at(probe.xz()).into_iter().for_each(|it| terrain.heights[it] -= excess);
    }
}
