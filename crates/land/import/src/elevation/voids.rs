//! Gives heights to the cells that have none.

use super::grid::{Grid, SIDES};

const VOID_SMOOTHING_PASSES: usize = 40;

/// Grows the known ground into the voids and smooths it. `None` if there is no known ground.
pub(super) fn fill_voids(grid: &mut Grid) -> Option<()> {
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
    Some(())
}
