//! The UAZ, the Ural and the BMP. A catalog's own vehicle gets the likest of them, stretched to its size.

use bevy::prelude::*;
use dragnet::view::Shape;

use crate::sculpt::{Sculpt, rgb};

const OLIVE: u32 = 0x5C6B36;
const DARK_OLIVE: u32 = 0x465228;
const CANVAS: u32 = 0x8C8558;
const GLASS: u32 = 0x33475A;
const STEEL: u32 = 0x26282A;
const LAMP: u32 = 0xF2EBC4;
/// A wheeled vehicle longer than this is a truck.
const TRUCK_M: f32 = 5.5;

pub(super) fn hull(shape: &Shape, model: &str) -> Mesh {
    let (mut sculpt, is_truck) = (Sculpt::default(), shape.size.z > TRUCK_M);
    let drawn_size = match (shape.is_tracked, is_truck) {
        (true, _) => Vec3::new(2.94, 2.07, 6.74),
        (_, true) => Vec3::new(2.5, 2.9, 7.37),
        _ => Vec3::new(1.79, 2.05, 4.03),
    };
    sculpt.frame = Transform::from_scale(shape.size / drawn_size);
    match (shape.is_tracked, is_truck) {
        (true, _) => bmp(&mut sculpt),
        (_, true) => ural(&mut sculpt, model.contains("troop")),
        _ => uaz(&mut sculpt),
    }
    sculpt.finish()
}

fn lamps(sculpt: &mut Sculpt, at: Vec3) {
    for side in [-1.0, 1.0] {
        let at = at.with_x(at.x * side);
        sculpt.rod((at + Vec3::Z * 0.1, at), (0.11, 0.11), 8, rgb(LAMP));
    }
}

fn uaz(sculpt: &mut Sculpt) {
    let olive = rgb(OLIVE);
    sculpt.block([-0.55, 0.36, -1.9], [0.55, 0.8, 1.9], rgb(STEEL));
    sculpt.block([-0.86, 0.48, -0.78], [0.86, 0.82, 0.66], olive);
    sculpt.slab(
        (-0.86, 0.86),
        &[(-1.9, 0.82), (-1.9, 1.08), (-1.72, 1.16), (-0.62, 1.2), (-0.62, 0.82)],
        olive,
    );
    sculpt.block([-0.86, 0.82, -0.62], [0.86, 0.88, 1.9], rgb(DARK_OLIVE));
    sculpt.block([-0.86, 0.82, 1.82], [0.86, 1.22, 1.9], olive);
    for side in [-1.0, 1.0] {
        sculpt.block([0.8 * side, 0.82, -0.62], [0.87 * side, 1.22, 1.9], olive);
        sculpt.block([0.7 * side, 0.8, -1.92], [0.92 * side, 0.87, -0.75], rgb(DARK_OLIVE));
        sculpt.rod(
            (Vec3::new(0.8 * side, 1.2, -0.66), Vec3::new(0.78 * side, 1.76, -0.5)),
            (0.04, 0.04),
            4,
            olive,
        );
        sculpt.block([0.18 * side, 0.88, 0.08], [0.64 * side, 1.36, 0.18], rgb(0x3A3226));
    }
    sculpt.slab(
        (-0.76, 0.76),
        &[(-0.67, 1.2), (-0.52, 1.74), (-0.5, 1.74), (-0.65, 1.2)],
        rgb(0x7E9CB0),
    );
    sculpt.block([-0.8, 1.73, -0.54], [0.8, 1.79, -0.47], olive);
    sculpt.block([-0.36, 0.72, -1.93], [0.36, 1.04, -1.89], rgb(STEEL));
    sculpt.block([-0.86, 0.5, -2.02], [0.86, 0.62, -1.9], rgb(STEEL));
    lamps(sculpt, Vec3::new(0.58, 0.96, -1.95));
    sculpt.rod((Vec3::new(0.3, 1.0, 1.9), Vec3::new(0.3, 1.0, 2.1)), (0.37, 0.37), 12, rgb(STEEL));
}

