//! A tracking dog.

use bevy::prelude::*;

use crate::sculpt::{Sculpt, rgb};

pub(super) fn dog(is_down: bool) -> Mesh {
    let (mut sculpt, coat, saddle) = (Sculpt::default(), rgb(0xA9743A), rgb(0x2A2018));
    if is_down {
        sculpt.frame =
            Transform::from_xyz(0.4, 0.13, 0.0).with_rotation(Quat::from_rotation_z(1.5));
    }
    let at = |y: f32, z: f32| Vec3::new(0.0, y, z);
    sculpt.rod((at(0.52, -0.35), at(0.5, 0.35)), (0.16, 0.12), 7, saddle);
    sculpt.rod((at(0.55, -0.3), at(0.62, -0.55)), (0.12, 0.09), 6, coat);
    sculpt.rod((at(0.64, -0.5), at(0.54, -0.78)), (0.1, 0.04), 6, coat);
    sculpt.rod((at(0.55, 0.33), at(0.35, 0.68)), (0.05, 0.02), 5, saddle);
    for side in [Vec3::X * 0.08, Vec3::X * -0.08] {
        sculpt.rod((at(0.7, -0.52) + 0.7 * side, at(0.84, -0.5) + side), (0.04, 0.005), 4, saddle);
        for z in [-0.27, 0.28] {
            sculpt.rod((at(0.48, z) + side, at(0.0, z) + side), (0.055, 0.03), 5, coat);
        }
    }
    sculpt.finish()
}
