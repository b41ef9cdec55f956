//! Solid things that stand on the ground.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Barrier, Footway, Gate};

/// Everything solid on a map but the ground.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scenery {
    pub buildings: Vec<Building>,
    /// Trees that stand alone. A wood is ground cover, not a list of trees.
    pub trees: Vec<Tree>,
    pub power_lines: Vec<PowerLine>,
    pub masts: Vec<Mast>,
    #[serde(skip)]
    pub barriers: Vec<Barrier>,
    #[serde(skip)]
    pub gates: Vec<Gate>,
    #[serde(skip)]
    pub footways: Vec<Footway>,
    #[serde(skip)]
    pub compounds: Vec<Compound>,
}

/// An upright box.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Building {
    pub centre: Vec2,
    /// The unit vector along `half_size.x`.
    pub axis: Vec2,
    pub half_size: Vec2,
    /// From the highest ground under it to its roof.
    pub height: f32,
}

impl Building {
    pub fn corners(&self) -> [Vec2; 4] {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|signs| self.centre + self.axis.rotate(self.half_size * Vec2::from(signs)))
    }

    /// A point in the building's own axes.
    pub fn to_local(&self, point: Vec2) -> Vec2 {
        let offset = point - self.centre;
        Vec2::new(offset.dot(self.axis), self.axis.perp_dot(offset))
    }

    /// How far a point is from the walls; zero inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        (self.to_local(point).abs() - self.half_size).max(Vec2::ZERO).length()
    }

    /// Whether a line on the map passes through it.
    pub fn is_crossed_by(&self, from: Vec2, to: Vec2) -> bool {
        let [from, to] = [from, to].map(|end| self.to_local(end));
        let (middle, half) = (from.midpoint(to), (to - from) / 2.0);
        middle.abs().cmple(self.half_size + half.abs()).all()
            && half.perp_dot(middle).abs() <= self.half_size.dot(half.perp().abs())
    }

    /// The heights of its footing and its roof.
    pub fn floor_and_roof(&self, terrain: &crate::Terrain) -> (f32, f32) {
        let ground = self.corners().map(|corner| terrain.height(corner));
        let lowest = ground.into_iter().fold(f32::MAX, f32::min);
        (lowest - 1.0, ground.into_iter().fold(lowest, f32::max) + self.height)
    }
}

/// A trunk with a round crown on top.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tree {
    pub at: Vec2,
    pub height: f32,
    pub crown_radius: f32,
}

impl Tree {
    pub const TRUNK_RADIUS_M: f32 = 0.25;
}

/// Poles with a wire strung from top to top.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PowerLine {
    pub poles: Vec<Vec2>,
    pub height: f32,
}

impl PowerLine {
    pub const POLE_RADIUS_M: f32 = 0.15;
    pub const WIRE_RADIUS_M: f32 = 0.03;

    pub fn tops(&self, terrain: &crate::Terrain) -> Vec<Vec3> {
        let top = |&pole: &Vec2| Vec3::new(pole.x, terrain.height(pole) + self.height, pole.y);
        self.poles.iter().map(top).collect()
    }
}

/// A radio relay.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mast {
    pub at: Vec2,
    pub height: f32,
}

/// A prison yard. Its ring, gate, huts and the tower's stairs and platform are among the other scenery.
#[derive(Clone, Debug, PartialEq)]
pub struct Compound {
    pub name: String,
    pub centre: Vec2,
    /// The light over its gate, which shines all round after dark.
    pub lamp: Vec3,
    /// The middle of its watchtower's platform.
    pub tower: Vec3,
}
