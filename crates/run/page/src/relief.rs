//! The ground for a chart: its light and shade, its contours, and the outlines of what covers it.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use contour::{ContourBuilder, contour_rings};
use dragnet_map::{CELL_M, Cover, Map, STEEPEST_WALK, Terrain, Water};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

/// The most samples along a side: for outlines, for shade and for contours.
const SAMPLES: [i32; 3] = [2400, 900, 600];
const MOST_CONTOURS: f32 = 16.0;
/// From the north-west, as on printed maps.
const SUN: Vec3 = Vec3::new(-0.5, 0.707, -0.5);
pub(crate) const AREAS: [&str; 5] = ["field", "wood", "steep", "water", "deep"];

pub(crate) type Line = Vec<Vec2>;

/// Every so many of the terrain's vertices.
struct Grid<'a> {
    terrain: &'a Terrain,
    stride: i32,
    size: IVec2,
}

impl<'a> Grid<'a> {
    fn new(terrain: &'a Terrain, most: i32) -> Self {
        let stride = (terrain.vertices().max_element() + most - 1) / most;
        Self { terrain, stride, size: (terrain.vertices() - 1) / stride + 1 }
    }

    fn sample<T: Send>(&self, read: impl Fn(Vec2) -> T + Send + Sync) -> Vec<T> {
        let vertex =
            |index: i32| IVec2::new(index % self.size.x, index / self.size.x) * self.stride;
        let all = (0..self.size.element_product()).into_par_iter();
        all.map(|index| read(self.terrain.vertex_position(vertex(index)))).collect()
    }

    /// The contour library has a sample in the middle of its square.
    fn point(&self, x: f32, y: f32) -> Vec2 {
        (Vec2::new(x, y) - 0.5) * self.stride as f32 * CELL_M - self.terrain.size() / 2.0
    }
}

/// The rings round each of [`AREAS`]. One that is inside another is a hole.
pub(crate) fn outlines(map: &Map) -> Vec<Vec<Line>> {
    let (terrain, grid) = (map.terrain(), Grid::new(map.terrain(), SAMPLES[0]));
    let kinds = grid.sample(|at| {
        let (cover, normal) = (terrain.cover(at), terrain.normal(at));
        let water = map.water_at(Vec3::new(at.x, terrain.height(at), at.y));
        let is_steep = normal.xz().length() > STEEPEST_WALK * normal.y;
        [
            cover == Cover::Field,
            cover == Cover::Wood,
            is_steep,
            water != Water::Dry,
            water == Water::Deep,
        ]
    });
    let rings_of = |area: usize| {
        let mask: Vec<f32> = kinds.iter().map(|it| f32::from(it[area])).collect();
        let rings = contour_rings(&mask, 0.5, grid.size.x as usize, grid.size.y as usize);
        let rings = rings.into_iter().flatten();
        rings.map(|ring| ring.iter().map(|it| grid.point(it.x, it.y)).collect()).collect()
    };
    (0..AREAS.len()).into_par_iter().map(rings_of).collect()
}

pub(crate) fn contours(terrain: &Terrain) -> Vec<Line> {
    let (grid, (lowest, highest)) = (Grid::new(terrain, SAMPLES[2]), terrain.height_range());
    let lowest = lowest.max(0.0);
    let interval = ((highest - lowest) / MOST_CONTOURS / 10.0).ceil().max(1.0) * 10.0;
    let levels = (1..=MOST_CONTOURS as u8)
        .map(|it| ((lowest / interval).floor() + f32::from(it)) * interval);
    let (heights, levels) = (grid.sample(|at| terrain.height(at)), Vec::from_iter(levels));
    let builder = ContourBuilder::new(grid.size.x as usize, grid.size.y as usize, true);
    let found = builder.lines(&heights, &levels[..levels.partition_point(|&it| it < highest)]);
    let rings = found.iter().flatten().flat_map(|level| level.geometry());
    rings.map(|ring| ring.coords().map(|it| grid.point(it.x, it.y)).collect()).collect()
}

/// A grey picture as a data URL, in which level ground is mid-grey, and the metres between its pixels.
pub(crate) fn shade(terrain: &Terrain) -> io::Result<(String, f32)> {
    let grid = Grid::new(terrain, SAMPLES[1]);
    // Dropping the lowest bit shrinks the file, and cannot be seen.
    let pixels = grid.sample(|at| match terrain.is_sea(at) {
        true => 128,
        false => (128.5 + 300.0 * (terrain.normal(at).dot(SUN) - SUN.y)) as u8 & !1,
    });
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, grid.size.x as u32, grid.size.y as u32);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok((
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)),
        grid.stride as f32 * CELL_M,
    ))
}
