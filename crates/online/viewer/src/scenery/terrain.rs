//! One tile's ground and water.

use bevy::prelude::*;
use dragnet::view::{Ground, Landscape};

use super::tiles::{DETAIL, TILE_M, Tile};
use crate::sculpt::{Sculpt, rgb, speckle};

pub(super) const DEEP_WATER: Color = Color::srgb(0.16, 0.39, 0.56);
/// How far coarse terrain stays under a road, for each metre between its vertices.
const ROAD_CLEARANCE: f32 = 0.02;
const PATCH_M: f32 = 48.0;

pub(super) fn shape(sculpt: &mut Sculpt, tile: &Tile, landscape: &Landscape) {
    let (spacing, far_corner) = (tile.spacing, landscape.size() / 2.0);
    let cells = (((far_corner - tile.corner).min(Vec2::splat(TILE_M))) / spacing).ceil().as_ivec2();
    let place = |vertex: IVec2| (tile.corner + vertex.as_vec2() * spacing).min(far_corner);
    let index = |vertex: IVec2| (vertex.y * (cells.x + 1) + vertex.x) as u32;
    let vertices = || (0..=cells.y).flat_map(|z| (0..=cells.x).map(move |x| IVec2::new(x, z)));

    let mut ceilings = vec![f32::MAX; index(cells) as usize + 1];
    for edge in tile.pavement.iter().filter(|_| spacing > DETAIL[0].1) {
        let cell = ((edge.xz() - tile.corner) / spacing).floor().as_ivec2();
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| cell + corner);
        for corner in corners
            .into_iter()
            .filter(|corner| corner.min_element() >= 0 && corner.cmple(cells).all())
        {
            let ceiling = &mut ceilings[index(corner) as usize];
            *ceiling = ceiling.min(edge.y - ROAD_CLEARANCE * spacing);
        }
    }
    let mut points = Vec::with_capacity(ceilings.len());
    for (at, ceiling) in vertices().map(place).zip(ceilings) {
        let (height, normal, colour) = look(at, spacing, landscape);
        points.push((Vec3::new(at.x, height.min(ceiling), at.y), normal, colour));
        sculpt.vertex(points[points.len() - 1].0, normal, colour);
    }
    // Each cell is split as the simulation's is, or the ground would poke through roads.
    let mouths = landscape.tunnel_mouths().filter(|_| spacing == DETAIL[0].1);
    let mouths: Vec<_> =
        mouths.map(|at| ((at - tile.corner) / spacing).round().as_ivec2()).collect();
    for cell in vertices().filter(|vertex| vertex.cmplt(cells).all()) {
        if mouths.contains(&cell) {
            shape_mouth(sculpt, place(cell), landscape);
            continue;
        }
        let [a, b, c, d] =
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| index(cell + corner));
        sculpt.triangle([a, c, b]);
        sculpt.triangle([b, c, d]);
    }
    // A curtain round the rim hides the cracks between tiles of different detail.
    let rim = (0..cells.x)
        .flat_map(|x| [(IVec2::new(x, 0), IVec2::X), (IVec2::new(x + 1, cells.y), IVec2::NEG_X)]);
    let rim =
        rim.chain((0..cells.y).flat_map(|z| {
            [(IVec2::new(cells.x, z), IVec2::Y), (IVec2::new(0, z + 1), IVec2::NEG_Y)]
        }));
    for (from, step) in rim {
        let tops = [from, from + step].map(index);
        let feet = tops
            .map(|top| points[top as usize])
            .map(|(at, normal, colour)| sculpt.vertex(at - Vec3::Y * 12.0, normal, colour));
        sculpt.triangle([tops[0], tops[1], feet[1]]);
        sculpt.triangle([tops[0], feet[1], feet[0]]);
    }
}

/// A cell in small squares, less those that would block a tunnel.
fn shape_mouth(sculpt: &mut Sculpt, corner: Vec2, landscape: &Landscape) {
    const SQUARES: i32 = 12;
    let on_ground = |steps: IVec2| {
        let at = corner + steps.as_vec2() * DETAIL[0].1 / SQUARES as f32;
        Vec3::new(at.x, landscape.height(at), at.y)
    };
    for square in (0..SQUARES * SQUARES).map(|it| IVec2::new(it % SQUARES, it / SQUARES)) {
        let corners =
            [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X].map(|it| on_ground(square + it));
        if !corners.iter().all(|&at| landscape.is_in_tunnel(at)) {
            sculpt.face(&corners, look(corners[0].xz(), DETAIL[0].1, landscape).2);
        }
    }
}

/// Height, normal and colour. Water is drawn as a flat part of the ground.
fn look(at: Vec2, spacing: f32, landscape: &Landscape) -> (f32, Vec3, LinearRgba) {
    let height = landscape.height(at);
    if let Some(level) = landscape.water_level(at).filter(|&level| level > height) {
        return (
            level,
            Vec3::Y,
            rgb(0x5FA8B0).mix(&DEEP_WATER.into(), ((level - height) / 9.0).min(1.0)),
        );
    }
    let rise =
        |step: Vec2| landscape.height(at - step * spacing) - landscape.height(at + step * spacing);
    let normal = Vec3::new(rise(Vec2::X), 2.0 * spacing, rise(Vec2::Y)).normalize();
    let cover = match landscape.ground(at) {
        Ground::Wood => rgb(0x3F5E33),
        Ground::Field => rgb(0xC2B062),
        _ => rgb(0x6F9447).mix(&rgb(0x93A556), patchiness(at)),
    };
    let beach = rgb(0xD6C798).mix(&cover, ((height.abs() - 0.8) / 0.8).clamp(0.0, 1.0));
    let rocky = beach.mix(&rgb(0x8A8073), ((0.86 - normal.y) * 6.0).clamp(0.0, 1.0));
    (height, normal, rocky * (0.95 + 0.1 * speckle(at, 0)))
}

/// Smooth noise from 0 to 1.
fn patchiness(at: Vec2) -> f32 {
    let (cell, within) = ((at / PATCH_M).floor(), (at / PATCH_M).fract_gl());
    let row = |z: f32| {
        speckle(cell + Vec2::new(0.0, z), 1).lerp(speckle(cell + Vec2::new(1.0, z), 1), within.x)
    };
    row(0.0).lerp(row(1.0), within.y)
}
