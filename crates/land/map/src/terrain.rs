//! The height field and what grows or stands on it.

use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};
use wide::f32x8;

use crate::Cover;
use crate::covers::{COVERS_PER_BYTE, Covers};

/// The longest side that a map may have.
pub const MAX_SIDE_M: f32 = 16_000.0;
/// The spacing of the height field's vertices.
pub const CELL_M: f32 = 4.0;
/// How far a lake's or river's surface is above its bed.
const INLAND_WATER_DEPTH_M: f32 = 1.2;
/// Land that is higher than this needs no dyke.
const DRY_M: f32 = 0.5;
const STEPS_PER_METRE: f32 = 100.0;
/// A thread takes so many rows at a time. Their covers fill whole bytes.
pub(crate) const BAND_ROWS: usize = 8 * COVERS_PER_BYTE;

/// A grid of heights centred on the origin, north row first.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "PackedTerrain")]
pub struct Terrain {
    vertices: IVec2,
    pub(crate) heights: Vec<f32>,
    pub(crate) cover: Covers,
    /// Whether the sea is kept from each vertex, however low it lies. Empty if from none.
    pub(crate) land: Vec<bool>,
}

impl Terrain {
    /// Samples `height` over an area of at least `size`.
    pub fn from_fn(size: Vec2, mut height: impl FnMut(Vec2) -> f32) -> Self {
        let mut terrain = Self::flat(size);
        let half = terrain.size() / 2.0;
        terrain.vertices_within(-half, half).for_each(|(it, at)| terrain.heights[it] = height(at));
        terrain
    }

    /// The same, on every core.
    pub fn par_from_fn(size: Vec2, height: impl Fn(Vec2) -> f32 + Sync) -> Self {
        let mut terrain = Self::flat(size);
        let corner = terrain.vertex_position(IVec2::ZERO);
        terrain.rows_mut().for_each(|(z, heights)| {
            for (column, own) in heights.iter_mut().enumerate() {
                *own = height(Vec2::new(column as f32 * CELL_M + corner.x, z));
            }
        });
        terrain
    }

    /// Open ground at height zero, over an area of at least `size`.
    pub(crate) fn flat(size: Vec2) -> Self {
        let vertices = (size / CELL_M).ceil().as_ivec2().max(IVec2::ONE) + 1;
        let count = vertices.element_product() as usize;
        let (heights, cover) = (vec![0.0; count], Covers::open(count));
        Self { vertices, heights, cover, land: Vec::new() }
    }

    /// Each row's z and heights.
    pub(crate) fn rows_mut(&mut self) -> impl IndexedParallelIterator<Item = (f32, &mut [f32])> {
        let north = self.size().y / 2.0;
        let rows = self.heights.par_chunks_mut(self.vertices.x as usize);
        rows.enumerate().map(move |(row, heights)| (row as f32 * CELL_M - north, heights))
    }

    /// The heights and cover of each [`BAND_ROWS`] rows.
    pub(crate) fn bands_mut(
        &mut self,
    ) -> impl IndexedParallelIterator<Item = (&mut [f32], Covers<&mut [u8]>)> {
        let count = BAND_ROWS * self.vertices.x as usize;
        let covers = self.cover.0.par_chunks_mut(count / COVERS_PER_BYTE).map(Covers);
        self.heights.par_chunks_mut(count).zip(covers)
    }

    /// Width and depth.
    #[inline]
    pub fn size(&self) -> Vec2 {
        (self.vertices - 1).as_vec2() * CELL_M
    }

    /// The count of columns and of rows.
    pub fn vertices(&self) -> IVec2 {
        self.vertices
    }

    #[inline]
    pub fn vertex_height(&self, vertex: IVec2) -> f32 {
        self.heights[self.index(vertex)]
    }

    pub fn vertex_position(&self, vertex: IVec2) -> Vec2 {
        vertex.as_vec2() * CELL_M - self.size() / 2.0
    }

    /// The lowest and highest ground.
    pub fn height_range(&self) -> (f32, f32) {
        self.heights.iter().fold((f32::MAX, f32::MIN), |(low, high), &h| (low.min(h), high.max(h)))
    }

    #[inline]
    pub fn height(&self, point: Vec2) -> f32 {
        self.height_and_slope(point).0
    }

