//! Paths, footbridges and stairs.

use bevy::prelude::*;
use dragnet::view::{Footway, FootwayKind, Landscape};

use crate::sculpt::{Sculpt, rgb};

pub(super) const TIMBER: u32 = 0x7A5A38;
const STRETCH_M: f32 = 16.0;
/// A path follows the terrain in steps of this, and lies this far above it.
const DRAPE_M: f32 = 2.0;
const LIFT_M: f32 = 0.06;
const DECK_M: f32 = 0.15;
const RAIL_M: f32 = 1.0;
const POSTS_APART_M: f32 = 2.5;
/// A deck that rises by more than this for each metre is a flight of steps, each this high.
const STAIRS_SLOPE: f32 = 0.3;
const STEP_M: f32 = 0.25;

/// A straight piece of a footway.
pub(super) struct Stretch {
    kind: FootwayKind,
    pub ends: [Vec3; 2],
    width: f32,
}

pub(super) fn stretches(landscape: &Landscape) -> Vec<Stretch> {
    let mut all = Vec::new();
    for Footway { kind, along, width, .. } in
        landscape.footways().filter(|it| !is_platform(it, landscape))
    {
        for pair in along.windows(2) {
            all.extend(pieces([pair[0], pair[1]], STRETCH_M).map(|ends| Stretch {
                kind,
                ends,
                width,
            }));
        }
    }
    all
}

/// Equal parts of a line, none longer on the map than some length.
fn pieces([from, to]: [Vec3; 2], longest: f32) -> impl Iterator<Item = [Vec3; 2]> {
    let count = (from.xz().distance(to.xz()) / longest).ceil();
    (0..count as u32).map(move |it| [it, it + 1].map(|end| from.lerp(to, end as f32 / count)))
}

pub(super) fn lay(
    sculpt: &mut Sculpt,
    &Stretch { kind, ends, width }: &Stretch,
    landscape: &Landscape,
) {
    let ahead = (ends[1] - ends[0]).with_y(0.0).normalize_or_zero();
    let right = ahead.cross(Vec3::Y) * width / 2.0;
    match kind {
        FootwayKind::Bridge => {
            build_deck(sculpt, ends, width);
            [right, -right]
                .into_iter()
                .for_each(|side| build_rail(sculpt, ends.map(|it| it + side)));
        }
        FootwayKind::Tunnel => {
            sculpt.wall(ends, ends.map(|it| it.y - DECK_M), width, rgb(0xA5A39C))
        }
        _ => {
            let draped = |at: Vec3| at.with_y(landscape.height(at.xz()) + LIFT_M);
            // Longer at each end, to fill the wedge on the outside of a bend.
            let ends = [ends[0] - ahead * width / 4.0, ends[1] + ahead * width / 4.0];
            for [from, to] in pieces(ends, DRAPE_M) {
                let corners = [from - right, from + right, to + right, to - right];
                sculpt.face(&corners.map(draped), rgb(0xB5A27C));
            }
        }
    }
}

fn build_deck(sculpt: &mut Sculpt, ends: [Vec3; 2], width: f32) {
    let slope = (ends[1].y - ends[0].y).abs() / ends[0].xz().distance(ends[1].xz());
    if slope <= STAIRS_SLOPE {
        // Over the ground, where a deck begins level with it.
        let top = ends.map(|it| it + Vec3::Y * 0.02);
        return sculpt.wall(top, ends.map(|it| it.y - DECK_M), width, rgb(TIMBER));
    }
    for [from, to] in pieces(ends, STEP_M / slope) {
        let height = from.y.midpoint(to.y);
        sculpt.wall(
            [from, to].map(|it| it.with_y(height)),
            [height - DECK_M; 2],
            width,
            rgb(TIMBER),
        );
    }
}

/// Railings are only drawn.
pub(super) fn build_rail(sculpt: &mut Sculpt, foot: [Vec3; 2]) {
    let (up, colour) = (Vec3::Y * RAIL_M, rgb(TIMBER) * 0.7);
    sculpt.rod((foot[0] + up, foot[1] + up), (0.05, 0.05), 4, colour);
    sculpt.rod((foot[0], foot[1]), (0.09, 0.09), 4, colour);
    for post in pieces(foot, POSTS_APART_M).map(|it| it[0]).chain([foot[1]]) {
        sculpt.rod((post, post + up), (0.05, 0.05), 4, colour);
    }
}

/// Whether it is a watchtower's, which is drawn with its tower.
pub(super) fn is_platform(footway: &Footway, landscape: &Landscape) -> bool {
    landscape.compounds().any(|it| footway.along.last() == Some(&it.tower))
}
