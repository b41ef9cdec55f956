//! The ground in squares of 20 m, which is coarse enough to ask thousands of questions a tick.

use dragnet_map::{Cover, FootwayKind, Map, STANDING_EYES_M, STEEPEST_WALK, Water, Woods, samples};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use wide::f32x4;

pub(super) const PATCH_M: f32 = 20.0;
const BRIDGE_STEP_M: f32 = 4.0;
/// The work of finding the effort of a metre of ground.
pub const EFFORT_STEPS_PER_M: f32 = 1.2;
/// Cover is sampled at this many points each way in a patch.
const SAMPLES: i32 = 3;
/// A metre of building hides as much as this many of wood.
const WALL_THICKNESS: f32 = 5.0;
/// On a slope of 1 in 1, a walker makes this many times less headway.
const SLOPE_TOIL: f32 = 4.0;
/// Heights are known only roughly, so a line this near the ground may or may not be clear.
const DOUBT_M: f32 = 1.0;

#[derive(Clone, Copy, Default)]
struct Patch {
    height: f32,
    /// The metres of wood in each metre of it, with buildings counted as thicker wood.
    screen: f32,
    is_wet: bool,
    /// Whether the ground rises too steeply to walk, from it to the next patch east or south.
    is_cliff: bool,
}

/// The ground in squares of 20 m.
pub struct Patches {
    /// The middle of the first.
    origin: Vec2,
    count: IVec2,
    all: Vec<Patch>,
}

impl Patches {
    pub(super) fn of(map: &Map) -> Self {
        let count = (map.size() / PATCH_M).as_ivec2().max(IVec2::splat(2));
        let origin = -(count - 1).as_vec2() * PATCH_M / 2.0;
        let middle = |it: i32| origin + IVec2::new(it % count.x, it / count.x).as_vec2() * PATCH_M;
        let middles = (0..count.element_product()).into_par_iter().map(middle);
        let mut patches = Self { origin, count, all: middles.map(|at| survey(map, at)).collect() };
        for building in &map.scenery().buildings {
            let pieces = (2.0 * building.half_size / PATCH_M).ceil().max(Vec2::ONE);
            let share = 4.0 * building.half_size.element_product()
                / pieces.element_product()
                / (PATCH_M * PATCH_M);
            for piece in (0..pieces.x as u32)
                .flat_map(|x| (0..pieces.y as u32).map(move |z| (x as f32, z as f32)))
            {
                let local = building.half_size * (2.0 * (Vec2::from(piece) + 0.5) / pieces - 1.0);
                let index = patches.index(building.centre + building.axis.rotate(local));
                patches.all[index].screen += WALL_THICKNESS * share;
            }
        }
        for index in 0..patches.all.len() {
            let is_last = (index + 1).is_multiple_of(count.x as usize);
            let next =
                [usize::from(!is_last), count.x as usize].map(|step| patches.all.get(index + step));
            let rises = next.map(|it| it.map_or(0.0, |it| it.height - patches.all[index].height));
            patches.all[index].is_cliff = Vec2::from(rises).length() > STEEPEST_WALK * PATCH_M;
        }
        for at in bridge_points(map) {
            let index = patches.index(at);
            patches.all[index] = Patch { height: map.on_top(at).y, ..Patch::default() };
        }
        patches
    }

    #[inline]
    pub fn is_dry(&self, at: Vec2) -> bool {
        at.abs().cmple(-self.origin).all() && !self.all[self.index(at)].is_wet
    }

    /// From 0 in the open to 1 in a wood or among houses.
    #[inline]
    pub fn cover(&self, at: Vec2) -> f32 {
        self.all[self.index(at)].screen.min(1.0)
    }

    pub fn height(&self, at: Vec2) -> f32 {
        self.heights(at.to_array().map(f32x4::splat)).to_array()[0]
    }

