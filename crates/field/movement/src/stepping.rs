//! Where one step leads, and how fast it is taken.

use dragnet_core::TICK_S;
use dragnet_map::{BarrierKind, Block, Building, GateState, Map, Solids, Stuff, Water, samples};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::footpaths::Footpaths;
use crate::means::Means;
use crate::walls::{has_room, is_in_the_way, leave_room};

/// The longest step that is tested at once.
pub(crate) const STEP_M: f32 = 0.7;
/// The highest that someone steps up onto pavement. A bridge above that is walked under.
pub(crate) const STEP_UP_M: f32 = 1.0;
/// The furthest that someone steps down.
pub(crate) const MAX_DROP_M: f32 = 1.2;
/// On a slope of 1 in 1, a walker makes this many times less headway.
const SLOPE_TOIL: f32 = 4.0;
const WADING_SHARE: f32 = 0.5;
/// He is climbing a low wall from this near it, and takes that long to get over.
const CLIMBING_M: f32 = 0.3;
const CLIMBING_S: f32 = 2.0;

/// Which gates are in the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gates {
    Shut,
    /// Those that someone cannot simply open.
    ShutTo(Means),
    All,
}

impl Gates {
    /// Whatever is no gate is always in the way.
    #[inline]
    fn include(self, solids: Solids, block: &Block) -> bool {
        match (self, block.gate.map(|gate| solids.gate_state(gate))) {
            (Self::All, _) | (_, None) => true,
            (_, Some(GateState::Open)) | (Self::ShutTo(_), Some(GateState::Shut)) => false,
            (gates, _) => gates != Self::ShutTo(Means::Keys),
        }
    }
}

impl Footpaths {
    /// Where a short step leads, unless into a wall, deep water or too steep a slope, or off a bridge or the map.
    pub fn step(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        self.step_among(Gates::Shut, from, to)
    }

    pub(crate) fn step_among(&self, gates: Gates, from: Vec3, to: Vec2) -> Option<Vec3> {
        let at = ground_at(self.map(), from, to);
        is_sound(self.map(), from, at).then_some(())?;
        // They are gone through several times, and there are mostly none.
        let blocks: Vec<&Block> = self.blocks_at(gates, at).collect();
        let (walls, start) = (blocks.iter().map(|block| &block.plan), from.xz());
        // He comes into no building from over it or under it.
        let is_entered = |&block: &&Block| {
            block.plan.distance(to) == 0.0
                && !self.blocks_at(gates, from).any(|it| std::ptr::eq(it, block))
        };
        (!blocks.iter().any(is_entered)
            && leave_room(walls.clone(), start, to)
            && !walls.clone().any(|wall| is_in_the_way(wall, start, to)))
        .then_some(at)
    }

    /// Goes straight to a point if it can, and says at what height it arrives.
    pub(crate) fn cross(&self, gates: Gates, from: Vec3, to: Vec2) -> Option<Vec3> {
        samples(from.xz(), to, STEP_M).try_fold(from, |at, next| self.step_among(gates, at, next))
    }

    /// How far someone gets who goes straight for a point nearby.
    pub fn towards(&self, from: Vec3, to: Vec2) -> Vec3 {
        let start = ground_at(self.map(), from, from.xz());
        let step = |at: Vec3, next| self.step(at, next).ok_or(at);
        samples(from.xz(), to, STEP_M / 2.0).try_fold(start, step).unwrap_or_else(|short| short)
    }

    /// Whether the straight line from one point to another can be walked.
    pub fn is_straight_walk(&self, from: Vec2, to: Vec2) -> bool {
        self.cross(Gates::Shut, self.map().on_top(from), to).is_some()
    }

    /// Whether a point is dry, gentle and clear of walls, and so a place to be sent to.
    pub fn can_stand_at(&self, at: Vec2) -> bool {
        self.is_dry(at) && self.is_footing(Gates::Shut, self.map().on_top(at))
    }

    pub fn is_dry(&self, at: Vec2) -> bool {
        let map = self.map();
        map.contains(at)
            && map.terrain().water_level(at).is_none_or(|level| map.on_top(at).y >= level)
    }

    /// Whether a walk can pass a point of the ground.
    pub(crate) fn is_footing(&self, gates: Gates, at: Vec3) -> bool {
        let map = self.map();
        map.contains(at.xz())
            && map.water_at(at) != Water::Deep
            && !map.is_too_steep(at)
            && has_room(self.walls_at(gates, at), at.xz())
    }

