//! Helicopters. The one that fetches escapees is white and orange, and HQ's is drab.

use bevy::prelude::*;

use crate::sculpt::{Sculpt, rgb};

pub(super) const HUB: Vec3 = Vec3::new(0.0, 3.5, 0.0);
pub(super) const RADIANS_PER_SECOND: f64 = 22.0;
const BLADE_M: f32 = 7.0;

pub(super) fn hull(is_hqs: bool) -> Mesh {
    let (mut sculpt, metal) = (Sculpt::default(), rgb(0x30343A));
    let [paint, tail] = if is_hqs { [0x4A5532, 0x3A4428] } else { [0xD8DCE0, 0xF07818] }.map(rgb);
    let at = |y: f32, z: f32| Vec3::new(0.0, y, z);
    sculpt.rod((at(1.7, -2.0), at(1.7, 1.8)), (1.25, 1.25), 8, paint);
    sculpt.rod((at(1.4, -3.7), at(1.7, -2.0)), (0.5, 1.25), 8, rgb(0x3C6A8C));
    sculpt.rod((at(1.7, 1.8), at(2.2, 3.2)), (1.25, 0.45), 8, paint);
    sculpt.rod((at(2.2, 3.2), at(2.5, 8.0)), (0.45, 0.18), 6, tail);
    sculpt.block([-0.06, 2.3, 7.4], [0.06, 3.8, 8.2], paint);
    sculpt.rod((at(2.8, 0.0), HUB), (0.4, 0.12), 6, metal);
    for side in [-1.2, 1.2] {
        sculpt.rod(
            (Vec3::new(side, 0.08, -2.2), Vec3::new(side, 0.08, 1.8)),
            (0.07, 0.07),
            5,
            metal,
        );
        for z in [-1.2, 1.0] {
            sculpt.rod(
                (Vec3::new(side, 0.08, z), Vec3::new(0.6 * side, 0.9, z)),
                (0.06, 0.06),
                5,
                metal,
            );
        }
    }
    sculpt.finish()
}

pub(super) fn rotor() -> Mesh {
    let mut sculpt = Sculpt::default();
    sculpt.block([-BLADE_M, 0.0, -0.2], [BLADE_M, 0.05, 0.2], rgb(0x22252A));
    sculpt.block([-0.2, 0.0, -BLADE_M], [0.2, 0.05, BLADE_M], rgb(0x22252A));
    sculpt.finish()
}
