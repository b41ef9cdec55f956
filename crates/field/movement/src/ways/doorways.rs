//! Gaps between walls, paths and ledges that the grid would miss. Each adds a few points of its own to it.

use std::ops::Range;

use dragnet_map::{Block, Building, FootwayKind, samples};
use glam::{IVec2, Vec2, Vec3Swizzles};

use crate::footpaths::Footpaths;
use crate::tiles::{FINE_M, cell_of, in_cell};
use crate::walls::{SQUEEZE_M, nearest_point};

/// From the narrowest that lets a man through to one that always has a point of the grid in it.
const WIDTHS_M: Range<f32> = 2.0 * SQUEEZE_M + 0.1..3.0;
/// How far before a gap he lines up with it.
const APPROACH_M: f32 = 0.8;
/// Each pair is looked at, so a tile with more than this, which is a solid tangle, gets no doorways.
const MOST_WALLS: usize = 500;
const SAME_POINT_M: f32 = 0.1;
/// Points this far apart are in the same cell, or in neighbours.
const CHAIN_M: f32 = 0.95 * FINE_M;

impl Footpaths {
    /// The extra points in a cell, with the index among its tile's of the first.
    pub(super) fn extras_in(&self, cell: IVec2) -> (usize, &[(IVec2, Vec2)]) {
        in_cell(self.extras(self.tiles.of_cell(cell)), cell, |it| it.0)
    }

    pub(super) fn extras(&self, tile: u32) -> &[(IVec2, Vec2)] {
        self.tiles.get(tile).extras.get_or_init(|| {
            if self.is_plain(tile) {
                return Vec::new();
            }
            let (min, max) = self.tiles.bounds(tile);
            let points = self
                .in_gaps(min, max)
                .into_iter()
                .chain(self.on_paths(min, max))
                .chain(self.map().ledges(min, max));
            let mut own: Vec<_> = points.map(|at| (cell_of(at), at)).collect();
            own.retain(|it| self.tiles.of_cell(it.0) == tile);
            let key = |it: &(IVec2, Vec2)| {
                (it.0.to_array(), (it.1 / SAME_POINT_M).round().as_ivec2().to_array())
            };
            own.sort_by_key(key);
            own.dedup_by_key(|it| key(it));
            own
        })
    }

    /// A gate's leaves are left out, so that its posts make a doorway.
    fn in_gaps(&self, min: Vec2, max: Vec2) -> Vec<Vec2> {
        let near = self.solids().within(min - WIDTHS_M.end, max + WIDTHS_M.end);
        let is_wall = |it: &Block| it.stops_people() && it.gate.is_none();
        let walls: Vec<_> =
            near.filter(|it| is_wall(it)).map(|it| (&it.plan, it.bounds())).collect();
        let is_free = |at: Vec2| {
            self.solids().at(at).all(|it| !is_wall(it) || it.plan.distance(at) >= SQUEEZE_M)
        };
        let mut points = Vec::new();
        if walls.len() > MOST_WALLS {
            return points;
        }
        for (index, (one, (low, high))) in walls.iter().enumerate() {
            for (other, bounds) in &walls[..index] {
                if (bounds.0 - high).max(low - bounds.1).max_element() < WIDTHS_M.end {
                    add_points_between([one, other], is_free, &mut points);
                }
            }
        }
        points
    }

    /// Only where the ground beside a path might not do as well.
    fn on_paths(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = Vec2> {
        let is_easy = self.map().is_easy_going(min, max);
        let near = self.map().footways().within(min, max);
        near.filter(move |it| !is_easy || it.kind != FootwayKind::Path).flat_map(|stretch| {
            let [from, to] = stretch.ends.map(|end| end.xz());
            samples(from, to, CHAIN_M).chain([from])
        })
    }
}

/// Wherever a corner of one faces the other: the middle of the gap, and a point on each side of it.
/// Along an alley, a chain of points joins its ends.
fn add_points_between(
    [one, other]: [&Building; 2],
    is_free: impl Fn(Vec2) -> bool,
    points: &mut Vec<Vec2>,
) {
    let mut last: Option<Vec2> = None;
    for (wall, facing) in [(one, other), (other, one)] {
        for corner in
            wall.corners().into_iter().filter(|&it| WIDTHS_M.contains(&facing.distance(it)))
        {
            let across = nearest_point(facing, corner) - corner;
            let (middle, through) = (corner + across / 2.0, across.perp().normalize() * APPROACH_M);
            if wall.distance(middle) >= SQUEEZE_M && is_free(middle) {
                points.extend([middle, middle + through, middle - through]);
                points.extend(
                    last.replace(middle).into_iter().flat_map(|it| samples(it, middle, CHAIN_M)),
                );
            }
        }
    }
}
