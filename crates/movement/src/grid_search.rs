//! A* over a grid, for a walk.

use std::cell::Cell;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::astar;

use crate::footpath::MAX_DROP_M;

/// A short cut must end at the height that the long way did, or it may end just under a deck.
const SAME_LEVEL_M: f32 = 0.3;
/// Trusting the straight line a little too much makes searches far shorter, and ways little longer.
const GREED: f32 = 1.3;

/// A grid point and its height in centimetres, which tells a bridge from the ground under it.
type Node = (IVec2, i32);

/// The eight cells round one.
pub(crate) fn cells_around(cell: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9)
        .filter(|&index| index != 4)
        .map(move |index| cell + IVec2::new(index % 3 - 1, index / 3 - 1))
}

/// The corners of a way over a grid, leaving out the start and all that can be cut. `cross` goes
/// straight to a point if it can, and says at what height it arrives.
pub(crate) fn search<Cells: Iterator<Item = IVec2>>(
    (from, to, height): (Vec3, Vec2, Option<f32>),
    (spacing, budget): (f32, usize),
    (point, around): (impl Fn(IVec2) -> Vec2, impl Fn(IVec2) -> Cells),
    cross: impl Fn(Vec3, Vec2) -> Option<Vec3>,
) -> Vec<Vec2> {
    let reaches_goal = |from: Vec3| {
        cross(from, to).is_some_and(|at| height.is_none_or(|it| (at.y - it).abs() <= MAX_DROP_M))
    };
    if reaches_goal(from) {
        return vec![to];
    }
    let centimetres = |metres: f32| (metres * 100.0).round() as i32;
    let first: Node = ((from.xz() / spacing).round().as_ivec2(), centimetres(from.y));
    let place = |node: Node| {
        if node == first { from } else { point(node.0).extend(node.1 as f32 / 100.0).xzy() }
    };
    let away = |node: Node, goal: Vec2| place(node).xz().distance(goal);
    let neighbours = |&node: &Node| {
        let reach = |cell| {
            Some((
                (cell, centimetres(cross(place(node), point(cell))?.y)),
                centimetres(away(node, point(cell))),
            ))
        };
        around(node.0).filter_map(reach).collect::<Vec<_>>()
    };
    let towards = |goal: Vec2| move |&node: &Node| centimetres(away(node, goal) * GREED);
    let is_last = |node: Node| away(node, to) <= 1.5 * spacing && reaches_goal(place(node));
    let (opened, nearest) = (Cell::new(0), Cell::new(first));
    let found = astar(&first, neighbours, towards(to), |&node| {
        if away(node, to) < away(nearest.get(), to) {
            nearest.set(node);
        }
        opened.replace(opened.get() + 1) >= budget || is_last(node)
    });
    let arrived = found.filter(|(nodes, _)| nodes.last().is_some_and(|&last| is_last(last)));
    let end = arrived.is_some().then_some(to);
    let way = arrived.or_else(|| {
        astar(&first, neighbours, towards(place(nearest.get()).xz()), |&node| node == nearest.get())
    });
    let points: Vec<Vec3> = way.into_iter().flat_map(|(nodes, _)| nodes).map(place).collect();

    let mut corners = vec![from];
    for pair in points.windows(2) {
        let last = corners[corners.len() - 1];
        let cut =
            (last.distance(pair[1]) <= 20.0 * spacing).then(|| cross(last, pair[1].xz())).flatten();
        if cut.is_none_or(|at| (at.y - pair[1].y).abs() > SAME_LEVEL_M) {
            corners.push(pair[0]);
        }
    }
    corners
        .into_iter()
        .skip(1)
        .chain(points.last().copied())
        .map(Vec3Swizzles::xz)
        .chain(end)
        .collect()
}
