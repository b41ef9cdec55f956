//! Stands boxes in for a building's outline.

use dragnet_map::Building;
use geo::orient::Direction;
use geo::{Area, BooleanOps, LineString, Orient, Polygon};
use glam::Vec2;

use crate::coords::{coord, point};

/// A box is split, if it is long enough, when its outline leaves more than this share of it empty, or that area.
const SNUG: (f32, f32) = (0.25, 120.0);
const SPLIT_LENGTH_M: f32 = 14.0;
const SMALLEST_SIDE_M: f32 = 1.0;
const LARGEST_SIDE_M: f32 = 1990.0;
/// Each box is this much larger all round, so that no slit is left where two meet.
const OVERLAP_M: f32 = 0.01;
/// A cut is this wide, so that one along a wall leaves no sliver of it on the other part. The overlap covers it.
const SLIVER_M: f32 = 0.01;
/// An outline with many sides is round enough that these many directions will do.
const MAX_DIRECTIONS: usize = 64;
/// Bounds the work that one tangled outline can cause.
const MAX_CUTS: usize = 400;

/// The boxes that cover an outline: one for a plain house, more for an L or a courtyard.
pub(crate) fn boxes(outline: Polygon, height: f32) -> Vec<Building> {
    let sides = SMALLEST_SIDE_M..=LARGEST_SIDE_M;
    let is_usual =
        |fit: Building| fit.half_size.to_array().iter().all(|it| sides.contains(&(it * 2.0)));
    if !best_box(&outline, height).is_some_and(is_usual) {
        return Vec::new();
    }
    let (mut waiting, mut boxes, mut cuts) =
        (std::collections::VecDeque::from([outline]), Vec::new(), 0);
    while let Some(part) = waiting.pop_front() {
        let Some(fit) = best_box(&part, height) else { continue };
        let filled = part.unsigned_area() as f32;
        let empty = area(&fit) - filled;
        // By its area and not its box, since a sliver may run round the corner of a yard.
        if filled < SLIVER_M * 2.0 * fit.half_size.element_sum() {
            continue;
        }
        let is_snug = empty <= (SNUG.0 * area(&fit)).min(SNUG.1);
        if !is_snug && fit.half_size.max_element() * 2.0 >= SPLIT_LENGTH_M && cuts < MAX_CUTS {
            waiting.extend(split(&part, &fit));
            cuts += 1;
        } else {
            boxes.push(Building { half_size: fit.half_size + OVERLAP_M, ..fit });
        }
    }
    boxes
}

fn area(fit: &Building) -> f32 {
    4.0 * fit.half_size.element_product()
}

/// The smallest of those that lie along one of its walls.
fn best_box(outline: &Polygon, height: f32) -> Option<Building> {
    let corners: Vec<Vec2> = outline.exterior().coords().copied().map(point).collect();
    let axes = corners.windows(2).filter_map(|pair| (pair[1] - pair[0]).try_normalize());
    let fit = |axis: Vec2| {
        let local = corners
            .iter()
            .map(|&at| at - corners[0])
            .map(|at| Vec2::new(axis.dot(at), axis.perp_dot(at)));
        let (min, max) =
            local.fold((Vec2::MAX, Vec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        let centre = corners[0] + axis.rotate(min.midpoint(max));
        Building { centre, axis, half_size: (max - min) / 2.0, height }
    };
    axes.take(MAX_DIRECTIONS).map(fit).min_by(|a, b| area(a).total_cmp(&area(b)))
}

/// Cuts through the inner corner that is nearest the middle, or else in half, whichever way fits better.
fn split(outline: &Polygon, fit: &Building) -> Vec<Polygon> {
    let oriented = outline.orient(Direction::Default);
    let rings = oriented.interiors().iter().chain([oriented.exterior()]);
    let corners: Vec<Vec2> = rings.flat_map(inner_corners).map(|at| fit.to_local(at)).collect();
    let cut = |across: Vec2| {
        let half = fit.half_size.dot(across);
        let offsets =
            corners.iter().map(|at| at.dot(across)).filter(|it| it.abs() < half - SMALLEST_SIDE_M);
        let offset = offsets.min_by(|a, b| a.abs().total_cmp(&b.abs()));
        let offset = offset.or((half >= fit.half_size.max_element()).then_some(0.0))?;
        let side = |sign: f32| {
            let reach = Vec2::splat(2.0 * fit.half_size.length());
            let away = offset + sign * (reach.x + SLIVER_M / 2.0);
            let centre = fit.centre + fit.axis.rotate(across * away);
            let half_plane = Building { centre, half_size: reach, ..*fit }.corners().map(coord);
            outline.intersection(&Polygon::new(half_plane.to_vec().into(), Vec::new()))
        };
        Some([-1.0, 1.0].into_iter().flat_map(side).collect::<Vec<_>>())
    };
    let covered = |parts: &Vec<Polygon>| -> f32 {
        parts.iter().filter_map(|part| best_box(part, fit.height)).map(|it| area(&it)).sum()
    };
    let ways = [Vec2::X, Vec2::Y].into_iter().filter_map(cut);
    ways.min_by(|a, b| covered(a).total_cmp(&covered(b))).unwrap_or_default()
}

/// Where an oriented ring turns clearly away from the building's inside.
fn inner_corners(ring: &LineString) -> Vec<Vec2> {
    let points: Vec<Vec2> = ring.coords().chain(ring.0.get(1)).copied().map(point).collect();
    let turn = |it: &[Vec2]| {
        (it[1] - it[0]).normalize_or_zero().perp_dot((it[2] - it[1]).normalize_or_zero())
    };
    points.windows(3).filter(|it| turn(it) < -0.3).map(|it| it[1]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn walls_have_no_slit_and_yards_stay_open_however_a_building_is_turned() {
        let ell = [(0., 0.), (40., 0.), (40., 10.), (10., 10.), (10., 40.), (0., 40.)];
        let square = |low: f32, high: f32| [(low, low), (high, low), (high, high), (low, high)];
        for degrees in 0..180 {
            let place = |at: Vec2| {
                Vec2::new(3000.0, -2000.0) + dragnet_map::compass_heading(degrees as f32).rotate(at)
            };
            let ring =
                |points: &[(f32, f32)]| points.iter().map(|&at| coord(place(at.into()))).collect();
            let block = Polygon::new(ring(&square(0.0, 40.0)), vec![ring(&square(10.0, 30.0))]);
            for (outline, most) in [(Polygon::new(ring(&ell), Vec::new()), 2), (block, 4)] {
                let boxes = boxes(outline, 6.0);
                let is_covered =
                    |x, z| boxes.iter().any(|it| it.distance(place(Vec2::new(x, z))) == 0.0);
                let mut steps = (1..8000).map(|step| step as f32 * 0.005);
                assert!(steps.all(|it| is_covered(it, 5.0) && is_covered(5.0, it)), "{degrees}°");
                assert!(!is_covered(10.5, 10.5) && !is_covered(25.0, 25.0), "{degrees}°");
                assert!(boxes.len() <= most, "{degrees}°: {}", boxes.len());
            }
        }
    }
}
