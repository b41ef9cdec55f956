//! Stands boxes in for a building's outline.

use dragnet_map::Building;
use glam::Vec2;

/// A box that its outline fills less than this is halved, if it is long enough.
const SNUG_FILL: f32 = 0.75;
const SPLIT_LENGTH_M: f32 = 14.0;
const SMALLEST_SIDE_M: f32 = 1.0;
const LARGEST_SIDE_M: f32 = 2000.0;
/// An outline with many sides is round enough that these many directions will do.
const MAX_DIRECTIONS: usize = 64;

/// Adds the boxes that cover an outline: one for a plain house, more for an L or a yard.
pub(crate) fn fit_boxes(outline: &[Vec2], height: f32, boxes: &mut Vec<Building>) {
    let axes = edges(outline).filter_map(|(from, to)| (to - from).try_normalize());
    let fits = axes.take(MAX_DIRECTIONS).map(|axis| bounding_box(outline, axis, height));
    let area = |fit: &Building| 4.0 * fit.half_size.element_product();
    let Some(fit) = fits.min_by(|a, b| area(a).total_cmp(&area(b))) else { return };
    let size = fit.half_size * 2.0;
    if size.min_element() < SMALLEST_SIDE_M || size.max_element() > LARGEST_SIDE_M {
        return;
    }
    let doubled: f32 = edges(outline).map(|(a, b)| (a - fit.centre).perp_dot(b - fit.centre)).sum();
    let floor = doubled.abs() / 2.0;
    if floor >= SNUG_FILL * area(&fit) || size.max_element() < SPLIT_LENGTH_M {
        boxes.push(fit);
    } else if floor > 1.0 {
        let length = if size.x > size.y { fit.axis } else { fit.axis.perp() };
        for side in [length, -length] {
            fit_boxes(&half_of(outline, fit.centre, side), height, boxes);
        }
    }
}

fn edges(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

fn bounding_box(outline: &[Vec2], axis: Vec2, height: f32) -> Building {
    let local = outline
        .iter()
        .map(|&at| at - outline[0])
        .map(|at| Vec2::new(axis.dot(at), axis.perp_dot(at)));
    let (min, max) =
        local.fold((Vec2::MAX, Vec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
    Building {
        centre: outline[0] + axis.rotate(min.midpoint(max)),
        axis,
        half_size: (max - min) / 2.0,
        height,
    }
}

/// The part of an outline on one side of a line through `centre`.
fn half_of(outline: &[Vec2], centre: Vec2, side: Vec2) -> Vec<Vec2> {
    let mut half = Vec::new();
    for (from, to) in edges(outline) {
        // The cut is a little to the side, so a wall that lies on it belongs to one half alone.
        let [a, b] = [from, to].map(|at| (at - centre).dot(side) - 0.01);
        half.extend((a > 0.0).then_some(from));
        half.extend(((a > 0.0) != (b > 0.0)).then(|| from.lerp(to, a / (a - b))));
    }
    half
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_yard_of_an_l_shaped_building_stays_open() {
        let outline =
            [(0., 0.), (40., 0.), (40., 10.), (10., 10.), (10., 40.), (0., 40.)].map(Vec2::from);
        let mut boxes = Vec::new();
        fit_boxes(&outline, 6.0, &mut boxes);
        let is_covered = |x, z| boxes.iter().any(|b| b.distance(Vec2::new(x, z)) == 0.0);
        assert!(is_covered(35.0, 5.0) && is_covered(5.0, 35.0) && is_covered(5.0, 5.0));
        assert!(!is_covered(25.0, 25.0));
    }
}
