//! Buildings, trees, power lines and masts.

use bevy::prelude::*;
use dragnet::view::{Block, Ground, Landscape, Mast, Tree};

use super::tiles::{DETAIL, TILE_M, Tile, Tiled};
use crate::sculpt::{Sculpt, rgb, speckle};

const WALLS: [u32; 4] = [0xE4DCC8, 0xD9C9A8, 0xC9C5BA, 0xE0CDB8];
const ROOFS: [u32; 3] = [0xA5523A, 0x8A4634, 0x666468];
/// A building wider than this has a flat roof.
const MAX_GABLED_M: f32 = 18.0;
const STOREY_M: f32 = 3.0;
const MAX_STOREYS_WITH_WINDOWS: u8 = 3;

pub(super) fn place(landscape: &Landscape, tiles: &mut Tiled<Sculpt>) {
    let ground = |at: Vec2| Vec3::new(at.x, landscape.height(at), at.y);
    landscape.buildings().for_each(|block| build(tiles.at(block.centre.xz()), block));
    for Tree { at, height, crown_radius: radius, .. } in landscape.trees() {
        let (sculpt, leaves) = (tiles.at(at), rgb(0x4C7A35).mix(&rgb(0x7A9A3C), speckle(at, 2)));
        let crown = |share: f32| ground(at) + Vec3::Y * (height - radius + radius * share);
        sculpt.rod((ground(at), crown(0.0)), (0.3, 0.18), 5, rgb(0x5B4630));
        for (from, to, radii) in
            [(-0.9, -0.2, (0.45, 1.0)), (-0.2, 0.55, (1.0, 0.8)), (0.55, 1.0, (0.8, 0.0))]
        {
            sculpt.rod((crown(from), crown(to)), (radii.0 * radius, radii.1 * radius), 7, leaves);
        }
    }
    for tops in landscape.power_lines() {
        tops.iter().for_each(|&top| {
            tiles.at(top.xz()).rod((ground(top.xz()), top), (0.15, 0.11), 5, rgb(0x54432F))
        });
        tops.windows(2).for_each(|span| {
            tiles.at(span[0].xz()).rod((span[0], span[1]), (0.03, 0.03), 3, rgb(0x303030))
        });
    }
    for &Mast { at, height, .. } in landscape.masts() {
        for band in 0..5_u8 {
            let [from, to] = [band, band + 1].map(|step| f32::from(step) / 5.0);
            let ends = (ground(at) + Vec3::Y * height * from, ground(at) + Vec3::Y * height * to);
            tiles.at(at).rod(
                ends,
                (0.9 - 0.7 * from, 0.9 - 0.7 * to),
                4,
                rgb(if band % 2 == 0 { 0xC8402F } else { 0xEEEEEE }),
            );
        }
    }
}

fn build(sculpt: &mut Sculpt, block: Block) {
    // Turned so that the ridge runs along X.
    let (turn, size) = if block.size.x >= block.size.z {
        (0.0, block.size)
    } else {
        (std::f32::consts::FRAC_PI_2, block.size.zyx())
    };
    sculpt.frame = Transform::from_translation(block.centre)
        .with_rotation(block.rotation * Quat::from_rotation_y(turn));
    let (half, pick) = (size / 2.0, |from: &[u32], salt| {
        rgb(from[(speckle(block.centre.xz(), salt) * from.len() as f32) as usize])
    });
    let (wall, roof) = (pick(&WALLS, 3), pick(&ROOFS, 4));
    sculpt.block((-half).into(), half.into(), wall);
    let ridge = half.y + if size.z > MAX_GABLED_M { 0.3 } else { 0.35 * size.z };
    sculpt.slab(
        (-half.x, half.x),
        &[(-half.z, half.y), (0.0, ridge - 0.1), (half.z, half.y)],
        wall,
    );
    for side in [-1.0, 1.0] {
        let [eave, top] = [
            Vec3::new(half.x + 0.3, half.y - 0.1, half.z + 0.4),
            Vec3::new(half.x + 0.3, ridge, 0.0),
        ];
        let mirror = |at: Vec3, end: f32| at * Vec3::new(end * side, 1.0, side);
        let pitch = [mirror(eave, -1.0), mirror(eave, 1.0), mirror(top, 1.0), mirror(top, -1.0)];
        sculpt.loft(&pitch, &pitch.map(|corner| corner + Vec3::Y * 0.18), roof);
        let bays = (size.x / 3.2).clamp(0.0, 8.0) as u8;
        let storeys = (((size.y - 1.0) / STOREY_M) as u8).min(MAX_STOREYS_WITH_WINDOWS);
        for (bay, storey) in (0..bays).flat_map(|bay| (0..storeys).map(move |storey| (bay, storey)))
        {
            let at = Vec3::new(
                size.x * (f32::from(bay) + 0.5) / f32::from(bays) - half.x,
                half.y - 1.5 - STOREY_M * f32::from(storey),
                half.z + 0.04,
            );
            let corners = [(-0.5, -0.6), (0.5, -0.6), (0.5, 0.6), (-0.5, 0.6)]
                .map(|(x, y)| mirror(at + Vec3::new(x, y, 0.0), 1.0));
            sculpt.face(&corners, rgb(0x36424E));
        }
    }
    sculpt.frame = Transform::IDENTITY;
}

/// A wood is only ground cover to the simulation. Its trees are made up here, fewer and larger further off.
pub(super) fn plant_wood(sculpt: &mut Sculpt, tile: &Tile, landscape: &Landscape) {
    if tile.spacing > DETAIL[1].1 {
        return;
    }
    let (is_near, rows) =
        (tile.spacing == DETAIL[0].1, if tile.spacing == DETAIL[0].1 { 22_u16 } else { 12 });
    let (gap, half_map) = (TILE_M / f32::from(rows), landscape.size() / 2.0);
    for cell in (0..rows * rows)
        .map(|index| tile.corner + Vec2::new((index % rows).into(), (index / rows).into()) * gap)
    {
        let at = cell + Vec2::new(speckle(cell, 5), speckle(cell, 6)) * gap;
        let is_by_a_road =
            || tile.pavement.iter().any(|edge| edge.xz().distance_squared(at) < 0.25 * gap * gap);
        if at.cmpgt(half_map).any() || landscape.ground(at) != Ground::Wood || is_by_a_road() {
            continue;
        }
        let (foot, height) =
            (Vec3::new(at.x, landscape.height(at), at.y), 11.0 + 7.0 * speckle(cell, 7));
        let (up, needles) = (
            |share: f32| foot + Vec3::Y * height * share,
            rgb(0x27502E).mix(&rgb(0x487238), speckle(cell, 8)),
        );
        if is_near {
            sculpt.rod((foot, up(0.9)), (0.4, 0.0), 3, rgb(0x4E3B28));
            sculpt.rod((up(0.5), up(1.0)), (0.17 * height, 0.0), 6, needles);
            sculpt.rod((up(0.15), up(0.75)), (0.25 * height, 0.0), 6, needles);
        } else {
            sculpt.rod((foot, up(1.0)), (0.4 * height, 0.0), 4, needles);
        }
    }
}
