//! What a version 3 map holds after all that a version 2 map does. Never change its layout.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Barrier, BarrierKind, Compound, Footway, FootwayKind, Gate, GateState, Scenery};

/// A kind or a state is stored as its place in one of these.
const BARRIERS: [BarrierKind; 5] = {
    use BarrierKind::{Cliff, Fence, Hedge, LowWall, Wall};
    [Wall, LowWall, Fence, Hedge, Cliff]
};
const STATES: [GateState; 3] = [GateState::Open, GateState::Shut, GateState::Locked];
const FOOTWAYS: [FootwayKind; 4] =
    [FootwayKind::Path, FootwayKind::Bridge, FootwayKind::Tunnel, FootwayKind::Ford];

type Xz = [f32; 2];
type Xyz = [f32; 3];

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Additions {
    /// Kind, points and height.
    barriers: Vec<(usize, Vec<Xz>, f32)>,
    /// Name, middle, width and state.
    gates: Vec<(String, Xz, f32, usize)>,
    /// Kind, points and width.
    footways: Vec<(usize, Vec<Xyz>, f32)>,
    /// Name, middle, lamp and tower.
    compounds: Vec<(String, Xz, Xyz, Xyz)>,
}

impl Additions {
    pub fn of(Scenery { barriers, gates, footways, compounds, .. }: &Scenery) -> Self {
        let barrier = |it: &Barrier| (place(&BARRIERS, it.kind), all(&it.along), it.height);
        let gate = |it: &Gate| (it.name.clone(), it.at.into(), it.width, place(&STATES, it.state));
        let footway = |it: &Footway| (place(&FOOTWAYS, it.kind), all(&it.along), it.width);
        let compound =
            |it: &Compound| (it.name.clone(), it.centre.into(), it.lamp.into(), it.tower.into());
        Self {
            barriers: barriers.iter().map(barrier).collect(),
            gates: gates.iter().map(gate).collect(),
            footways: footways.iter().map(footway).collect(),
            compounds: compounds.iter().map(compound).collect(),
        }
    }

    /// `None` if they hold a kind or a state that there is not.
    pub fn add_to(self, scenery: &mut Scenery) -> Option<()> {
        for (kind, along, height) in self.barriers {
            scenery.barriers.push(Barrier {
                kind: *BARRIERS.get(kind)?,
                along: all(&along),
                height,
            });
        }
        for (name, at, width, state) in self.gates {
            scenery.gates.push(Gate { name, at: at.into(), width, state: *STATES.get(state)? });
        }
        for (kind, along, width) in self.footways {
            scenery.footways.push(Footway {
                kind: *FOOTWAYS.get(kind)?,
                along: all(&along),
                width,
            });
        }
        for (name, centre, lamp, tower) in self.compounds {
            let (centre, lamp, tower) = (Vec2::from(centre), lamp.into(), tower.into());
            scenery.compounds.push(Compound { name, centre, lamp, tower });
        }
        Some(())
    }
}

fn place<T: PartialEq>(all: &[T], one: T) -> usize {
    all.iter().take_while(|it| **it != one).count()
}

fn all<From: Copy + Into<To>, To>(points: &[From]) -> Vec<To> {
    points.iter().map(|&point| point.into()).collect()
}
