//! What a walker must keep clear of: the map's buildings, or the obstacles that have been placed.

use dragnet_map::{Buckets, Building, nearest_on_segment};
use glam::Vec2;

use crate::doorways::Doorways;

/// The room that he keeps from a wall, and the least that will do between two.
pub(crate) const CLEARANCE_M: f32 = 0.5;
pub(crate) const SQUEEZE_M: f32 = 0.25;
/// A step may pass this near to a corner.
const BRUSH_M: f32 = 0.9 * SQUEEZE_M;
/// He is between two walls when both are this near, on opposite sides of him.
const BETWEEN_M: f32 = 1.0;
const OPPOSITE_COSINE: f32 = -0.05;
const BUCKET_M: f32 = 32.0;

pub(crate) struct Walls {
    pub all: Vec<Building>,
    buckets: Buckets,
    /// The gaps that one of these is a side of.
    pub doorways: Doorways,
}

impl Walls {
    /// They may form doorways with `others` too.
    pub fn new(all: Vec<Building>, others: Option<&Self>) -> Self {
        let bounds = |wall: &Building| {
            let reach = wall.half_size.length() + BETWEEN_M;
            (wall.centre - reach, wall.centre + reach)
        };
        let buckets = Buckets::new(BUCKET_M, &all.iter().map(bounds).collect::<Vec<_>>());
        let walls = Self { all, buckets, doorways: Doorways::default() };
        Self { doorways: Doorways::find(&walls, others), ..walls }
    }

    /// Those that may matter to someone at a point.
    pub fn at(&self, point: Vec2) -> impl Iterator<Item = &Building> + Clone {
        self.buckets.at(point).iter().map(|&index| &self.all[index as usize])
    }

    /// Those that may come within a distance of a point, each with its index.
    pub fn around(&self, point: Vec2, radius: f32) -> impl Iterator<Item = (usize, &Building)> {
        let found = self.buckets.around(point, radius).into_iter();
        found.map(|index| (index as usize, &self.all[index as usize]))
    }
}

/// Whether someone who comes `from` a point may stand `at` another. Someone who was put inside a
/// wall, or against one, may walk out of it.
pub(crate) fn leave_room<'a>(
    walls: impl Iterator<Item = &'a Building> + Clone,
    from: Vec2,
    at: Vec2,
) -> bool {
    let keeps = |room: f32| walls.clone().all(|it| it.distance(at) >= room.min(it.distance(from)));
    keeps(CLEARANCE_M) || (keeps(SQUEEZE_M) && is_between(walls, at))
}

/// Both ends of a step may have room, and it still goes through a thin wall or a slit.
pub(crate) fn is_in_the_way(wall: &Building, from: Vec2, to: Vec2) -> bool {
    let away = wall.distance(from);
    let brushes = |corner: Vec2| nearest_on_segment(corner, from, to).0.distance(corner) < BRUSH_M;
    (away > 0.0 && away < from.distance(to) + BRUSH_M)
        && (wall.is_crossed_by(from, to)
            || (away >= BRUSH_M && wall.corners().into_iter().any(brushes)))
}

fn is_between<'a>(walls: impl Iterator<Item = &'a Building> + Clone, at: Vec2) -> bool {
    let near = walls.filter(|wall| wall.distance(at) <= BETWEEN_M);
    let sides = near.map(|wall| (nearest_point(wall, at) - at).normalize_or_zero());
    sides.clone().any(|one| sides.clone().any(|other| one.dot(other) < OPPOSITE_COSINE))
}

pub(crate) fn nearest_point(wall: &Building, to: Vec2) -> Vec2 {
    wall.centre + wall.axis.rotate(wall.to_local(to).clamp(-wall.half_size, wall.half_size))
}
