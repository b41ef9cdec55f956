//! Trims buildings back from the pavement, and removes the trees and poles that stand on it.

use glam::{Vec2, Vec3Swizzles};

use crate::ribbon::Segment;
use crate::{Buckets, Building, Ribbon, Scenery, Terrain};

/// The gap between a shoulder and anything solid.
const MARGIN_M: f32 = 0.5;
/// A building trimmed to less than this on a side is left out.
const SMALLEST_SIDE_M: f32 = 2.0;
const DISC_SPACING_M: f32 = 1.0;
const BUCKET_M: f32 = 32.0;

pub(super) fn clear_roads(scenery: &mut Scenery, ribbons: &[Ribbon], terrain: &Terrain) {
    let segments = Segment::all(ribbons);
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
    scenery.buildings = (scenery.buildings.iter())
        .filter(|building| is_on_map(building.centre))
        .filter_map(|&building| {
            trim(building, &discs(building.centre, building.half_size.length()))
        })
        .collect();
    scenery.trees.retain(|tree| is_clear(tree.at));
    for line in &mut scenery.power_lines {
        line.poles.retain(|&pole| is_clear(pole));
    }
}

/// Moves walls in until no disc touches the building, each time losing as little floor as it can.
fn trim(mut building: Building, discs: &[(Vec2, f32)]) -> Option<Building> {
    loop {
        let depth = |&&(at, radius): &&(Vec2, f32)| radius - building.distance(at);
        let deepest = discs.iter().max_by(|a, b| depth(a).total_cmp(&depth(b)));
        let Some(&(at, radius)) = deepest.filter(|disc| depth(disc) > 0.01) else {
            return Some(building);
        };
        let (local, half) = (building.to_local(at), building.half_size);
        let outside = (local.abs() - half).max(Vec2::ZERO);
        let options = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(|wall| {
            let aside = outside.dot(wall.perp().abs());
            let reach = (radius * radius - aside * aside).max(0.0).sqrt();
            let loss = (half.dot(wall.abs()) - local.dot(wall) + reach) / 2.0;
            let centre = building.centre - building.axis.rotate(wall) * loss;
            Building { centre, half_size: half - wall.abs() * loss, ..building }
        });
        building = (options.into_iter())
            .filter(|option| option.half_size.min_element() * 2.0 >= SMALLEST_SIDE_M)
            .max_by(|a, b| {
                a.half_size.element_product().total_cmp(&b.half_size.element_product())
            })?;
    }
}
