//! Roads, bridges and tunnels.

use bevy::prelude::*;
use dragnet::view::Landscape;

use super::tiles::Tiled;
use crate::sculpt::{Sculpt, rgb};

const SHOULDER_M: f32 = 1.25;
/// Roads overlap at junctions, so asphalt lies a little over all gravel, and paint over all asphalt.
const LAYER_M: f32 = 0.015;
const MIN_MARKED_WIDTH_M: f32 = 5.8;
/// Shorter ones are mostly the flared corners of junctions, whose lines would cross.
const MIN_MARKED_SECTIONS: usize = 30;
/// A road this far over the ground at both edges is drawn as a bridge.
const BRIDGE_M: f32 = 1.5;
const SECTIONS_PER_PIER: usize = 5;

pub(super) fn lay(road: &[[Vec3; 4]], landscape: &Landscape, tiles: &mut Tiled<Sculpt>) {
    for (number, pair) in road.windows(2).enumerate() {
        let sculpt = tiles.at(pair[0][1].xz());
        let width = pair[0][1].distance(pair[0][2]);
        let across = |section: &[Vec3; 4], share: f32, lift: f32| {
            section[1].lerp(section[2], share) + Vec3::Y * lift
        };
        let mut strip = |left: f32, right: f32, layer: f32, colour| {
            let corners = [(0, left), (0, right), (1, right), (1, left)];
            sculpt.face(
                &corners.map(|(end, share)| across(&pair[end], share, layer * LAYER_M)),
                rgb(colour),
            );
        };
        strip(0.0, 1.0, 0.0, 0x9A9178);
        strip(SHOULDER_M / width, 1.0 - SHOULDER_M / width, 1.0, 0x5A5B5E);
        if width - 2.0 * SHOULDER_M >= MIN_MARKED_WIDTH_M
            && road.len() >= MIN_MARKED_SECTIONS
            && number % 3 == 2
        {
            strip(0.5 - 0.07 / width, 0.5 + 0.07 / width, 2.0, 0xD8D8D0);
        }
        let is_aloft = |foot: Vec3| foot.y - landscape.height(foot.xz()) > BRIDGE_M;
        let is_bridge = pair.iter().all(|section| is_aloft(section[0]) && is_aloft(section[3]));
        let bank = rgb(if is_bridge { 0xA5A39C } else { 0x7C9150 });
        for side in [0, 2] {
            sculpt
                .face(&[pair[0][side], pair[0][side + 1], pair[1][side + 1], pair[1][side]], bank);
        }
        if is_bridge {
            build_span(sculpt, [pair[0], pair[1]], number % SECTIONS_PER_PIER == 0, landscape);
        }
    }
}

pub(super) fn line_tunnels(landscape: &Landscape, tiles: &mut Tiled<Sculpt>) {
    for [a, b, c, d] in landscape.tunnel_panels() {
        // A portal is seen from outside too.
        tiles.at(a.xz()).face(&[a, b, c, d], rgb(0xA5A39C));
        tiles.at(a.xz()).face(&[d, c, b, a], rgb(0xA5A39C));
    }
}

fn build_span(
    sculpt: &mut Sculpt,
    [from, to]: [[Vec3; 4]; 2],
    has_pier: bool,
    landscape: &Landscape,
) {
    let concrete = rgb(0xA5A39C);
    sculpt.face(&[from[3], from[0], to[0], to[3]], concrete);
    for edge in [1, 2] {
        sculpt.rod((from[edge] + Vec3::Y, to[edge] + Vec3::Y), (0.06, 0.06), 4, concrete);
        sculpt.rod((from[edge], from[edge] + Vec3::Y), (0.07, 0.07), 4, concrete);
    }
    let top = from[0].midpoint(from[3]);
    let is_over_water = landscape.water_level(top.xz()).is_some();
    // Piers are not solid to the simulation, so they stand only in water, where nothing drives.
    if has_pier && is_over_water {
        sculpt.rod((top.with_y(landscape.height(top.xz()) - 1.0), top), (0.9, 0.9), 8, concrete);
    }
}
