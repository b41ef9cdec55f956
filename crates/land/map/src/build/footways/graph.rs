//! Footbridges, or foot tunnels, as closely spaced nodes that are shared where they meet.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use glam::{Vec2, Vec3Swizzles};

use crate::Footway;
use crate::polyline::{densify, key};

pub(super) const STEP_M: f32 = 1.0;
/// The rise for each metre of stairs.
const STAIRS: f32 = 0.6;
/// A deck's round end overhangs the stairs before it by half its width, which makes a step of this at most.
const HIGHEST_STEP_M: f32 = 0.8;

pub(super) struct Node {
    pub at: Vec2,
    pub width: f32,
    pub next: Vec<usize>,
}

impl Node {
    /// The most that it may rise for each metre.
    pub fn steepest(&self) -> f32 {
        STAIRS.min(2.0 * HIGHEST_STEP_M / self.width)
    }
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// The nodes of each footway.
    pub lines: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new<'a>(footways: impl Iterator<Item = &'a Footway>) -> Self {
        let (mut nodes, mut lines, mut known) = (Vec::new(), Vec::new(), BTreeMap::new());
        for footway in footways {
            let drawn: Vec<_> = footway.along.iter().map(|at| at.xz()).collect();
            let node = |at: Vec2| {
                *known.entry(key(at)).or_insert_with(|| {
                    nodes.push(Node { at, width: footway.width, next: Vec::new() });
                    nodes.len() - 1
                })
            };
            let line: Vec<usize> = densify(&drawn, |_| STEP_M).into_iter().map(node).collect();
            for (from, to) in line.windows(2).flat_map(|it| [(it[0], it[1]), (it[1], it[0])]) {
                if from != to && !nodes[from].next.contains(&to) {
                    nodes[from].next.push(to);
                }
            }
            lines.push(line);
        }
        Self { nodes, lines }
    }

    pub fn is_end(&self, node: usize) -> bool {
        self.nodes[node].next.len() == 1
    }

    fn steps(&self, node: usize) -> impl Iterator<Item = (usize, f32)> {
        let Node { at, next, .. } = &self.nodes[node];
        next.iter().map(|&to| (to, at.distance(self.nodes[to].at)))
    }

    /// The nodes that are within a walk of `reach` from one.
    pub fn around(&self, start: usize, reach: f32) -> BTreeSet<usize> {
        let (mut found, mut waiting) = (BTreeSet::from([start]), vec![(start, 0.0)]);
        while let Some((node, far)) = waiting.pop() {
            let onward = self.steps(node).map(|(to, step)| (to, far + step));
            waiting.extend(onward.filter(|it| it.1 <= reach && found.insert(it.0)));
        }
        found
    }

    /// For each node, the two nearest of some sources and the walk to each.
    pub fn two_nearest(&self, sources: impl Iterator<Item = usize>) -> Vec<Vec<(usize, f32)>> {
        let mut found = vec![Vec::<(usize, f32)>::new(); self.nodes.len()];
        // Distances are not negative, so their bits are in their order.
        let mut waiting: BinaryHeap<_> = sources.map(|it| Reverse((0_u32, it, it))).collect();
        while let Some(Reverse((bits, node, source))) = waiting.pop() {
            if found[node].len() < 2 && found[node].iter().all(|it| it.0 != source) {
                let far = f32::from_bits(bits);
                found[node].push((source, far));
                let onward = self.steps(node);
                waiting
                    .extend(onward.map(|(to, step)| Reverse(((far + step).to_bits(), to, source))));
            }
        }
        found
    }

    /// Raises values until none falls away from its neighbour faster than `slope` says.
    pub fn spread(&self, mut values: Vec<f32>, slope: impl Fn(&Node) -> f32) -> Vec<f32> {
        let rank = |value: f32| (value * 1000.0) as i32;
        let mut waiting: BinaryHeap<_> = values.iter().map(|&it| rank(it)).zip(0..).collect();
        while let Some((_, node)) = waiting.pop() {
            for (to, step) in self.steps(node) {
                let least = values[node] - step * slope(&self.nodes[to]);
                if least > values[to] {
                    values[to] = least;
                    waiting.push((rank(least), to));
                }
            }
        }
        values
    }
}
