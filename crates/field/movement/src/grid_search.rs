//! A* over a grid, for a walk. It can stop after any number of steps, and go on later.
//!
//! A *step* is the test of one cell's length of ground. A way to a cell is tested only when its
//! turn comes, since most never get one.

use bevy_platform::collections::HashMap;
use dragnet_map::Frontier;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// The furthest that someone steps down.
pub(crate) const MAX_DROP_M: f32 = 1.2;
/// Heights that differ by more than this are those of a bridge and of the ground under it.
const SAME_LEVEL_M: f32 = 0.3;
/// Trusting the straight line a little too much makes searches far shorter, and ways little longer.
const GREED: f32 = 1.3;
/// The longest short cut, in cells.
const MAX_CUT: f32 = 20.0;

pub(crate) trait Grid {
    const SPACING_M: f32;
    fn point(&self, cell: IVec2) -> Vec2;
    fn neighbours(&self, cell: IVec2) -> impl Iterator<Item = IVec2>;
    /// Goes straight to a point if it can, and says at what height it arrives.
    fn cross(&self, from: Vec3, to: Vec2) -> Option<Vec3>;
}

/// The eight cells round one.
pub(crate) fn cells_around(cell: IVec2) -> impl Iterator<Item = IVec2> {
    (0..9)
        .filter(|&index| index != 4)
        .map(move |index| cell + IVec2::new(index % 3 - 1, index / 3 - 1))
}

/// A point that has been reached. The first is the start.
#[derive(Clone, Copy, Debug)]
struct Node {
    at: Vec3,
    metres: f32,
    parent: u32,
    /// Another in the same cell, on another level.
    stacked_on: Option<u32>,
}

#[derive(Debug)]
enum Phase {
    Starting,
    Exploring,
    /// It leaves out each point that can be cut. `rest` is in reverse order, and `passed` was taken from it last.
    Straightening {
        rest: Vec<Vec3>,
        last_corner: Vec3,
        passed: Vec3,
        has_arrived: bool,
    },
    Done,
}

#[derive(Debug)]
pub(crate) struct Search {
    to: Vec2,
    /// `None` if any level will do.
    height: Option<f32>,
    /// The most points that it reaches, before it settles for the nearest of them.
    max_nodes: usize,
    nodes: Vec<Node>,
    by_cell: HashMap<IVec2, u32>,
    /// The ways to cells that are still to be tested. Each is numbered `!parent`, so the newest wins a tie.
    candidates: Frontier<[i32; 2]>,
    nearest: u32,
    steps: u32,
    phase: Phase,
    corners: Vec<Vec2>,
}

impl Search {
    pub fn new(from: Vec3, to: Vec2, height: Option<f32>, max_nodes: usize) -> Self {
        Self {
            to,
            height,
            max_nodes,
            nodes: vec![Node { at: from, metres: 0.0, parent: 0, stacked_on: None }],
            by_cell: HashMap::new(),
            candidates: Frontier::default(),
            nearest: 0,
            steps: 0,
            phase: Phase::Starting,
            corners: Vec::new(),
        }
    }

    pub fn ends(&self) -> (Vec2, Vec2) {
        (self.nodes[0].at.xz(), self.to)
    }

    /// Goes on until it has taken `steps` in all. Once it is done it gives the way's corners,
    /// without the start. They are the same however the steps were shared out between calls.
    pub fn advance(&mut self, grid: &impl Grid, steps: u32) -> Option<&[Vec2]> {
        loop {
            match self.phase {
                Phase::Done => return Some(&self.corners),
                _ if self.steps >= steps => return None,
                Phase::Starting => self.start(grid),
                Phase::Exploring => self.explore(grid),
                Phase::Straightening { .. } => self.straighten(grid),
            }
        }
    }

    fn start<G: Grid>(&mut self, grid: &G) {
        let from = self.nodes[0].at;
        if self.reaches_goal(grid, from) {
            (self.corners, self.phase) = (vec![self.to], Phase::Done);
        } else {
            self.offer_neighbours(grid, (from.xz() / G::SPACING_M).round().as_ivec2(), 0);
            self.phase = Phase::Exploring;
        }
    }

