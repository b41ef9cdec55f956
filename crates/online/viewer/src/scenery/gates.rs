//! A gate's posts and leaves, shut or swung open.

use bevy::prelude::*;
use dragnet::view::{Gate, Landscape, Panel};
use dragnet::{BarrierKind, GateState};

use super::barriers::{FOOTING_M, STEEL};
use crate::sculpt::{Sculpt, rgb};

const SWING_RADIANS: f32 = 1.75;
/// Two panels whose ends are within this are joined.
const JOINED_M: f32 = 0.05;
/// An end that is this near the gate's middle has no leaf.
const SHORTEST_LEAF_M: f32 = 0.2;
const CLEARANCE_M: f32 = 0.08;
const PAINT: u32 = 0x9A4A24;

/// A leaf hangs at each outer end of the gate's panels, and reaches to its middle.
pub(super) fn hang(
    (solid, netting): (&mut Sculpt, &mut Sculpt),
    gate: &Gate,
    panels: &[Panel],
    landscape: &Landscape,
) {
    let ends = || panels.iter().flat_map(|panel| panel.top.map(|end| (end, panel)));
    let is_outer = |end: Vec3| {
        let away = end.xz().distance(gate.at);
        let is_free = ends().filter(|it| it.0.distance(end) < JOINED_M).count() == 1;
        away > SHORTEST_LEAF_M && (is_free || away > gate.width / 2.0 - JOINED_M)
    };
    let mut inside = None;
    for (hinge, panel) in ends().filter(|it| is_outer(it.0)) {
        let shut = gate.at - hinge.xz();
        // All leaves swing to the same side.
        let turn = shut.perp().dot(*inside.get_or_insert(shut.perp())).signum() * SWING_RADIANS;
        let is_open = gate.state == GateState::Open;
        let tip = hinge.xz() + if is_open { Vec2::from_angle(turn).rotate(shut) } else { shut };
        let ground = [hinge.xz(), tip].map(|at| landscape.height(at));
        let top = [hinge, Vec3::new(tip.x, ground[1] + hinge.y - ground[0], tip.y)];
        let feet = ground.map(|it| it + CLEARANCE_M);
        let [from, to] = [0, 1].map(|end| top[end].with_y(feet[end]));
        let radius = 0.1 + panel.thickness.min(0.4) / 2.0;
        let post = (hinge.with_y(ground[0] - FOOTING_M), hinge + Vec3::Y * 0.2);
        solid.rod(post, (radius, radius), 6, rgb(STEEL));
        // A gate hides what its barrier hides.
        if panel.kind == BarrierKind::Fence {
            netting.face(&[from, to, top[1], top[0]], rgb(0x9AA2A6));
        } else {
            solid.wall(top, feet, 0.06, rgb(PAINT));
        }
        let frame = rgb(PAINT) * if panel.kind == BarrierKind::Fence { 1.0 } else { 0.5 };
        for bar in [(top[0], top[1]), (top[1], to), (to, from), (from, top[1])] {
            solid.rod(bar, (0.06, 0.06), 4, frame);
        }
    }
}