    pub fn normal(&self, point: Vec2) -> Vec3 {
        let slope = self.height_and_slope(point).1;
        Vec3::new(-slope.x, 1.0, -slope.y).normalize()
    }

    #[inline]
    pub fn cover(&self, point: Vec2) -> Cover {
        self.cover.get(self.nearest_vertex(point))
    }

    /// The sea is wherever the ground is below zero and is not kept dry.
    pub fn is_sea(&self, point: Vec2) -> bool {
        self.height(point) < 0.0 && !self.is_kept_dry(point)
    }

    /// Whether the sea is kept from a point, as from land behind a dyke.
    #[inline]
    pub fn is_kept_dry(&self, point: Vec2) -> bool {
        !self.land.is_empty() && self.land[self.nearest_vertex(point)]
    }

    /// Gives each vertex, by its index and height, a new height and whether it is kept dry.
    pub fn shape_shore(&mut self, shape: impl Fn(usize, f32) -> (f32, bool)) {
        (self.heights, self.land) =
            self.heights.iter().enumerate().map(|(index, &height)| shape(index, height)).unzip();
    }

    /// The share of the map that is under the sea, a lake or a river.
    pub fn water_fraction(&self) -> f32 {
        let is_wet = |&index: &usize| self.is_wet_at(index);
        (0..self.heights.len()).filter(is_wet).count() as f32 / self.heights.len() as f32
    }

    pub(crate) fn is_wet(&self, vertex: IVec2) -> bool {
        self.is_wet_at(self.index(vertex))
    }

    fn is_wet_at(&self, index: usize) -> bool {
        let is_sea = self.heights[index] < 0.0 && self.land.get(index) != Some(&true);
        is_sea || self.cover.get(index) == Cover::Water
    }

    /// The height of the water's surface, where there is water.
    #[inline]
    pub fn water_level(&self, point: Vec2) -> Option<f32> {
        let ground = self.height(point);
        if ground < 0.0 && !self.is_kept_dry(point) {
            Some(0.0)
        } else {
            (self.cover(point) == Cover::Water).then_some(ground + INLAND_WATER_DEPTH_M)
        }
    }

    /// Covers the inside of a polygon. A ring within another is a hole.
    pub fn cover_polygon(&mut self, rings: &[Vec<Vec2>], cover: Cover) {
        let edges = rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
        let half = self.size() / 2.0;
        let mut crossings = Vec::new();
        for (&from, &to) in edges {
            let row_at = |z: f32| (((z + half.y) / CELL_M).ceil() as i32).clamp(0, self.vertices.y);
            for row in row_at(from.y.min(to.y))..row_at(from.y.max(to.y)) {
                let z = self.vertex_position(IVec2::new(0, row)).y;
                let x = from.x + (to.x - from.x) * (z - from.y) / (to.y - from.y);
                let column = (((x + half.x) / CELL_M).ceil() as i32).clamp(0, self.vertices.x);
                crossings.push((row, column));
            }
        }
        crossings.sort_unstable();
        for span in crossings.chunks_exact(2) {
            let [from, to] = [span[0], span[1]].map(|(row, x)| self.index(IVec2::new(x, row)));
            (from..to).for_each(|index| self.cover.set(index, cover));
        }
    }

    /// Covers the ground within `radius` of a segment.
    pub fn cover_strip(&mut self, from: Vec2, to: Vec2, radius: f32, cover: Cover) {
        for (index, at) in self.vertices_within(from.min(to) - radius, from.max(to) + radius) {
            if crate::nearest_on_segment(at, from, to).0.distance(at) <= radius {
                self.cover.set(index, cover);
            }
        }
    }

    /// Digs a bed under all inland water.
    pub(crate) fn sink_water(&mut self) {
        for (index, height) in self.heights.iter_mut().enumerate() {
            if self.cover.get(index) == Cover::Water {
                *height -= INLAND_WATER_DEPTH_M;
            }
        }
    }

    /// Puts a vertex of a finished terrain under inland water whose surface is at `level`.
    pub(crate) fn flood(&mut self, index: usize, level: f32) {
        self.cover.set(index, Cover::Water);
        self.heights[index] = height_steps(level - INLAND_WATER_DEPTH_M) as f32 / STEPS_PER_METRE;
    }