    fn explore<G: Grid>(&mut self, grid: &G) {
        let next = self.candidates.pop().filter(|_| self.nodes.len() <= self.max_nodes);
        let Some((parent, cell)) = next.map(|(_, number, cell)| (!number, cell)) else {
            return self.trace_back(self.nearest, false);
        };
        let (from, cell) = (self.nodes[parent as usize], IVec2::from(cell));
        if self.has_reached(cell, from.at.y) {
            return;
        }
        let arrival = cross(grid, from.at, grid.point(cell), &mut self.steps);
        let Some(at) = arrival.filter(|at| !self.has_reached(cell, at.y)) else { return };
        let (index, left) = (self.nodes.len() as u32, at.xz().distance(self.to));
        let metres = from.metres + from.at.xz().distance(at.xz());
        let stacked_on = self.by_cell.insert(cell, index);
        self.nodes.push(Node { at, metres, parent, stacked_on });
        if left < self.nodes[self.nearest as usize].at.xz().distance(self.to) {
            self.nearest = index;
        }
        if left <= 1.5 * G::SPACING_M && self.reaches_goal(grid, at) {
            self.trace_back(index, true);
        } else {
            self.offer_neighbours(grid, cell, index);
        }
    }

    fn offer_neighbours(&mut self, grid: &impl Grid, of: IVec2, parent: u32) {
        let from = self.nodes[parent as usize];
        for cell in grid.neighbours(of) {
            if !self.has_reached(cell, from.at.y) {
                let at = grid.point(cell);
                let total = from.metres + from.at.xz().distance(at) + GREED * at.distance(self.to);
                self.candidates.push(total, !parent, cell.to_array());
            }
        }
    }

    fn has_reached(&self, cell: IVec2, height: f32) -> bool {
        let node = |index: u32| &self.nodes[index as usize];
        let top = self.by_cell.get(&cell).copied().map(node);
        std::iter::successors(top, |it| it.stacked_on.map(node))
            .any(|it| (it.at.y - height).abs() <= SAME_LEVEL_M)
    }

    fn reaches_goal(&mut self, grid: &impl Grid, from: Vec3) -> bool {
        let arrival = cross(grid, from, self.to, &mut self.steps);
        arrival.is_some_and(|at| self.height.is_none_or(|it| (at.y - it).abs() <= MAX_DROP_M))
    }

    fn trace_back(&mut self, mut index: u32, has_arrived: bool) {
        let (mut rest, start) = (Vec::new(), self.nodes[0].at);
        while index > 0 {
            rest.push(self.nodes[index as usize].at);
            index = self.nodes[index as usize].parent;
        }
        self.phase = Phase::Straightening { rest, last_corner: start, passed: start, has_arrived };
    }

    fn straighten<G: Grid>(&mut self, grid: &G) {
        let Phase::Straightening { rest, last_corner, passed, has_arrived } = &mut self.phase
        else {
            return;
        };
        let Some(next) = rest.pop() else {
            self.corners.push(passed.xz());
            self.corners.extend(has_arrived.then_some(self.to));
            self.phase = Phase::Done;
            return;
        };
        let is_short = last_corner.distance(next) <= MAX_CUT * G::SPACING_M;
        let cut = is_short.then(|| cross(grid, *last_corner, next.xz(), &mut self.steps)).flatten();
        // A short cut must end at the height that the long way did, or it may end just under a deck.
        if cut.is_none_or(|at| (at.y - next.y).abs() > SAME_LEVEL_M) {
            self.corners.push(passed.xz());
            *last_corner = *passed;
        }
        *passed = next;
    }
}

fn cross<G: Grid>(grid: &G, from: Vec3, to: Vec2, steps: &mut u32) -> Option<Vec3> {
    *steps = steps.saturating_add((from.xz().distance(to) / G::SPACING_M).max(1.0) as u32);
    grid.cross(from, to)
}
