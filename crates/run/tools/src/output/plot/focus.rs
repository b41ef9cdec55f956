//! The part of a map, and of a run, that a plot shows.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use dragnet_core::listed;
use dragnet_map::Map;
use glam::Vec2;

use super::canvas::Canvas;

const RADII_M: RangeInclusive<f32> = 20.0..=20_000.0;
const MIN_VIEW_M: f32 = 500.0;

/// A square about a point.
#[derive(Clone, Copy)]
pub struct Zoom {
    centre: Vec2,
    radius: f32,
}

impl Zoom {
    /// `around` is a place, a village, or `X,Z`. The error says what is wrong with it.
    pub fn new(
        around: &str,
        radius: f32,
        (map, places): (&Map, &BTreeMap<String, Vec2>),
    ) -> Result<Self, String> {
        let figures = || {
            let (x, z) = around.split_once(',')?;
            Some(Vec2::new(x.trim().parse().ok()?, z.trim().parse().ok()?))
        };
        let centre = places.get(around).copied().or_else(|| map.village(around)).or_else(figures);
        let centre = centre.ok_or_else(|| {
            let names = places.keys().chain(map.labels().iter().map(|label| &label.name));
            format!("unknown place {around:?}; give X,Z or one of: {}", listed(names))
        })?;
        if !map.contains(centre) {
            return Err(format!("({}, {}) is off the map", centre.x, centre.y));
        }
        RADII_M.contains(&radius).then_some(Self { centre, radius }).ok_or_else(|| {
            format!(
                "a radius of {radius} m is out of range; allowed: {} to {}",
                RADII_M.start(),
                RADII_M.end()
            )
        })
    }

    pub(super) fn canvas(self, map_size: Vec2) -> Canvas {
        inside(self.centre, Vec2::splat(2.0 * self.radius), map_size)
    }
}

/// The part of the map where something happened, or all of it if nothing did.
pub(super) fn frame(points: impl Iterator<Item = Vec2>, map_size: Vec2) -> Canvas {
    let (low, high) =
        points.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
    if low.x > high.x {
        return inside(Vec2::ZERO, map_size, map_size);
    }
    let span = (high - low).max_element().max(MIN_VIEW_M);
    inside(low.midpoint(high), (high - low).max(Vec2::splat(span / 2.0)) + span / 4.0, map_size)
}

fn inside(centre: Vec2, size: Vec2, map_size: Vec2) -> Canvas {
    let size = size.min(map_size);
    let centre = centre.clamp((size - map_size) / 2.0, (map_size - size) / 2.0);
    Canvas::new(centre - size / 2.0, centre + size / 2.0)
}