fn ural(sculpt: &mut Sculpt, is_covered: bool) {
    let olive = rgb(OLIVE);
    sculpt.block([-0.55, 0.6, -3.5], [0.55, 1.3, 3.5], rgb(STEEL));
    sculpt.slab(
        (-0.62, 0.62),
        &[(-3.5, 1.1), (-3.5, 1.8), (-3.3, 1.92), (-2.05, 2.0), (-2.05, 1.1)],
        olive,
    );
    sculpt.slab(
        (-1.02, 1.02),
        &[(-2.05, 1.1), (-2.05, 2.0), (-1.85, 2.62), (-1.7, 2.7), (-0.6, 2.7), (-0.6, 1.1)],
        olive,
    );
    for side in [-1.0, 1.0] {
        sculpt.slab(
            (0.62 * side, 1.25 * side),
            &[(-3.4, 1.2), (-3.2, 1.4), (-1.85, 1.4), (-1.65, 1.2)],
            rgb(DARK_OLIVE),
        );
        sculpt.slab(
            (0.04 * side, 0.92 * side),
            &[(-2.05, 2.07), (-1.89, 2.57), (-1.85, 2.57), (-2.01, 2.07)],
            rgb(GLASS),
        );
        sculpt.block([1.0 * side, 2.05, -1.72], [1.035 * side, 2.55, -0.95], rgb(GLASS));
        sculpt.block([0.6 * side, 0.7, -1.4], [1.1 * side, 1.1, 0.1], rgb(DARK_OLIVE));
        sculpt.block([1.18 * side, 1.35, -0.35], [1.25 * side, 2.0, 3.66], olive);
    }
    sculpt.block([-0.45, 1.2, -3.53], [0.45, 1.76, -3.49], rgb(STEEL));
    sculpt.block([-1.2, 0.85, -3.68], [1.2, 1.1, -3.5], rgb(STEEL));
    lamps(sculpt, Vec3::new(0.92, 1.48, -3.3));
    sculpt.block([-1.24, 1.3, -0.35], [1.24, 1.42, 3.66], rgb(DARK_OLIVE));
    [-0.36, 3.6]
        .into_iter()
        .for_each(|z| sculpt.block([-1.2, 1.4, z], [1.2, 2.0, z + 0.07], olive));
    if is_covered {
        let arch = |z: f32| {
            [(1.24, 2.0), (1.24, 2.68), (0.85, 2.92), (-0.85, 2.92), (-1.24, 2.68), (-1.24, 2.0)]
                .map(|(x, y)| Vec3::new(x, y, z))
        };
        sculpt.loft(&arch(-0.35), &arch(3.66), rgb(CANVAS));
        return;
    }
    for (x, z, top) in [
        (-1.05, -0.1, 2.3),
        (0.1, -0.1, 2.3),
        (-1.05, 1.15, 2.3),
        (0.1, 1.15, 1.9),
        (-0.5, 2.4, 1.9),
    ] {
        sculpt.block([x, 1.42, z], [x + 0.95, top, z + 1.1], rgb(0x8B6B3E));
    }
}

