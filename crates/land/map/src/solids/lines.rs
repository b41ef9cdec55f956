//! Asks what is solid near a point, or along a line.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::block::{BUCKET_M, Block, Stuff};
use super::changes::Changes;
use crate::{BarrierKind, Gate, GateState, MAX_SIDE_M, Map, Woods};

/// A hand reaches out at this height.
const WAIST_M: f32 = 1.0;
/// Sound bends over what is lower than this, such as a wall or a bank.
const BENDS_OVER_M: f32 = 3.2;
/// A round gets through this many times as much wood as can be seen through.
const ROUND_IN_WOOD: f32 = 2.0;
/// A stone leaves the hand at this height, and rises by this share of its range, as one thrown at 45° does.
const THROWING_M: f32 = 1.7;
const LOB: f32 = 0.25;
const ARC_CHORDS: u8 = 12;
/// A stone that hits something falls this far before it.
const REBOUND_M: f32 = 0.5;

/// What goes from one point to another in a straight line. A body is asked about by
/// [`Block::stops_people`], since it goes round things.
#[derive(Clone, Copy, Debug)]
pub enum Passer {
    Eye(Woods),
    Round(Woods),
    /// Its ends are points of the ground. What is in its way only muffles it.
    Sound(Woods),
    /// Its ends are points of the ground. What is inside a building can be reached from outside.
    Hand,
    Stone,
}

impl Passer {
    fn is_stopped_by(self, stuff: Stuff) -> bool {
        use BarrierKind::{Cliff, Fence, Hedge};
        match self {
            Self::Eye(_) | Self::Sound(_) => !matches!(stuff, Stuff::Barrier(Fence | Cliff)),
            Self::Round(_) => !matches!(stuff, Stuff::Barrier(Fence | Hedge | Cliff)),
            Self::Hand => stuff != Stuff::Tree,
            Self::Stone => !matches!(stuff, Stuff::Tree | Stuff::Barrier(Cliff)),
        }
    }

    fn lift(self) -> Vec3 {
        match self {
            Self::Hand => Vec3::Y * WAIST_M,
            Self::Sound(_) => Vec3::Y * BENDS_OVER_M,
            _ => Vec3::ZERO,
        }
    }

    /// `None` for one that follows the lie of the land.
    fn woods(self) -> Option<Woods> {
        match self {
            Self::Eye(woods) | Self::Sound(woods) => Some(woods),
            Self::Round(woods) => Some(Woods { depth: woods.depth * ROUND_IN_WOOD, ..woods }),
            Self::Stone => Some(Woods { height: 0.0, depth: 0.0 }),
            Self::Hand => None,
        }
    }
}

/// All that is solid, but for vehicles.
#[derive(Clone, Copy)]
pub struct Solids<'a> {
    pub map: &'a Map,
    pub changes: &'a Changes,
}

impl Map {
    /// What is solid as a round begins. It is all that HQ knows of.
    pub fn solids(&self) -> Solids<'_> {
        Solids { map: self, changes: Changes::NONE }
    }

    /// The panels of all its barriers and gates.
    pub fn panels(&self) -> &[Block] {
        &self.standing().blocks[..self.standing().panel_count]
    }

    /// The leaves of a gate, each with its index among [`Self::panels`]. `gate` is its index among the map's.
    pub fn leaves(&self, gate: u32) -> impl Iterator<Item = (u32, &Block)> {
        let Gate { at, width, .. } = self.scenery().gates[gate as usize];
        let near = self.standing().buckets.around(at, width / 2.0).into_iter();
        near.map(|it| (it, &self.standing().blocks[it as usize]))
            .filter(move |it| it.1.gate == Some(gate))
    }
}

impl<'a> Solids<'a> {
    /// `gate` is its index among the map's.
    pub fn gate_state(self, gate: u32) -> GateState {
        let first = || self.map.scenery().gates[gate as usize].state;
        self.changes.gates.get(&gate).copied().unwrap_or_else(first)
    }

    /// Whether the panel of an index among [`Map::panels`] has been cut or broken.
    #[inline]
    pub fn is_breached(self, panel: u32) -> bool {
        self.changes.gaps.get(panel as usize) == Some(&true)
    }

    /// Whether it is in the way: not the leaf of an open gate.
    #[inline]
    pub fn is_shut(self, block: &Block) -> bool {
        block.gate.is_none_or(|gate| self.gate_state(gate) != GateState::Open)
    }