    /// Where all land is well above the sea, height alone tells them apart.
    pub(crate) fn drop_land_mask_if_unneeded(&mut self) {
        if self.land.iter().zip(&self.heights).all(|(&land, &height)| !land || height > DRY_M) {
            self.land = Vec::new();
        }
    }

    /// Rounds heights as the map file does, so a map plays the same before and after saving.
    pub(crate) fn quantise(&mut self) {
        self.rows_mut().for_each(|(_, heights)| {
            heights.iter_mut().for_each(|it| *it = height_steps(*it) as f32 / STEPS_PER_METRE);
        });
    }

    /// The first and the last vertex in a box.
    pub(crate) fn corners_within(&self, min: Vec2, max: Vec2) -> [IVec2; 2] {
        let half = self.size() / 2.0;
        let first = ((min + half) / CELL_M).ceil().as_ivec2().max(IVec2::ZERO);
        [first, ((max + half) / CELL_M).floor().as_ivec2().min(self.vertices - 1)]
    }

    /// The index and position of each vertex in a box.
    pub(crate) fn vertices_within(
        &self,
        min: Vec2,
        max: Vec2,
    ) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        let (half, columns) = (self.size() / 2.0, self.vertices.x);
        let [first, last] = self.corners_within(min, max);
        (first.y..=last.y).flat_map(move |row| {
            (first.x..=last.x).map(move |column| {
                let at = IVec2::new(column, row).as_vec2() * CELL_M - half;
                ((row * columns + column) as usize, at)
            })
        })
    }

    /// The indices of the vertices of the triangle under a point.
    pub(crate) fn triangle_at(&self, point: Vec2) -> [usize; 3] {
        let (cell, within) = self.cell(point);
        let corner = if within.element_sum() <= 1.0 { cell } else { cell + 1 };
        [corner, cell + IVec2::X, cell + IVec2::Y].map(|vertex| self.index(vertex))
    }

    /// Each cell is split from its north-east corner to its south-west one, as its collider is.
    #[inline]
    pub(crate) fn height_and_slope(&self, point: Vec2) -> (f32, Vec2) {
        let (cell, within) = self.cell(point);
        let east = self.vertex_height(cell + IVec2::X);
        let south = self.vertex_height(cell + IVec2::Y);
        let rise = if within.element_sum() <= 1.0 {
            Vec2::new(east, south) - self.vertex_height(cell)
        } else {
            self.vertex_height(cell + 1) - Vec2::new(south, east)
        };
        (east + rise.dot(within - Vec2::X), rise / CELL_M)
    }

    /// [`Self::height`] and [`Self::cover`] of eight points at once.
    #[inline]
    pub(crate) fn survey(&self, x: f32x8, z: f32x8) -> (f32x8, [Cover; 8]) {
        let split = |at: f32x8, half: f32, vertices: i32| {
            let scaled = (at + half) * (1.0 / CELL_M);
            let cell = scaled.max(f32x8::ZERO).fast_min(f32x8::splat((vertices - 2) as f32));
            let cell = cell.fast_trunc_int();
            let within = (scaled - cell.round_float()).max(f32x8::ZERO).fast_min(f32x8::ONE);
            (cell.to_array(), within, (within + 0.5).fast_trunc_int().to_array())
        };
        let (half, columns) = (self.size() / 2.0, self.vertices.x as usize);
        let (column, across, right) = split(x, half.x, self.vertices.x);
        let (row, down, below) = split(z, half.y, self.vertices.y);
        let (mut corners, mut covers) = ([[0.0; 8]; 4], [Cover::Open; 8]);
        for lane in 0..8 {
            let first = row[lane] as usize * columns + column[lane] as usize;
            let rows = &self.heights[first..first + columns + 2];
            (corners[0][lane], corners[1][lane]) = (rows[0], rows[1]);
            (corners[2][lane], corners[3][lane]) = (rows[columns], rows[columns + 1]);
            covers[lane] =
                self.cover.get(first + below[lane] as usize * columns + right[lane] as usize);
        }
        let [own, east, south, far] = corners.map(f32x8::from_array);
        let is_near = (across + down).simd_le(f32x8::ONE);
        let rise_x = is_near.select(east - own, far - south);
        let rise_z = is_near.select(south - own, far - east);
        (east + (rise_x * (across - 1.0) + rise_z * down), covers)
    }

    #[inline]
    fn nearest_vertex(&self, point: Vec2) -> usize {
        let (cell, within) = self.cell(point);
        self.index(cell + (within + 0.5).as_ivec2())
    }

    #[inline]
    pub(crate) fn cell(&self, point: Vec2) -> (IVec2, Vec2) {
        let scaled = (point + self.size() / 2.0) / CELL_M;
        let cell = scaled.as_ivec2().clamp(IVec2::ZERO, self.vertices - 2);
        (cell, (scaled - cell.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE))
    }

    #[inline]
    fn index(&self, vertex: IVec2) -> usize {
        (vertex.y * self.vertices.x + vertex.x) as usize
    }
}

