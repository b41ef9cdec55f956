//! Colliders for walls, fences and gates. Each holds a run of panels, and is made anew when one opens or breaks.

use std::ops::Range;

use dragnet_map::{Block, Map, Solids};
use glam::Vec3;
use rapier3d::prelude::*;

use crate::{Obstacle, UprightBox};

const RUN_PANELS: usize = 32;
/// Panels whose middles are farther apart than this are of different barriers.
const NEIGHBOURS_M: f32 = 4.0;

/// Neighbouring panels of one kind, or the leaves of one gate.
pub(crate) struct Run {
    pub panels: Range<u32>,
    pub gate: Option<u32>,
    pub obstacle: Obstacle,
    pub origin: Vec3,
    /// With all of them standing.
    pub whole: SharedShape,
}

impl UprightBox {
    /// The box round a panel.
    pub fn of_panel(panel: &Block) -> Self {
        let [one, other] = panel.ridge();
        let height = panel.plan.height + (one.y - other.y).abs();
        let centre = one.midpoint(other).with_y(one.y.max(other.y) - height / 2.0);
        let half = panel.plan.half_size;
        Self {
            centre,
            heading: panel.plan.axis,
            half_size: Vec3::new(half.y, height / 2.0, half.x),
        }
    }
}

impl Run {
    pub fn all(map: &Map) -> Vec<Self> {
        let are_neighbours = |a: &Block, b: &Block| {
            (a.stuff, a.gate) == (b.stuff, b.gate)
                && a.plan.centre.distance(b.plan.centre) < NEIGHBOURS_M
        };
        let mut first = 0;
        let run = |panels: &[Block]| {
            let origin = UprightBox::of_panel(&panels[0]).centre;
            first += panels.len() as u32;
            Some(Self {
                panels: first - panels.len() as u32..first,
                gate: panels[0].gate,
                obstacle: Obstacle::Barrier(panels[0].barrier()?),
                origin,
                whole: shape_of(panels.iter(), origin)?,
            })
        };
        let chunks = map.panels().chunk_by(are_neighbours).flat_map(|it| it.chunks(RUN_PANELS));
        chunks.filter_map(run).collect()
    }

    pub fn collider(&self) -> (Obstacle, ColliderBuilder) {
        (self.obstacle, ColliderBuilder::new(self.whole.clone()).translation(self.origin))
    }

    /// `None` if none of its panels stands.
    pub fn standing(&self, solids: Solids) -> Option<SharedShape> {
        let unbroken = self.panels.clone().filter(|&index| !solids.is_breached(index));
        let panels = unbroken.map(|index| &solids.map.panels()[index as usize]);
        shape_of(panels.filter(|it| solids.is_shut(it)), self.origin)
    }
}

fn shape_of<'a>(panels: impl Iterator<Item = &'a Block>, origin: Vec3) -> Option<SharedShape> {
    let part = |solid: UprightBox| {
        let pose = UprightBox { centre: solid.centre - origin, ..solid }.pose();
        (pose, SharedShape::new(Cuboid::new(solid.half_size)))
    };
    let parts: Vec<_> = panels.map(UprightBox::of_panel).map(part).collect();
    (!parts.is_empty()).then(|| SharedShape::compound(parts))
}
