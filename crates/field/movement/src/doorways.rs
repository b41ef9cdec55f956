//! Gaps between walls that a search's grid would miss. Each adds a few points of its own to that grid.

use std::ops::Range;

use dragnet_map::Building;
use glam::{IVec2, Vec2};

use crate::footpath::FINE_M;
use crate::walls::{SQUEEZE_M, Walls, nearest_point};

/// From the narrowest that lets a man through to one that always has a point of the grid in it.
const WIDTHS_M: Range<f32> = 2.0 * SQUEEZE_M + 0.1..3.0;
/// How far before a gap he lines up with it.
const APPROACH_M: f32 = 0.8;
const SAME_POINT_M: f32 = 0.2;

#[derive(Default)]
pub(crate) struct Doorways {
    /// Each with all the points of its gap, which may be the two ends of an alley.
    points: Vec<(Vec2, Range<u32>)>,
    /// Each point's row and column of the grid, and its index, in order.
    filed: Vec<(i32, i32, u32)>,
}

impl Doorways {
    pub fn find(walls: &Walls, others: Option<&Walls>) -> Self {
        let mut doorways = Self::default();
        for (index, wall) in walls.all.iter().enumerate() {
            let reach = wall.half_size.length() + WIDTHS_M.end;
            let later = walls.around(wall.centre, reach).filter(|found| found.0 > index);
            let foreign = others.into_iter().flat_map(|it| it.around(wall.centre, reach));
            for (_, other) in later.chain(foreign) {
                doorways.add(&points_between(wall, other));
            }
        }
        doorways.filed.sort_unstable();
        doorways
    }

    fn add(&mut self, points: &[Vec2]) {
        let first = self.points.len() as u32;
        for (index, &at) in (first..).zip(points) {
            let cell = (at / FINE_M).round().as_ivec2();
            self.filed.push((cell.y, cell.x, index));
            self.points.push((at, first..first + points.len() as u32));
        }
    }

    pub fn point(&self, index: u32) -> Vec2 {
        self.points[index as usize].0
    }

    pub fn of_same_gap(&self, index: u32) -> Range<u32> {
        self.points[index as usize].1.clone()
    }

    /// Those in a cell of the grid, and in the eight round it.
    pub fn beside(&self, cell: IVec2) -> impl Iterator<Item = u32> {
        (cell.y - 1..=cell.y + 1).flat_map(move |row| {
            let first = self.filed.partition_point(|it| (it.0, it.1) < (row, cell.x - 1));
            let rest = self.filed[first..].iter();
            rest.take_while(move |it| (it.0, it.1) <= (row, cell.x + 1)).map(|it| it.2)
        })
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
