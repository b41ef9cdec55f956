//! Grid references, which is how places are named on the radio.

use glam::Vec2;

use crate::Map;

const SQUARE_M: f32 = 100.0;

impl Map {
    /// The hundreds of metres east and north of the map's south-west corner, such as `043 027`.
    pub fn grid_reference(&self, at: Vec2) -> String {
        let square = self.square_of(at);
        format!("{:03} {:03}", square.x, square.y)
    }

    /// The middle of the square that a point's grid reference names.
    pub fn grid_middle(&self, at: Vec2) -> Vec2 {
        ((self.square_of(at) + 0.5) * SQUARE_M - self.size() / 2.0) * Vec2::new(1.0, -1.0)
    }

    fn square_of(&self, at: Vec2) -> Vec2 {
        let from_corner = at * Vec2::new(1.0, -1.0) + self.size() / 2.0;
        (from_corner.clamp(Vec2::ZERO, self.size()) / SQUARE_M).floor() + 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Blueprint, Terrain};

    #[test]
    fn a_reference_counts_east_and_then_north_from_the_south_west() {
        let map = Blueprint::new(Terrain::from_fn(Vec2::splat(2000.0), |_| 10.0)).build();
        assert_eq!(map.grid_reference(Vec2::new(-1000.0, 1000.0)), "000 000");
        assert_eq!(map.grid_reference(Vec2::new(230.0, -710.0)), "012 017");
        assert_eq!(map.grid_middle(Vec2::new(230.0, -710.0)), Vec2::new(250.0, -750.0));
    }
}
