//! The squares that the landscape is cut into.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dragnet::view::Landscape;

pub(super) const TILE_M: f32 = 256.0;
/// Up to each distance, the metres between the terrain's vertices.
pub(super) const DETAIL: [(f32, f32); 3] = [(450.0, 4.0), (1700.0, 16.0), (f32::INFINITY, 32.0)];
/// Height counts for less in that distance, since ground seen from above shows all its detail.
pub(super) const FORESHORTENING: Vec3 = Vec3::new(1.0, 0.25, 1.0);
/// A camera that has moved this far in a frame has jumped, and waits for all its tiles.
pub(super) const JUMP_M: f32 = 300.0;

#[derive(Component)]
pub(super) struct Tile {
    pub corner: Vec2,
    pub middle: Vec3,
    /// Zero until it has a mesh.
    pub spacing: f32,
    /// Points of pavement on or beside it, which coarse terrain must stay under.
    pub pavement: Vec<Vec3>,
}

/// Things sorted by the tile that they are on.
pub(super) struct Tiled<T> {
    pub origin: Vec2,
    pub tiles: BTreeMap<[i32; 2], T>,
}

impl<T: Default> Tiled<T> {
    pub fn new(landscape: &Landscape) -> Self {
        Self { origin: -landscape.size() / 2.0, tiles: BTreeMap::new() }
    }

    pub fn at(&mut self, at: Vec2) -> &mut T {
        self.tiles.entry(((at - self.origin) / TILE_M).floor().as_ivec2().to_array()).or_default()
    }
}