    /// The metres on the level that a straight walk is worth. `None` if deep water or a cliff is in the way.
    pub fn effort(&self, from: Vec2, to: Vec2) -> Option<f32> {
        let length = from.distance(to);
        let steps = (length / PATCH_M).ceil().max(1.0);
        let (run, mut height, mut effort) = (length / steps, self.height(from), 0.0);
        let start = self.index(from);
        for first in (0..steps as u32).step_by(4) {
            let ends = f32x4::from_array([1.0, 2.0, 3.0, 4.0]) + first as f32;
            let [half, at] = [ends - 0.5, ends].map(|it| between(from, to, it / steps));
            let (halves, ends, heights) = (self.places(half), self.places(at), self.heights(at));
            for lane in 0..(steps as u32 - first).min(4) as usize {
                let is_wet =
                    |(index, is_on_map): (usize, bool)| !is_on_map | self.all[index].is_wet;
                let is_cliff =
                    |(index, _): (usize, bool)| self.all[index].is_cliff & (index != start);
                // Someone who stands on a bank may walk away from it.
                let has_left_bank = first > 0 || lane > 0;
                let (half, end, next) = (halves[lane], ends[lane], heights.as_array()[lane]);
                if is_wet(end) | (has_left_bank & is_wet(half)) | is_cliff(half) | is_cliff(end) {
                    return None;
                }
                let rise = ((next - height).abs() / run.max(1.0)).min(1.0);
                (height, effort) = (next, effort + run * (1.0 + (SLOPE_TOIL - 1.0) * rise * rise));
            }
        }
        Some(effort)
    }

    /// How likely it is that two standing men have a clear view of each other, from 0 to 1.
    pub fn view(&self, from: Vec2, to: Vec2, woods: Woods) -> f32 {
        let length = from.distance(to);
        let steps = (length / PATCH_M).ceil().max(1.0);
        let ends = self.heights(between(from, to, f32x4::from_array([0.0, 1.0, 0.0, 0.0])));
        let [first, last, ..] = (ends + STANDING_EYES_M).to_array();
        let (mut lowest, mut wood) = (DOUBT_M, 0.0);
        for step in (0..steps as u32).step_by(4) {
            let share = (f32x4::from_array([0.5, 1.5, 2.5, 3.5]) + step as f32) / steps;
            let at = between(from, to, share);
            let clearances = first + (last - first) * share - self.heights(at);
            let lanes = clearances.to_array().into_iter().zip(self.places(at));
            for (clearance, (index, _)) in lanes.take((steps as u32 - step) as usize) {
                if clearance < woods.height {
                    wood += self.all[index].screen * length / steps;
                    lowest = lowest.min(clearance);
                }
            }
            if lowest <= -DOUBT_M || wood >= woods.depth + PATCH_M {
                return 0.0;
            }
        }
        (0.5 + 0.5 * lowest / DOUBT_M) * ((woods.depth + PATCH_M - wood) / (2.0 * PATCH_M)).min(1.0)
    }

    #[inline]
    fn index(&self, at: Vec2) -> usize {
        let cell =
            ((at - self.origin) / PATCH_M + 0.5).as_ivec2().clamp(IVec2::ZERO, self.count - 1);
        (cell.y * self.count.x + cell.x) as usize
    }

    /// For each of four points, its [`Self::index`] and whether it is on the map.
    #[inline(always)]
    fn places(&self, at: Points) -> [(usize, bool); 4] {
        let cell = |axis: usize| {
            let place = (at[axis] - self.origin[axis]) / PATCH_M + 0.5;
            within(place, self.count[axis] - 1).fast_trunc_int().to_array()
        };
        let is_within = |axis: usize| at[axis].abs().simd_le(f32x4::splat(-self.origin[axis]));
        let (x, z, is_on_map) = (cell(0), cell(1), (is_within(0) & is_within(1)).to_bitmask());
        std::array::from_fn(|it| {
            ((z[it] * self.count.x + x[it]) as usize, is_on_map >> it & 1 == 1)
        })
    }

