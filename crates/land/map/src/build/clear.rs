//! Trims buildings back from the pavement, and removes the trees and poles that stand on it.

use glam::{Vec2, Vec3Swizzles};

use super::{BuildReport, road_room};
use crate::ribbon::Segment;
use crate::{Buckets, Building, Ribbon, Scenery, TUNNEL_HEIGHT_M, Terrain};

/// A building trimmed to less than this on a side is left out.
const SMALLEST_SIDE_M: f32 = 2.0;
/// A part of a large building that is smaller than this is left out too.
const SCRAP_M2: f32 = 12.0;
/// Parts overlap a little, so that rounding leaves no slit between them.
const SEAM_M: f32 = 0.002;
const DISC_SPACING_M: f32 = 1.0;
const BUCKET_M: f32 = 32.0;

/// A piece of the room that a road needs.
#[derive(Clone, Copy)]
pub(super) struct Disc {
    pub at: Vec2,
    pub radius: f32,
    /// A tunnel needs none above its roof.
    pub top: f32,
}

pub(super) fn clear_roads(
    scenery: &mut Scenery,
    (ribbons, terrain): (&[Ribbon], &Terrain),
    widens_bends: bool,
    report: &mut BuildReport,
) {
    let segments = Segment::all(ribbons);
    let bounds: Vec<_> = segments.iter().map(|segment| segment.bounds(ribbons)).collect();
    let buckets = Buckets::new(BUCKET_M, &bounds);
    // The pavement near a point, as overlapping discs.
    let discs = |point: Vec2, radius: f32| -> Vec<Disc> {
        let near = buckets.around(point, radius).into_iter().map(|it| segments[it as usize]);
        near.flat_map(|segment| {
            let [from, to] = segment.ends(ribbons);
            let roof = from.at.y.max(to.at.y) + TUNNEL_HEIGHT_M;
            let top = if segment.is_tunnel(ribbons) { roof } else { f32::MAX };
            let radius = road_room::radius([from, to], widens_bends);
            let count = (from.at.distance(to.at) / DISC_SPACING_M).ceil().max(1.0);
            (0..=count as u32).map(move |i| Disc {
                at: from.at.lerp(to.at, i as f32 / count).xz(),
                radius,
                top,
            })
        })
        .collect()
    };
    let is_on_map = |point: Vec2| point.abs().cmple(terrain.size() / 2.0).all();
    let is_clear = |point: Vec2| {
        let misses =
            |it: &Disc| it.at.distance(point) > it.radius || it.top <= terrain.height(point);
        is_on_map(point) && discs(point, 1.0).iter().all(misses)
    };
    for building in std::mem::take(&mut scenery.buildings) {
        if !is_on_map(building.centre) {
            continue;
        }
        let parts = trim(building, &discs(building.centre, building.half_size.length()), terrain);
        match parts[..] {
            [] => report.buildings_left_out.push(building.centre),
            [only] if only.half_size == building.half_size => {}
            _ => report.buildings_trimmed.push(building.centre),
        }
        scenery.buildings.extend(parts);
    }
    scenery.trees.retain(|tree| is_clear(tree.at));
    for line in &mut scenery.power_lines {
        line.poles.retain(|&pole| is_clear(pole));
    }
}

/// The parts of a building that no disc touches. A road through it leaves a part on each side.
pub(super) fn trim(whole: Building, discs: &[Disc], terrain: &Terrain) -> Vec<Building> {
    // A thin wall may stay as thin as it was.
    let least = (whole.half_size - 0.001).min(Vec2::splat(SMALLEST_SIDE_M / 2.0));
    let (mut waiting, mut parts) = (vec![whole], Vec::new());
    while let Some(building) = waiting.pop() {
        // It reaches down to its own lowest corner, which on a slope can be in a tunnel.
        let (floor, _) = building.floor_and_roof(terrain);
        let depth = |disc: &&Disc| disc.radius - building.distance(disc.at);
        let in_reach = discs.iter().filter(|disc| disc.top > floor);
        let deepest = in_reach.max_by(|a, b| depth(a).total_cmp(&depth(b)));
        let Some(&disc) = deepest.filter(|disc| depth(disc) > 0.01) else {
            parts.push(building);
            continue;
        };
        let cuts = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|it| cut(building, it, disc));
        let stands = |part: &Building| part.half_size.cmpge(least).all();
        let best = (cuts.into_iter().filter(|[kept, _]| stands(kept)))
            .max_by(|a, b| floor_area(&a[0]).total_cmp(&floor_area(&b[0])));
        if let Some([kept, rest]) = best {
            waiting.extend(
                (stands(&rest) && floor_area(&rest) < floor_area(&building)).then_some(rest),
            );
            waiting.push(kept);
        }
    }
    let is_scrap = |part: &Building| floor_area(part) < SCRAP_M2.min(floor_area(&whole) / 10.0);
    parts.retain(|part| !is_scrap(part));
    parts
}

/// Moves one wall in until it clears a disc. Gives what is kept, and what is cut off.
fn cut(building: Building, wall: Vec2, Disc { at, radius, .. }: Disc) -> [Building; 2] {
    let (local, half) = (building.to_local(at), building.half_size);
    let aside = (local.abs() - half).max(Vec2::ZERO).dot(wall.perp().abs());
    let reach = (radius * radius - aside * aside).max(0.0).sqrt();
    let loss = (half.dot(wall.abs()) - local.dot(wall) + reach) / 2.0;
    [(-wall, loss), (wall, half.dot(wall.abs()) - loss - SEAM_M)].map(|(towards, loss)| Building {
        centre: building.centre + building.axis.rotate(towards) * loss,
        half_size: half - wall.abs() * loss,
        ..building
    })
}

fn floor_area(building: &Building) -> f32 {
    4.0 * building.half_size.element_product()
}
