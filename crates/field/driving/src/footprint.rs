//! Rectangles in plan view, and the arcs that vehicles move them along.

use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Footprint {
    pub centre: Vec2,
    pub heading: Vec2,
    /// Half its length and half its width.
    pub half: Vec2,
}

impl Footprint {
    /// Half its extent along and across a heading.
    pub fn extent(&self, along: Vec2) -> Vec2 {
        let (cos, sin) = (self.heading.dot(along).abs(), self.heading.perp_dot(along).abs());
        Vec2::new(self.half.x * cos + self.half.y * sin, self.half.x * sin + self.half.y * cos)
    }

    /// The widest gap between two along any of their sides. It is negative where they overlap.
    pub fn gap(&self, other: &Self) -> f32 {
        let from_sides_of = |own: &Self, other: &Self| {
            let offset = other.centre - own.centre;
            let apart = Vec2::new(offset.dot(own.heading), own.heading.perp_dot(offset)).abs();
            (apart - own.half - other.extent(own.heading)).max_element()
        };
        from_sides_of(self, other).max(from_sides_of(other, self))
    }
}

/// Where a vehicle's pivot is, and which way it faces.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Stance {
    pub at: Vec2,
    pub heading: Vec2,
}

impl Stance {
    /// After some metres along an arc. Negative metres are in reverse.
    pub fn advance(self, curvature: f32, metres: f32) -> Self {
        let half_turn = Vec2::from_angle(curvature * metres / 2.0);
        let chord = half_turn.rotate(self.heading);
        Self { at: self.at + chord * metres, heading: half_turn.rotate(chord) }
    }

    /// A point as metres ahead and to the right.
    pub fn to_local(self, point: Vec2) -> Vec2 {
        Vec2::new((point - self.at).dot(self.heading), self.heading.perp_dot(point - self.at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gap_is_between_sides_and_negative_in_an_overlap() {
        let truck = |x, z, heading| Footprint {
            centre: Vec2::new(x, z),
            heading,
            half: Vec2::new(4.0, 1.0),
        };
        assert_eq!(truck(0.0, 0.0, Vec2::X).gap(&truck(0.0, 2.5, Vec2::X)), 0.5);
        assert_eq!(truck(0.0, 0.0, Vec2::X).gap(&truck(7.0, 0.0, Vec2::Y)), 2.0);
        assert_eq!(truck(0.0, 0.0, Vec2::X).gap(&truck(4.5, 0.0, Vec2::Y)), -0.5);
    }

    #[test]
    fn reversing_along_an_arc_undoes_it() {
        let on = Stance { at: Vec2::ZERO, heading: Vec2::NEG_Y }.advance(0.1, 2.0);
        assert!(on.at.x > 0.0 && on.heading.x > 0.0, "a positive curvature turns right");
        assert!(on.advance(0.1, -2.0).at.length() < 1e-5);
    }
}