    #[inline(always)]
    fn heights(&self, at: Points) -> f32x4 {
        let split = |axis: usize| {
            let place = within((at[axis] - self.origin[axis]) / PATCH_M, self.count[axis] - 1);
            let first = within(place, self.count[axis] - 2).fast_trunc_int();
            (first.to_array(), place - first.round_float())
        };
        let (((x, across), (z, down)), columns) = ((split(0), split(1)), self.count.x as usize);
        let mut corners = [[0.0; 4]; 4];
        for lane in 0..4 {
            let rows = &self.all[z[lane] as usize * columns + x[lane] as usize..][..columns + 2];
            (corners[0][lane], corners[1][lane]) = (rows[0].height, rows[1].height);
            (corners[2][lane], corners[3][lane]) = (rows[columns].height, rows[columns + 1].height);
        }
        let [own, east, south, far] = corners.map(f32x4::from_array);
        let (near, far) = (own + (east - own) * across, south + (far - south) * across);
        near + (far - near) * down
    }
}

/// Four points, as x and z.
type Points = [f32x4; 2];

#[inline(always)]
fn between(from: Vec2, to: Vec2, share: f32x4) -> Points {
    [from.x * (1.0 - share) + to.x * share, from.y * (1.0 - share) + to.y * share]
}

/// From 0 to `last`. What is not a number becomes 0.
#[inline(always)]
fn within(place: f32x4, last: i32) -> f32x4 {
    (place.simd_gt(f32x4::ZERO) & place).fast_min(f32x4::splat(last as f32))
}

/// Along road bridges, and along the footbridges and fords that are over water.
pub(super) fn bridge_points(map: &Map) -> impl Iterator<Item = Vec2> {
    let crossings = map
        .scenery()
        .footways
        .iter()
        .filter(|it| matches!(it.kind, FootwayKind::Bridge | FootwayKind::Ford));
    let points = crossings
        .flat_map(|it| it.stretches())
        .flat_map(|it| samples(it.ends[0].xz(), it.ends[1].xz(), BRIDGE_STEP_M));
    points
        .filter(|&at| map.terrain().water_level(at).is_some())
        .chain(map.network().bridge_points(BRIDGE_STEP_M))
}

fn survey(map: &Map, middle: Vec2) -> Patch {
    let (terrain, share) = (map.terrain(), 1.0 / (SAMPLES * SAMPLES) as f32);
    let height = terrain.height(middle);
    let mut patch = Patch { height, is_wet: terrain.is_sea(middle), ..Patch::default() };
    for sample in 0..SAMPLES * SAMPLES {
        let offset = IVec2::new(sample % SAMPLES, sample / SAMPLES) - SAMPLES / 2;
        let at = middle + offset.as_vec2() * PATCH_M / SAMPLES as f32;
        match terrain.cover(at) {
            Cover::Wood => patch.screen += share,
            // A stream is waded.
            Cover::Water => {
                patch.is_wet |=
                    map.water_at(Vec3::new(at.x, terrain.height(at), at.y)) == Water::Deep
            }
            Cover::Open | Cover::Field => {}
        }
    }
    patch
}

#[cfg(test)]
mod tests {
    use dragnet_map::{Blueprint, Footway, Terrain};

    use super::*;

    #[test]
    fn a_stream_and_a_footbridge_are_ways_across_and_a_river_is_none() {
        let crosses = |(radius, is_bridged): (f32, bool)| {
            let mut blueprint = Blueprint::new(Terrain::from_fn(Vec2::splat(400.0), |_| 10.0));
            blueprint.terrain.cover_strip(
                Vec2::new(9.0, -200.0),
                Vec2::new(9.0, 200.0),
                radius,
                Cover::Water,
            );
            let along = vec![Vec3::new(-20.0, 10.6, 10.0), Vec3::new(38.0, 10.6, 10.0)];
            blueprint.scenery.footways.extend(is_bridged.then_some(Footway {
                kind: FootwayKind::Bridge,
                along,
                width: 2.0,
            }));
            Patches::of(&blueprint.build())
                .effort(Vec2::new(-60.0, 10.0), Vec2::new(60.0, 10.0))
                .is_some()
        };
        assert_eq!([(3.0, false), (20.0, false), (20.0, true)].map(crosses), [true, false, true]);
    }
}