fn bmp(sculpt: &mut Sculpt) {
    let olive = rgb(OLIVE);
    sculpt.slab(
        (-1.1, 1.1),
        &[(-2.3, 0.42), (-3.37, 1.12), (-1.9, 1.5), (3.1, 1.55), (3.25, 0.9), (2.8, 0.42)],
        olive,
    );
    for side in [-1.0, 1.0] {
        sculpt.slab(
            (1.1 * side, 1.47 * side),
            &[(-3.0, 0.95), (-2.8, 1.18), (-1.8, 1.3), (3.1, 1.3), (3.15, 0.95)],
            olive,
        );
        let track = [
            (-2.0, 0.03),
            (-2.75, 0.6),
            (-2.65, 0.9),
            (2.7, 0.9),
            (2.8, 0.55),
            (2.0, 0.03),
            (-2.0, 0.03),
        ];
        for pair in track.windows(2) {
            let inward = (Vec2::from(pair[1]) - Vec2::from(pair[0])).normalize().perp() * -0.07;
            let inner = |at: (f32, f32)| (at.0 + inward.x, at.1 + inward.y);
            sculpt.slab(
                (1.11 * side, 1.45 * side),
                &[pair[0], pair[1], inner(pair[1]), inner(pair[0])],
                rgb(STEEL),
            );
        }
        for z in [-2.45, 2.5] {
            sculpt.rod(
                (Vec3::new(1.12 * side, 0.62, z), Vec3::new(1.42 * side, 0.62, z)),
                (0.25, 0.25),
                10,
                rgb(DARK_OLIVE),
            );
        }
        sculpt.block([0.08 * side, 0.7, 3.1], [0.9 * side, 1.45, 3.36], rgb(DARK_OLIVE));
        [1.0, 2.05].into_iter().for_each(|z| {
            sculpt.block([0.1 * side, 1.5, z], [0.9 * side, 1.6, z + 0.9], rgb(DARK_OLIVE))
        });
    }
    for rib in (0..5_u8).map(f32::from) {
        let (z, y) = (-3.1 + 0.26 * rib, 1.19 + 0.067 * rib);
        sculpt.block([-0.85, y - 0.03, z], [0.85, y + 0.05, z + 0.05], rgb(DARK_OLIVE));
    }
    [-1.6, -0.7].into_iter().for_each(|z| {
        sculpt.rod(
            (Vec3::new(-0.7, 1.5, z), Vec3::new(-0.7, 1.95 - 0.12 * -z, z)),
            (0.34, 0.26),
            8,
            rgb(DARK_OLIVE),
        )
    });
    lamps(sculpt, Vec3::new(1.15, 1.36, -2.4));
}

/// The spokes show it turning.
pub(super) fn wheel(shape: &Shape) -> Mesh {
    let (mut sculpt, radius) = (Sculpt::default(), shape.wheel_radius);
    let axle = |half: f32| (Vec3::NEG_X * half, Vec3::X * half);
    let half = 0.33 * radius;
    sculpt.rod(axle(half), (radius, radius), 16, rgb(0x1E1F20));
    let rim = radius * if shape.is_tracked { 0.82 } else { 0.55 };
    sculpt.rod(axle(half + 0.01), (rim, rim), 10, rgb(OLIVE));
    sculpt.block(
        [-half - 0.02, -0.8 * rim, -0.04],
        [half + 0.02, 0.8 * rim, 0.04],
        rgb(DARK_OLIVE),
    );
    sculpt.block(
        [-half - 0.02, -0.04, -0.8 * rim],
        [half + 0.02, 0.04, 0.8 * rim],
        rgb(DARK_OLIVE),
    );
    sculpt.finish()
}

/// About the gunner's seat.
pub(super) fn turret(shape: &Shape) -> Mesh {
    let mut sculpt = Sculpt::default();
    let level = |y: f32, from: f32, to: f32| (Vec3::new(0.0, y, from), Vec3::new(0.0, y, to));
    if shape.is_tracked {
        sculpt.rod((Vec3::Y * 0.1, Vec3::Y * 0.6), (0.95, 0.55), 12, rgb(OLIVE));
        sculpt.rod(level(0.36, -0.6, -1.1), (0.15, 0.11), 8, rgb(DARK_OLIVE));
        sculpt.rod(level(0.36, -1.1, -2.3), (0.07, 0.06), 8, rgb(DARK_OLIVE));
        sculpt.rod(level(0.62, -0.8, -1.6), (0.06, 0.06), 6, rgb(STEEL));
    } else {
        sculpt.rod(
            (Vec3::new(0.0, -0.4, -0.4), Vec3::new(0.0, 0.55, -0.4)),
            (0.035, 0.035),
            6,
            rgb(STEEL),
        );
        sculpt.block([-0.04, 0.55, -0.7], [0.04, 0.66, -0.15], rgb(STEEL));
        sculpt.block([0.04, 0.45, -0.55], [0.22, 0.62, -0.42], rgb(DARK_OLIVE));
        sculpt.rod(level(0.62, -0.7, -1.35), (0.02, 0.018), 6, rgb(STEEL));
    }
    sculpt.finish()
}
