//! The one shape of all that is solid: a box whose floor and roof may slope.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::{BarrierKind, Building};

/// Each block is found from this far outside it.
pub const NEAR_M: f32 = 1.0;
pub(super) const BUCKET_M: f32 = 16.0;
/// The height of someone on foot.
const BODY_M: f32 = 1.8;

/// What a block is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stuff {
    Building,
    /// A box that was placed in play.
    Obstacle,
    Barrier(BarrierKind),
    Tree,
    /// A bridge's deck or a tunnel's roof.
    Deck,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// Its outline on the map, and its height from floor to roof.
    pub plan: Building,
    /// The height of the middle of its floor.
    pub floor: f32,
    /// How much its floor and roof rise for each metre along its own two axes.
    pub slope: Vec2,
    pub stuff: Stuff,
    /// Which of the map's gates it is a leaf of.
    pub gate: Option<u32>,
}

impl Block {
    pub fn level(plan: Building, floor: f32, stuff: Stuff) -> Self {
        Self { plan, floor, slope: Vec2::ZERO, stuff, gate: None }
    }

    /// One whose floor runs from one point to another.
    pub(crate) fn along([from, to]: [Vec3; 2], width: f32, height: f32, stuff: Stuff) -> Self {
        let (axis, length) = ((to - from).xz().normalize_or(Vec2::X), from.xz().distance(to.xz()));
        let (middle, half_size) = (from.midpoint(to), Vec2::new(length, width) / 2.0);
        let plan = Building { centre: middle.xz(), axis, half_size, height };
        let slope = Vec2::X * (to.y - from.y) / length.max(0.01);
        Self { slope, ..Self::level(plan, middle.y, stuff) }
    }

    /// The middles of the two ends of its roof.
    pub fn ridge(&self) -> [Vec3; 2] {
        let Building { centre, axis, half_size, height } = self.plan;
        [-half_size.x, half_size.x].map(|along| {
            let at = centre + axis * along;
            Vec3::new(at.x, self.floor + height + self.slope.x * along, at.y)
        })
    }

    pub fn barrier(&self) -> Option<BarrierKind> {
        match self.stuff {
            Stuff::Barrier(kind) => Some(kind),
            _ => None,
        }
    }

    /// Whether someone on foot cannot walk through it. He climbs a low wall, and brushes past a tree.
    pub fn stops_people(&self) -> bool {
        !matches!(self.stuff, Stuff::Tree | Stuff::Deck | Stuff::Barrier(BarrierKind::LowWall))
    }

    /// Whether someone whose feet are at a point is neither over it nor under it.
    #[inline]
    pub fn is_level_with(&self, feet: Vec3) -> bool {
        (-BODY_M..self.plan.height).contains(&(feet.y - self.floor_at(feet.xz())))
    }

    /// The height of the part of its floor that is nearest a point.
    #[inline]
    pub fn floor_at(&self, point: Vec2) -> f32 {
        let half = self.plan.half_size;
        self.floor + self.slope.dot(self.plan.to_local(point).clamp(-half, half))
    }

    pub fn bounds(&self) -> (Vec2, Vec2) {
        let Building { centre, axis, half_size, .. } = self.plan;
        let reach = axis.abs() * half_size.x + axis.perp().abs() * half_size.y;
        (centre - reach, centre + reach)
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.to_local(point).abs().cmple(self.half_size()).all()
    }

    /// The share of a line that lies before it.
    #[inline]
    pub(super) fn entry(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let (from, half) = (self.to_local(from), self.half_size());
        let span = self.to_local(to) - from;
        let span = Vec3::select(span.cmpeq(Vec3::ZERO), Vec3::splat(1e-12), span);
        let (one, other) = ((-half - from) / span, (half - from) / span);
        let entry = one.min(other).max_element().max(0.0);
        (entry <= one.max(other).min_element().min(1.0)).then_some(entry)
    }

    /// In these axes it is a plain box about the origin.
    fn to_local(self, point: Vec3) -> Vec3 {
        let flat = self.plan.to_local(point.xz());
        flat.extend(point.y - self.floor - self.plan.height / 2.0 - self.slope.dot(flat))
    }

    fn half_size(&self) -> Vec3 {
        self.plan.half_size.extend(self.plan.height / 2.0)
    }
}
