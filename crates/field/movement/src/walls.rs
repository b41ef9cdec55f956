//! What a walker must keep clear of: buildings, barriers and obstacles.

use dragnet_map::{Building, NEAR_M, nearest_on_segment};
use glam::Vec2;

/// The room that he keeps from a wall, and the least that will do between two.
const CLEARANCE_M: f32 = 0.5;
pub(crate) const SQUEEZE_M: f32 = 0.25;
/// A step may pass this near to a corner.
const BRUSH_M: f32 = 0.9 * SQUEEZE_M;
/// He is between two walls when both are this near, on opposite sides of him.
const BETWEEN_M: f32 = NEAR_M;
const OPPOSITE_COSINE: f32 = -0.05;

pub(crate) fn has_room<'a>(walls: impl Iterator<Item = &'a Building> + Clone, at: Vec2) -> bool {
    let nearest = walls.clone().map(|it| it.distance(at)).fold(f32::MAX, f32::min);
    nearest >= CLEARANCE_M || (nearest >= SQUEEZE_M && is_between(walls, at))
}

/// Whether someone who comes `from` a point may stand `at` another. Someone who was put inside a
/// wall, or against one, may walk out of it.
pub(crate) fn leave_room<'a>(
    walls: impl Iterator<Item = &'a Building> + Clone,
    from: Vec2,
    at: Vec2,
) -> bool {
    let keeps = |room: f32| {
        walls.clone().all(|it| it.distance(at) >= room || it.distance(at) >= it.distance(from))
    };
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
