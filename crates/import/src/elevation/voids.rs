//! Gives heights to the cells that have none.

use glam::IVec2;

use super::Grid;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
const VOID_SMOOTHING_PASSES: usize = 40;
/// A void that reaches the grid's edge is the sea if a quarter of the ground round it is this near zero.
const SHORE_M: f32 = 12.0;

/// Grows the known ground into the voids and smooths it. `None` if there is no known ground.
pub(super) fn fill_voids(grid: &mut Grid) -> Option<usize> {
    level_void_sea(grid);
    let (voids, mut front): (Vec<_>, Vec<_>) =
        grid.cells().partition(|&cell| grid.at(cell).is_nan());
    front.first()?;
    while !front.is_empty() {
        for cell in std::mem::take(&mut front) {
            for next in SIDES.map(|side| cell + side) {
                let index = grid.index(next);
                if grid.heights[index].is_nan() {
                    grid.heights[index] = grid.at(cell);
                    front.push(next);
                }
            }
        }
    }
    for &cell in std::iter::repeat_n(&voids, VOID_SMOOTHING_PASSES).flatten() {
        let index = grid.index(cell);
        grid.heights[index] = SIDES.iter().map(|&side| grid.at(cell + side)).sum::<f32>() / 4.0;
    }
    Some(voids.len())
}

/// Some files mark the sea as a void, where the rest give it a height of zero.
fn level_void_sea(grid: &mut Grid) {
    let mut seen: Vec<bool> = grid.heights.iter().map(|height| !height.is_nan()).collect();
    let last = grid.size - 1;
    for first in grid.cells().filter(|cell| cell.min_element() == 0 || cell.cmpeq(last).any()) {
        if std::mem::replace(&mut seen[grid.index(first)], true) {
            continue;
        }
        let (mut void, mut done, mut rim) = (vec![first], 0, Vec::new());
        while let Some(&cell) = void.get(done) {
            for next in SIDES.map(|side| (cell + side).clamp(IVec2::ZERO, last)) {
                rim.extend(Some(grid.at(next)).filter(|height| !height.is_nan()));
                void.extend(
                    (!std::mem::replace(&mut seen[grid.index(next)], true)).then_some(next),
                );
            }
            done += 1;
        }
        if 4 * rim.iter().filter(|height| height.abs() < SHORE_M).count() > rim.len() {
            for cell in void {
                let index = grid.index(cell);
                grid.heights[index] = 0.0;
            }
        }
    }
}
