//! Gaps between walls that a search's grid would miss. Each adds a few points of its own to that grid.

use std::ops::Range;

use dragnet_map::{Buckets, Building, Buildings};
use glam::{IVec2, Vec2};

use crate::walls::{BUCKET_M, SQUEEZE_M, nearest_point};

/// The spacing of that grid.
pub(crate) const FINE_M: f32 = 2.0;
/// From the narrowest that lets a man through to one that always has a point of the grid in it.
const WIDTHS_M: Range<f32> = 2.0 * SQUEEZE_M + 0.1..3.0;
/// How far before a gap he lines up with it.
const APPROACH_M: f32 = 0.8;
const SAME_POINT_M: f32 = 0.2;

pub(crate) struct Doorways {
    /// Each with its cell of the grid, and all the points of its gap, which may be the two ends of an alley.
    points: Vec<(Vec2, IVec2, Range<u32>)>,
    buckets: Buckets,
}

impl Doorways {
    /// The gaps that one of `walls` is a side of. The other side may be one of `others`.
    pub fn find(walls: &Buildings, others: Option<&Buildings>) -> Self {
        let (mut points, mut bounds) = (Vec::new(), Vec::new());
        for (index, wall) in walls.all.iter().enumerate() {
            let reach = wall.half_size.length() + WIDTHS_M.end;
            let later = walls.around(wall.centre, reach).filter(|found| found.0 > index);
            let foreign = others.into_iter().flat_map(|it| it.around(wall.centre, reach));
            for gap in later.chain(foreign).map(|(_, other)| points_between(wall, other)) {
                let indices = points.len() as u32..(points.len() + gap.len()) as u32;
                for at in gap {
                    let cell = (at / FINE_M).round();
                    points.push((at, cell.as_ivec2(), indices.clone()));
                    bounds.push(((cell - 1.0) * FINE_M, (cell + 1.0) * FINE_M));
                }
            }
        }
        Self { points, buckets: Buckets::new(BUCKET_M, &bounds) }
    }

    pub fn point(&self, index: u32) -> Vec2 {
        self.points[index as usize].0
    }

    pub fn of_same_gap(&self, index: u32) -> Range<u32> {
        self.points[index as usize].2.clone()
    }

    /// Those in a cell of the grid, and in the eight round it.
    pub fn beside(&self, cell: IVec2) -> impl Iterator<Item = u32> {
        let near = self.buckets.at(cell.as_vec2() * FINE_M).iter().copied();
        near.filter(move |&index| self.points[index as usize].1.chebyshev_distance(cell) <= 1)
    }
}

/// Wherever a corner of one faces the other: the middle of the gap, and a point on each side of it.
fn points_between(one: &Building, other: &Building) -> Vec<Vec2> {
    let mut points: Vec<Vec2> = Vec::new();
    for (wall, facing) in [(one, other), (other, one)] {
        for corner in
            wall.corners().into_iter().filter(|&it| WIDTHS_M.contains(&facing.distance(it)))
        {
            let across = nearest_point(facing, corner) - corner;
            let (middle, through) = (corner + across / 2.0, across.perp().normalize() * APPROACH_M);
            let is_new = points.iter().all(|known| known.distance(middle) > SAME_POINT_M);
            if is_new && wall.distance(middle) >= SQUEEZE_M {
                points.extend([middle, middle + through, middle - through]);
            }
        }
    }
    points
}