/// Catmull-Rom weights of four evenly spaced samples, at a fraction between the middle two.
pub fn cubic_weights(t: f32) -> [f32; 4] {
    let (square, cube) = (t * t, t * t * t);
    [
        -0.5 * cube + square - 0.5 * t,
        1.5 * cube - 2.5 * square + 1.0,
        -1.5 * cube + 2.0 * square + 0.5 * t,
        0.5 * (cube - square),
    ]
}

fn height_steps(height: f32) -> i32 {
    // It is `round`, which on x86-64 is a slow call.
    let steps = f64::from(height * STEPS_PER_METRE);
    (steps + 0.5_f64.copysign(steps)) as i32
}

/// Heights as centimetre differences from the vertex before, which compress well.
#[derive(Deserialize)]
pub(crate) struct PackedTerrain {
    pub vertices: IVec2,
    pub rises: Vec<i32>,
    pub cover: Vec<Cover>,
}

/// As a [`PackedTerrain`], with no copy of it made.
impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Rises<'a>(&'a [f32]);
        impl Serialize for Rises<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let (steps, mut last) = (self.0.iter().map(|&height| height_steps(height)), 0);
                serializer
                    .collect_seq(steps.map(|it| it.wrapping_sub(std::mem::replace(&mut last, it))))
            }
        }
        struct Unpacked<'a>(&'a Terrain);
        impl Serialize for Unpacked<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq((0..self.0.heights.len()).map(|it| self.0.cover.get(it)))
            }
        }
        (self.vertices, Rises(&self.heights), Unpacked(self)).serialize(serializer)
    }
}

impl TryFrom<PackedTerrain> for Terrain {
    type Error = &'static str;

    fn try_from(
        PackedTerrain { vertices, rises, cover }: PackedTerrain,
    ) -> Result<Self, Self::Error> {
        let sides = 2..=(MAX_SIDE_M / CELL_M) as i32 + 1;
        if !(sides.contains(&vertices.x) && sides.contains(&vertices.y))
            || [rises.len(), cover.len()] != [vertices.element_product() as usize; 2]
        {
            return Err("the terrain is not the size that it claims");
        }
        let mut steps = 0_i32;
        let heights = rises.into_iter().map(|rise| {
            steps = steps.wrapping_add(rise);
            steps as f32 / STEPS_PER_METRE
        });
        Ok(Self {
            vertices,
            heights: heights.collect(),
            cover: Covers::of(&cover),
            land: Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_survey_gives_the_same_bits_as_single_questions_also_off_the_map() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut terrain =
            Terrain::from_fn(Vec2::new(40.0, 24.0), |_| random.random_range(1.0..9.0));
        terrain.cover_strip(Vec2::ZERO, Vec2::splat(9.0), 6.0, Cover::Wood);
        for _ in 0..500 {
            let [x, z] = [(); 2].map(|()| [(); 8].map(|()| random.random_range(-25.0..25.0)));
            let (heights, covers) = terrain.survey(f32x8::from_array(x), f32x8::from_array(z));
            let points: [Vec2; 8] = std::array::from_fn(|lane| Vec2::new(x[lane], z[lane]));
            assert_eq!(heights.to_array(), points.map(|at| terrain.height(at)));
            assert_eq!(covers, points.map(|at| terrain.cover(at)));
        }
    }
}
