//! Converts between our points and the `geo` crate's.

use geo::Coord;
use glam::Vec2;

pub(crate) fn coord(at: Vec2) -> Coord {
    at.as_dvec2().to_array().into()
}

pub(crate) fn point(at: Coord) -> Vec2 {
    Vec2::new(at.x as f32, at.y as f32)
}
