//! Soldiers and escapees.

use bevy::prelude::*;
use dragnet::{Looks, Stance};

use crate::sculpt::{Sculpt, rgb};

const HIP_M: f32 = 0.88;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Posture {
    Standing,
    Crouched,
    Prone,
    Seated,
    Lying,
    Slumped,
}

impl Posture {
    pub fn of(looks: &Looks) -> Self {
        match (looks.riding.is_some(), looks.is_down) {
            (false, false) => match looks.stance {
                Some(Stance::Crouched) => Self::Crouched,
                Some(Stance::Prone) => Self::Prone,
                _ => Self::Standing,
            },
            (true, false) => Self::Seated,
            (false, true) => Self::Lying,
            (true, true) => Self::Slumped,
        }
    }
}

pub(super) fn person(is_escapee: bool, posture: Posture) -> Mesh {
    let (mut sculpt, skin) = (Sculpt::default(), rgb(0xD9A884));
    let cloth = rgb(if is_escapee { 0xF07818 } else { 0x8A8250 });
    let hips = Transform::from_xyz(0.0, -HIP_M, 0.0);
    sculpt.frame = match posture {
        Posture::Standing => Transform::IDENTITY,
        Posture::Seated => hips,
        Posture::Crouched => {
            for side in [-0.12, 0.12] {
                let [hip, knee, heel] =
                    [(0.35, 0.1), (0.42, -0.32), (0.05, -0.05)].map(|(y, z)| Vec3::new(side, y, z));
                sculpt.rod((hip, knee), (0.1, 0.08), 5, cloth * 0.8);
                sculpt.rod((knee, heel), (0.08, 0.07), 5, cloth * 0.8);
            }
            Transform::from_xyz(0.0, 0.3, 0.1).with_rotation(Quat::from_rotation_x(-0.45)) * hips
        }
        // Unlike a man who is down, he has his head up.
        Posture::Prone => {
            Transform::from_xyz(0.0, 0.08, 0.85).with_rotation(Quat::from_rotation_x(-1.44))
        }
        Posture::Lying => Transform::from_xyz(0.0, 0.13, 0.8)
            .with_rotation(Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2)),
        Posture::Slumped => Transform::from_rotation(Quat::from_rotation_x(-0.9)) * hips,
    };
    for side in [-1.0, 1.0] {
        if matches!(posture, Posture::Standing | Posture::Prone | Posture::Lying) {
            sculpt.block([0.03 * side, 0.22, -0.09], [0.2 * side, HIP_M, 0.09], cloth * 0.8);
            sculpt.block([0.03 * side, 0.0, -0.15], [0.2 * side, 0.22, 0.09], rgb(0x2A2622));
        }
        sculpt.rod(
            (Vec3::new(0.27 * side, 1.42, 0.0), Vec3::new(0.27 * side, 0.95, -0.16)),
            (0.065, 0.05),
            5,
            cloth,
        );
    }
    sculpt.block([-0.21, HIP_M, -0.12], [0.21, 1.47, 0.12], cloth);
    sculpt.rod((Vec3::Y * 1.47, Vec3::Y * 1.68), (0.085, 0.11), 7, skin);
    match is_escapee {
        true => sculpt.rod((Vec3::Y * 1.68, Vec3::Y * 1.75), (0.11, 0.07), 7, rgb(0x3A2A1C)),
        false => sculpt.rod((Vec3::Y * 1.64, Vec3::Y * 1.78), (0.15, 0.08), 7, rgb(0x4A5532)),
    }
    sculpt.finish()
}
