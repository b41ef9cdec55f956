//! A* over the grid, for one leg of a walk. It can stop after any number of steps, and go on later.
//!
//! A *step* is the test of one cell's length of ground. A way to a cell is tested only when its
//! turn comes, since most never get one.

use bevy_platform::collections::HashMap;
use dragnet_map::Frontier;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::regions::SAME_LEVEL_M;
use crate::footpaths::Footpaths;
use crate::stepping::{Gates, MAX_DROP_M};
use crate::tiles::FINE_M;

/// Trusting the straight line a little too much makes searches far shorter, and ways little longer.
const GREED: f32 = 1.3;
/// The longest short cut, in cells.
const MAX_CUT: f32 = 20.0;
/// He wades this far, as through a stream, without looking for a dry way. A short cut may wade that far.
const STREAM_M: f32 = 12.0;
const PUDDLE_M: f32 = 2.0;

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
pub(super) struct Search {
    to: Vec2,
    /// `None` if any level will do.
    height: Option<f32>,
    /// The most points that it reaches, before it settles for the nearest of them.
    max_nodes: usize,
    gates: Gates,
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
    pub fn new(
        from: Vec3,
        to: Vec2,
        height: Option<f32>,
        (max_nodes, gates): (usize, Gates),
    ) -> Self {
        Self {
            to,
            height,
            max_nodes,
            gates,
            nodes: vec![Node { at: from, metres: 0.0, parent: 0, stacked_on: None }],
            by_cell: HashMap::new(),
            candidates: Frontier::default(),
            nearest: 0,
            steps: 0,
            phase: Phase::Starting,
            corners: Vec::new(),
        }
    }

    /// How far from its start it has looked.
    pub fn extent(&self) -> f32 {
        let start = self.nodes[0].at.xz();
        self.nodes
            .iter()
            .map(|it| it.at.xz().distance(start))
            .fold(self.to.distance(start), f32::max)
    }

    /// Goes on until it has taken `steps` in all. Once it is done it gives the way's corners,
    /// without the start. They are the same however the steps were shared out between calls.
    pub fn advance(&mut self, grid: &Footpaths, steps: u32) -> Option<&[Vec2]> {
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

    fn start(&mut self, grid: &Footpaths) {
        let from = self.nodes[0].at;
        if self.reaches_goal(grid, from) {
            (self.corners, self.phase) = (vec![self.to], Phase::Done);
        } else {
            self.offer_neighbours(grid, 0);
            self.phase = Phase::Exploring;
        }
    }

    fn explore(&mut self, grid: &Footpaths) {
        let next = self.candidates.pop().filter(|_| self.nodes.len() <= self.max_nodes);
        let Some((parent, cell)) = next.map(|(_, number, cell)| (!number, cell)) else {
            return self.trace_back(self.nearest, false);
        };
        let (from, cell) = (self.nodes[parent as usize], IVec2::from(cell));
        if self.has_reached(cell, from.at.y) {
            return;
        }
        let arrival = cross((grid, self.gates), from.at, grid.point_of(cell), &mut self.steps);
        let Some((at, waded)) = arrival.filter(|it| !self.has_reached(cell, it.0.y)) else {
            return;
        };
        let (index, left) = (self.nodes.len() as u32, at.xz().distance(self.to));
        // Wading is at half speed, so it counts twice.
        let metres = from.metres + from.at.xz().distance(at.xz()) + waded;
        let stacked_on = self.by_cell.insert(cell, index);
        self.nodes.push(Node { at, metres, parent, stacked_on });
        if left < self.nodes[self.nearest as usize].at.xz().distance(self.to) {
            self.nearest = index;
        }
        if left <= 1.5 * FINE_M && self.reaches_goal(grid, at) {
            self.trace_back(index, true);
        } else {
            self.offer_neighbours(grid, index);
        }
    }

    fn offer_neighbours(&mut self, grid: &Footpaths, parent: u32) {
        let from = self.nodes[parent as usize];
        for (cell, at) in grid.neighbours_of(from.at.xz()) {
            if !self.has_reached(cell, from.at.y) {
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

    fn reaches_goal(&mut self, grid: &Footpaths, from: Vec3) -> bool {
        let arrival = cross((grid, self.gates), from, self.to, &mut self.steps);
        arrival.is_some_and(|(at, waded)| {
            // One who is sent from the water to the water is meant to wade, as to break his trail.
            let is_wading = [self.nodes[0].at, at].iter().all(|&it| grid.map().is_under_water(it));
            (waded <= STREAM_M || is_wading)
                && self.height.is_none_or(|it| (at.y - it).abs() <= MAX_DROP_M)
        })
    }

    fn trace_back(&mut self, mut index: u32, has_arrived: bool) {
        let (mut rest, start) = (Vec::new(), self.nodes[0].at);
        while index > 0 {
            rest.push(self.nodes[index as usize].at);
            index = self.nodes[index as usize].parent;
        }
        self.phase = Phase::Straightening { rest, last_corner: start, passed: start, has_arrived };
    }

    fn straighten(&mut self, grid: &Footpaths) {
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
        let is_short = last_corner.distance(next) <= MAX_CUT * FINE_M;
        let cut = is_short
            .then(|| cross((grid, self.gates), *last_corner, next.xz(), &mut self.steps))
            .flatten();
        // A short cut must end at the height that the long way did, or it may end just under a deck.
        if cut.is_none_or(|(at, waded)| (at.y - next.y).abs() > SAME_LEVEL_M || waded > PUDDLE_M) {
            self.corners.push(passed.xz());
            *last_corner = *passed;
        }
        *passed = next;
    }
}

fn cross(
    (grid, gates): (&Footpaths, Gates),
    from: Vec3,
    to: Vec2,
    steps: &mut u32,
) -> Option<(Vec3, f32)> {
    *steps = steps.saturating_add((from.xz().distance(to) / FINE_M).max(1.0) as u32);
    grid.wade(gates, from, to)
}
