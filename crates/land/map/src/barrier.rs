//! Walls, fences, hedges and cliffs, and the gates in them.

use std::ops::Range;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Buckets, nearest_on_segment};

/// The most barrier that one map holds, in all.
pub const MAX_BARRIER_KM: f32 = 5_000.0;
/// The most gates that one map holds.
pub const MAX_GATES: usize = 100_000;
pub const MAX_BARRIER_HEIGHT_M: f32 = 50.0;
pub const MAX_GATE_WIDTH_M: f32 = 50.0;

/// What a barrier is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BarrierKind {
    /// It stops people, sight, rounds and vehicles.
    Wall,
    /// People climb over it. It hides a man who crouches, and stops vehicles.
    LowWall,
    /// It stops people until one cuts it. Sight and rounds pass, and a heavy vehicle breaks through.
    Fence,
    /// It stops people and sight. Rounds pass, and a tracked vehicle breaks through.
    Hedge,
    /// A drop that the terrain is too coarse to show. It stops people and vehicles.
    Cliff,
}

impl BarrierKind {
    /// In the order of the variants.
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [Self::Wall, Self::LowWall, Self::Fence, Self::Hedge, Self::Cliff];

    /// Its height in metres, where none is given.
    pub fn usual_height(self) -> f32 {
        match self {
            Self::Wall => 3.0,
            Self::LowWall => 1.1,
            Self::Fence => 2.5,
            Self::Hedge | Self::Cliff => 2.0,
        }
    }

    /// Such as "low_wall".
    pub fn word(self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::LowWall => "low_wall",
            Self::Fence => "fence",
            Self::Hedge => "hedge",
            Self::Cliff => "cliff",
        }
    }

    pub(crate) fn thickness(self) -> f32 {
        match self {
            Self::Fence => 0.1,
            Self::Wall | Self::LowWall | Self::Cliff => 0.4,
            Self::Hedge => 0.8,
        }
    }
}

/// A line of two or more points that follows the ground. A ring ends where it began.
#[derive(Clone, Debug, PartialEq)]
pub struct Barrier {
    pub kind: BarrierKind,
    pub along: Vec<Vec2>,
    pub height: f32,
}

impl Barrier {
    pub fn new(kind: BarrierKind, along: Vec<Vec2>) -> Self {
        Self { kind, along, height: kind.usual_height() }
    }

    pub fn segments(&self) -> impl Iterator<Item = [Vec2; 2]> {
        self.along.windows(2).map(|pair| [pair[0], pair[1]])
    }

    pub fn length(&self) -> f32 {
        self.segments().map(|[from, to]| from.distance(to)).sum()
    }

    /// What is left of it. `gaps` gives the shares of one segment that are taken out, which may overlap or be empty.
    pub fn without(&self, gaps: impl Fn([Vec2; 2]) -> Vec<Range<f32>>) -> Vec<Self> {
        let mut parts: Vec<Vec<Vec2>> = Vec::new();
        for [from, to] in self.segments() {
            let mut gaps = gaps([from, to]);
            gaps.retain(|gap| gap.start < gap.end);
            gaps.sort_by(|a, b| a.start.total_cmp(&b.start));
            let point = |share: f32| if share < 1.0 { from + (to - from) * share } else { to };
            let mut done = 0.0_f32;
            for gap in gaps.into_iter().chain(std::iter::once(1.0..1.0)) {
                if done < gap.start.min(1.0) {
                    match parts.last_mut().filter(|part| part.last() == Some(&point(done))) {
                        Some(part) => part.push(point(gap.start)),
                        None => parts.push(vec![point(done), point(gap.start)]),
                    }
                }
                done = done.max(gap.end);
            }
        }
        parts.into_iter().map(|along| Self { along, ..*self }).collect()
    }

    /// For each point, the nearest spot within `reach` that is on one of some barriers, and not on a cliff.
    pub fn nearest_spots<'a>(
        barriers: impl Iterator<Item = &'a Self>,
        points: &[Vec2],
        reach: f32,
    ) -> Vec<Option<Vec2>> {
        let bounds: Vec<_> = points.iter().map(|&at| (at - reach, at + reach)).collect();
        let (buckets, mut spots) = (Buckets::new(64.0, &bounds), vec![None; points.len()]);
        for [from, to] in
            barriers.filter(|it| it.kind != BarrierKind::Cliff).flat_map(Self::segments)
        {
            for index in buckets.within(from.min(to), from.max(to)) {
                let (point, best) = (points[index as usize], &mut spots[index as usize]);
                let spot = nearest_on_segment(point, from, to).0;
                if spot.distance(point) <= best.map_or(reach, |it: Vec2| it.distance(point)) {
                    *best = Some(spot);
                }
            }
        }
        spots
    }
}

/// How a gate stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum GateState {
    /// Anything passes.
    Open,
    /// Anyone can open it.
    #[default]
    Shut,
    /// HQ's people have the key. An escapee must force it.
    Locked,
}

/// A stretch that opens, in each barrier that passes within [`Gate::ON_BARRIER_M`] of its middle.
#[derive(Clone, Debug, PartialEq)]
pub struct Gate {
    /// No other gate of the map has it.
    pub name: String,
    pub at: Vec2,
    pub width: f32,
    /// How it stands when a round begins.
    pub state: GateState,
}

impl Gate {
    pub const ON_BARRIER_M: f32 = 0.5;
    /// Its width where none is given, which lets a truck through.
    pub const USUAL_WIDTH_M: f32 = 5.0;
    /// An author's gate is moved this far at most, onto the nearest barrier.
    pub const SNAP_M: f32 = 3.0;
}
