//! One panel of a wall, a fence, a hedge or a cliff.

use bevy::prelude::*;
use dragnet::BarrierKind;
use dragnet::view::{Landscape, Panel};

use crate::sculpt::{Sculpt, rgb, speckle};

/// It reaches this far into the ground, so that a hollow leaves no gap under it.
pub(super) const FOOTING_M: f32 = 1.0;
pub(super) const STEEL: u32 = 0x5E6468;
const COPING_M: f32 = 0.12;
/// A cliff hides nothing from the simulation's eyes, so it is drawn as a low ledge of rock.
const LEDGE_M: f32 = 0.7;

pub(super) fn build(
    (solid, netting): (&mut Sculpt, &mut Sculpt),
    &Panel { kind, top, thickness, .. }: &Panel,
    landscape: &Landscape,
) {
    let ground = top.map(|end| landscape.height(end.xz()));
    let (feet, chance) = (ground.map(|it| it - FOOTING_M), speckle(top[0].xz(), 9));
    // Neighbours overlap, so that a corner has no notch.
    let longer = |by: f32| {
        let along = (top[1] - top[0]).normalize_or_zero() * by;
        [top[0] - along, top[1] + along]
    };
    match kind {
        BarrierKind::Fence => {
            let [from, to] = [0, 1].map(|end| top[end].with_y(feet[end]));
            solid.rod((from, top[0]), (0.06, 0.06), 4, rgb(STEEL));
            solid.rod((to, top[1]), (0.06, 0.06), 4, rgb(STEEL));
            solid.rod((top[0], top[1]), (0.03, 0.03), 3, rgb(STEEL));
            netting.face(&[from, to, top[1], top[0]], rgb(0x9AA2A6));
        }
        BarrierKind::Hedge => {
            let top = longer(thickness / 2.0).map(|end| end + Vec3::Y * (0.2 * chance - 0.1));
            let leaves = rgb(0x416F34).mix(&rgb(0x54823A), chance);
            solid.wall(top, feet, thickness * (0.9 + 0.3 * chance), leaves);
        }
        BarrierKind::Cliff => {
            let ends = longer(thickness / 2.0);
            let top = [0, 1].map(|end| ends[end].with_y(ground[end] + LEDGE_M + 0.4 * chance));
            solid.wall(top, feet, 0.7 + 0.4 * chance, rgb(0x7D7468).mix(&rgb(0x968C7E), chance));
        }
        _ => {
            let stone = rgb(if kind == BarrierKind::LowWall { 0x9C9484 } else { 0xBDB6A6 });
            let body = longer(thickness / 2.0).map(|end| end - Vec3::Y * COPING_M);
            solid.wall(body, feet, thickness, stone);
            let coping = longer(thickness / 2.0 + 0.05);
            solid.wall(coping, coping.map(|end| end.y - COPING_M), thickness + 0.1, stone * 0.6);
        }
    }
}
