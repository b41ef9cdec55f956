//! Trims buildings back from the pavement, and removes the trees and poles that stand on it.

use glam::{Vec2, Vec3Swizzles};

use super::BuildReport;
use crate::ribbon::Segment;
use crate::{Buckets, Building, Ribbon, Scenery, Terrain};

/// The gap between a shoulder and anything solid.
const MARGIN_M: f32 = 0.5;
/// A building trimmed to less than this on a side is left out.
const SMALLEST_SIDE_M: f32 = 2.0;
/// A part of a large building that is smaller than this is left out too.
const SCRAP_M2: f32 = 12.0;
/// Parts overlap a little, so that rounding leaves no slit between them.
const SEAM_M: f32 = 0.002;
const DISC_SPACING_M: f32 = 1.0;
const BUCKET_M: f32 = 32.0;

pub(super) fn clear_roads(
    scenery: &mut Scenery,
    (ribbons, terrain): (&[Ribbon], &Terrain),
    report: &mut BuildReport,
) {
    let mut segments = Segment::all(ribbons);
    segments.retain(|segment| !segment.is_bored(ribbons));
    let bounds: Vec<_> = segments.iter().map(|segment| segment.bounds(ribbons)).collect();
    let buckets = Buckets::new(BUCKET_M, &bounds);
    // The pavement near a point, as overlapping discs.
    let discs = |point: Vec2, radius: f32| -> Vec<(Vec2, f32)> {
        let near = buckets.around(point, radius).into_iter();
        near.flat_map(|segment| {
            let [from, to] = segments[segment as usize].ends(ribbons);
            let radius = from.half_span().max(to.half_span()) + MARGIN_M;
            let count = (from.at.distance(to.at) / DISC_SPACING_M).ceil().max(1.0);
            (0..=count as u32).map(move |i| (from.at.lerp(to.at, i as f32 / count).xz(), radius))
        })
        .collect()
    };
    let is_on_map = |point: Vec2| point.abs().cmple(terrain.size() / 2.0).all();
    let is_clear = |point: Vec2| {
        is_on_map(point)
            && discs(point, 1.0).iter().all(|(at, radius)| at.distance(point) > *radius)
    };
    for building in std::mem::take(&mut scenery.buildings) {
        if !is_on_map(building.centre) {
            continue;
        }
        let parts = trim(building, &discs(building.centre, building.half_size.length()));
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
fn trim(whole: Building, discs: &[(Vec2, f32)]) -> Vec<Building> {
    // A thin wall may stay as thin as it was.
    let least = (whole.half_size - 0.001).min(Vec2::splat(SMALLEST_SIDE_M / 2.0));
    let (mut waiting, mut parts) = (vec![whole], Vec::new());
    while let Some(building) = waiting.pop() {
        let depth = |&&(at, radius): &&(Vec2, f32)| radius - building.distance(at);
        let deepest = discs.iter().max_by(|a, b| depth(a).total_cmp(&depth(b)));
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
fn cut(building: Building, wall: Vec2, (at, radius): (Vec2, f32)) -> [Building; 2] {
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
