//! The points that the corners of a leg are picked from.

use dragnet_map::samples;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::footpaths::Footpaths;
use crate::stepping::{Gates, STEP_M};
use crate::tiles::{FINE_M, block_of_nine, cell_of};

/// A cell west of this column stands for an extra point: its column counts the tile, and its row the point.
const EXTRA_COLUMNS: i32 = i32::MIN / 2;

impl Footpaths {
    pub(super) fn point_of(&self, cell: IVec2) -> Vec2 {
        match cell.x < EXTRA_COLUMNS {
            true => self.extras(cell.x.abs_diff(i32::MIN))[cell.y as usize].1,
            false => cell.as_vec2() * FINE_M,
        }
    }

    /// Each with its point.
    pub(super) fn neighbours_of(&self, point: Vec2) -> impl Iterator<Item = (IVec2, Vec2)> {
        block_of_nine(cell_of(point)).flat_map(|cell| {
            let (column, (first, extras)) =
                (i32::MIN + self.tiles.of_cell(cell) as i32, self.extras_in(cell));
            let extras =
                (first as i32..).zip(extras).map(move |(row, it)| (IVec2::new(column, row), it.1));
            extras.chain([(cell, cell.as_vec2() * FINE_M)])
        })
    }

    /// Goes straight to a point if it can. Says at what height it arrives, and how many metres it waded.
    pub(super) fn wade(&self, gates: Gates, from: Vec3, to: Vec2) -> Option<(Vec3, f32)> {
        samples(from.xz(), to, STEP_M).try_fold((from, 0.0), |(last, waded), next| {
            let at = self.step_among(gates, last, next)?;
            Some((at, waded + if self.map().is_under_water(at) { last.distance(at) } else { 0.0 }))
        })
    }
}