    /// What may stop someone whose feet are at a point, or near it.
    #[inline]
    pub(crate) fn blocks_at(&self, gates: Gates, at: Vec3) -> impl Iterator<Item = &Block> + Clone {
        let solids = self.solids();
        solids.at(at.xz()).filter(move |it| {
            is_near(it, at.xz())
                && it.stops_people()
                && it.is_level_with(at)
                && gates.include(solids, it)
                && (it.stuff == Stuff::Obstacle || !is_underground(solids.map, at))
        })
    }

    pub(crate) fn walls_at(
        &self,
        gates: Gates,
        at: Vec3,
    ) -> impl Iterator<Item = &Building> + Clone {
        self.blocks_at(gates, at).map(|block| &block.plan)
    }

    /// A stride along a way that was tested in longer steps. Between two of those he may clip the
    /// edge of a deck or a tunnel, and there he keeps his level.
    pub(crate) fn stride_along_way(&self, from: Vec3, corner: Vec2, pace: f32) -> Vec3 {
        let (next, is_level) =
            (self.stride(from, corner, pace), |at: Vec3| (at.y - from.y).abs() <= MAX_DROP_M);
        let ahead = |share: f32| {
            ground_at(self.map(), from, from.xz().move_towards(corner, share * STEP_M))
        };
        let is_clipped =
            !is_level(next) && [0.25, 0.5, 0.75, 1.0].map(ahead).into_iter().any(is_level);
        if is_clipped { next.with_y(from.y) } else { next }
    }

    /// Where one tick's walking towards a point leads. Slopes, water and low walls slow it.
    pub fn stride(&self, from: Vec3, towards: Vec2, mut pace: f32) -> Vec3 {
        let (map, solids) = (self.map(), self.solids());
        let a_metre_on = from.xz() + (towards - from.xz()).normalize_or_zero();
        let rise = (ground_at(map, from, a_metre_on).y - from.y).abs().min(1.0);
        pace /= 1.0 + (SLOPE_TOIL - 1.0) * rise * rise;
        if map.is_under_water(from) {
            pace *= WADING_SHARE;
        }
        let is_climbed = |it: &&Block| {
            it.barrier() == Some(BarrierKind::LowWall)
                && it.plan.distance(from.xz()) < CLIMBING_M
                && it.is_level_with(from)
                && solids.is_shut(it)
        };
        if let Some(wall) = solids.at(from.xz()).find(is_climbed) {
            pace = pace.min(2.0 * (CLIMBING_M + wall.plan.half_size.y) / CLIMBING_S);
        }
        ground_at(map, from, from.xz().move_towards(towards, pace * TICK_S))
    }
}

/// In a tunnel, and too deep to step out of it. No building's footing is in his way there.
fn is_underground(map: &Map, at: Vec3) -> bool {
    at.y < map.terrain().height(at.xz()) - MAX_DROP_M
}

/// A quick test that rules out most of the blocks in a bucket.
#[inline]
fn is_near(block: &Block, point: Vec2) -> bool {
    let reach = block.plan.half_size.element_sum() + dragnet_map::NEAR_M;
    block.plan.centre.distance_squared(point) <= reach * reach
}

/// Someone who was put on a cliff may go down it, and from deep water he may make for the nearest bank.
fn is_sound(map: &Map, from: Vec3, at: Vec3) -> bool {
    let makes_for_the_bank = || {
        let is_nearer = |bank: Vec2| bank.distance(at.xz()) <= bank.distance(from.xz());
        map.water_at(from) == Water::Deep && map.bank_near(from.xz()).is_none_or(is_nearer)
    };
    map.contains(at.xz())
        && ((at.y - from.y).abs() <= MAX_DROP_M || (at.y < from.y && map.is_too_steep(from)))
        && (map.water_at(at) != Water::Deep || makes_for_the_bank())
        && (!map.is_too_steep(at) || (at.y <= from.y && map.is_too_steep(from)))
}

/// The ground at a point, on the walker's own level.
pub(crate) fn ground_at(map: &Map, from: Vec3, to: Vec2) -> Vec3 {
    map.ground_below(Vec3::new(to.x, from.y + STEP_UP_M, to.y))
}
