//! The landscape's barriers, gates, footways and compounds, in Bevy's own vectors.

use bevy::prelude::*;
use dragnet_map::{BarrierKind, Block, FootwayKind, GateState};
use dragnet_sim::BarrierStatus;

use crate::landscape::{Landscape, bevys, in_space, ours};

/// A wall, a fence, a hedge or a cliff, as a line on the map. It runs on through its gates and gaps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Barrier {
    /// What it is made of.
    pub kind: BarrierKind,
    /// Two or more points. A ring ends where it began.
    pub along: Vec<Vec2>,
    /// Above the ground.
    pub height: f32,
}

/// A straight piece of a barrier, up to 3 m long, from the ground to its top.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Panel {
    /// What its barrier is made of.
    pub kind: BarrierKind,
    /// The two ends of its top, where its neighbours begin.
    pub top: [Vec3; 2],
    /// From one face to the other.
    pub thickness: f32,
    /// The [`Gate::index`] of the gate that it is part of. It is not in the way while that is open.
    pub gate: Option<u32>,
}

/// A stretch of a barrier that opens.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Gate<'a> {
    /// Its place among the map's gates, which is its key in [`BarrierStatus::gates`].
    pub index: u32,
    /// The name that scripts and the journal use.
    pub name: &'a str,
    /// Its middle.
    pub at: Vec2,
    /// Along its barrier.
    pub width: f32,
    /// How it stands.
    pub state: GateState,
}

/// A path, or a bridge, tunnel or ford for people. A watchtower's stairs and platform are bridges.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Footway {
    /// Only a bridge and a tunnel go by the heights of their points. The others lie on the terrain.
    pub kind: FootwayKind,
    /// Two or more points.
    pub along: Vec<Vec3>,
    /// From edge to edge.
    pub width: f32,
}

/// A prison yard. Its ring, gate and huts are among the barriers, gates and buildings.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Compound<'a> {
    /// The name that the scenario gives it.
    pub name: &'a str,
    /// Its middle.
    pub centre: Vec2,
    /// The light over its gate, which shines all round while it [is dark](Landscape::is_dark).
    pub lamp: Vec3,
    /// The middle of its watchtower's platform.
    pub tower: Vec3,
}

impl Landscape {
    /// Every barrier.
    pub fn barriers(&self) -> impl Iterator<Item = Barrier> {
        self.map.scenery().barriers.iter().map(|it| Barrier {
            kind: it.kind,
            along: it.along.iter().copied().map(bevys).collect(),
            height: it.height,
        })
    }

    /// The panels that touch an area, less those that are gone. A town has hundreds of thousands.
    pub fn panels(&self, area: Rect, status: &BarrierStatus) -> impl Iterator<Item = Panel> {
        let near = self.map.solids().within(ours(area.min), ours(area.max));
        near.filter(|it| !status.gaps.contains(&it.plan.centre.to_array())).filter_map(panel)
    }

    /// Every gate, in the order of their indices.
    pub fn gates(&self, status: &BarrierStatus) -> impl Iterator<Item = Gate<'_>> {
        (0..).zip(&self.map.scenery().gates).map(|(index, gate)| Gate {
            index,
            name: &gate.name,
            at: bevys(gate.at),
            width: gate.width,
            state: status.gates.get(&index).copied().unwrap_or(gate.state),
        })
    }

    /// Every footway.
    pub fn footways(&self) -> impl Iterator<Item = Footway> {
        self.map.scenery().footways.iter().map(|it| Footway {
            kind: it.kind,
            along: it.along.iter().copied().map(in_space).collect(),
            width: it.width,
        })
    }

    /// Every compound.
    pub fn compounds(&self) -> impl Iterator<Item = Compound<'_>> {
        self.map.scenery().compounds.iter().map(|it| Compound {
            name: &it.name,
            centre: bevys(it.centre),
            lamp: in_space(it.lamp),
            tower: in_space(it.tower),
        })
    }
}

fn panel(block: &Block) -> Option<Panel> {
    // The solid blocks overlap their neighbours by half their thickness at each end.
    let mut plain = *block;
    plain.plan.half_size.x -= block.plan.half_size.y;
    Some(Panel {
        kind: block.barrier()?,
        top: plain.ridge().map(in_space),
        thickness: 2.0 * block.plan.half_size.y,
        gate: block.gate,
    })
}