    /// The blocks that may be within [`crate::NEAR_M`] of a point, with the leaves of open gates.
    #[inline]
    pub fn at(self, point: Vec2) -> impl Iterator<Item = &'a Block> + Clone {
        let standing = self.map.standing().buckets.at(point).iter();
        let obstacles = self.changes.obstacles_at(point).iter().map(|it| &it.1);
        standing.filter_map(move |&index| self.unbroken(index)).chain(obstacles)
    }

    /// Those that may touch a box, each once.
    pub fn within(self, min: Vec2, max: Vec2) -> impl Iterator<Item = &'a Block> {
        let standing = self.map.standing().buckets.within(min, max).into_iter();
        let all = standing.filter_map(move |index| self.unbroken(index));
        all.chain(self.changes.obstacles_within(min, max)).filter(move |block| {
            let bounds = block.bounds();
            bounds.0.cmple(max).all() && bounds.1.cmpge(min).all()
        })
    }

    pub fn is_clear(self, passer: Passer, from: Vec3, to: Vec3) -> bool {
        let (from, to) = (from + passer.lift(), to + passer.lift());
        self.first_land(passer, from, to).is_none() && self.first_block(passer, from, to).is_none()
    }

    /// Whether someone at one point of the ground can lay hands on what is at another.
    pub fn is_in_reach(self, from: Vec3, to: Vec3) -> bool {
        self.is_clear(Passer::Hand, from, to)
    }

    /// The share of a line that lies before the first thing that stops it.
    pub fn first_stop(self, passer: Passer, from: Vec3, to: Vec3) -> Option<f32> {
        let (from, to) = (from + passer.lift(), to + passer.lift());
        let stops = [self.first_land(passer, from, to), self.first_block(passer, from, to)];
        stops.into_iter().flatten().reduce(f32::min)
    }

    /// Where a stone comes to rest that is lobbed from one point of the ground at another.
    pub fn landing(self, from: Vec3, to: Vec3) -> Vec3 {
        let (hand, top) = (from + Vec3::Y * THROWING_M, from.distance(to) * LOB);
        let arc = |chord: u8| {
            let share = f32::from(chord) / f32::from(ARC_CHORDS);
            hand.lerp(to + Vec3::Y * REBOUND_M, share) + Vec3::Y * 4.0 * top * share * (1.0 - share)
        };
        let hit = (0..ARC_CHORDS).map(|it| (arc(it), arc(it + 1))).find_map(|(one, next)| {
            Some(one.lerp(next, self.first_stop(Passer::Stone, one, next)?))
        });
        hit.map_or(to, |at| self.map.ground_below(at.move_towards(hand, REBOUND_M)))
    }

    #[inline]
    fn unbroken(self, index: u32) -> Option<&'a Block> {
        (!self.is_breached(index)).then(|| &self.map.standing().blocks[index as usize])
    }

    fn first_land(self, passer: Passer, from: Vec3, to: Vec3) -> Option<f32> {
        self.map.first_land_between(from, to, passer.woods()?)
    }

    fn first_block(self, passer: Passer, from: Vec3, to: Vec3) -> Option<f32> {
        let entry = |block: &Block| {
            let entry = passer.is_stopped_by(block.stuff).then(|| block.entry(from, to))??;
            // A man may be astride a low wall or against a trunk, and a safe inside a house.
            let may_be_inside = match block.stuff {
                Stuff::Building | Stuff::Obstacle => matches!(passer, Passer::Hand),
                _ => !block.stops_people(),
            };
            let is_inside = may_be_inside && (block.contains(from) || block.contains(to));
            (!is_inside && self.is_shut(block)).then_some(entry)
        };
        let mut first: Option<f32> = None;
        for (share, point) in probes(from.xz(), to.xz()) {
            if first.is_some_and(|first| first < share) {
                break;
            }
            first = self.at(point).filter_map(entry).chain(first).reduce(f32::min);
        }
        first
    }
}

/// Points of a line whose buckets hold every block that it meets, each after the share at which its bucket begins.
fn probes(from: Vec2, to: Vec2) -> impl Iterator<Item = (f32, Vec2)> {
    let (span, cell) = (to - from, (from / BUCKET_M).floor());
    let edge = (cell + Vec2::select(span.cmpgt(Vec2::ZERO), Vec2::ONE, Vec2::ZERO)) * BUCKET_M;
    let apart = BUCKET_M / span.abs().max(Vec2::splat(1e-6));
    let (mut next, mut start) = ((edge - from).abs() * apart / BUCKET_M, 0.0_f32);
    next = Vec2::select(span.cmpeq(Vec2::ZERO), Vec2::INFINITY, next);
    let cells = std::iter::from_fn(move || {
        let (begins, ends) = (start, next.min_element());
        next += apart * if next.x < next.y { Vec2::X } else { Vec2::Y };
        start = ends;
        (begins <= 1.0).then(|| (begins, from + span * begins.midpoint(ends.min(1.0))))
    });
    // More than any line across a map takes. A point may be any distance off it.
    cells.take((4.0 * MAX_SIDE_M / BUCKET_M) as usize)
}
