//! Points joined by edges, and the cheapest ways through them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

pub(crate) type Node = u32;

/// Every edge runs both ways.
pub(crate) struct Graph {
    points: Vec<Vec2>,
    /// Where each node's edges begin, and one more for the end.
    starts: Vec<u32>,
    edges: Vec<(Node, f32)>,
}

/// For each node, its cost from the nearest source and the node before it on that way.
pub(crate) struct Flood {
    found: Vec<(f32, Node)>,
    /// How many nodes it took.
    pub settled: usize,
}

impl Graph {
    pub fn new(points: Vec<Vec2>, joins: &[(Node, Node, f32)]) -> Self {
        let both_ways = || joins.iter().flat_map(|&(a, b, cost)| [(a, b, cost), (b, a, cost)]);
        let mut starts = vec![0; points.len() + 1];
        both_ways().for_each(|(from, ..)| starts[from as usize + 1] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let (mut edges, mut free) = (vec![(0, 0.0); 2 * joins.len()], starts.clone());
        for (from, to, cost) in both_ways() {
            edges[free[from as usize] as usize] = (to, cost);
            free[from as usize] += 1;
        }
        Self { points, starts, edges }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn point(&self, node: Node) -> Vec2 {
        self.points[node as usize]
    }

    pub fn edges(&self, node: Node) -> &[(Node, f32)] {
        &self.edges[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Spreads to the `most` cheapest nodes. An edge's cost is multiplied by the `toll` of the node that it enters.
    pub fn flood(
        &self,
        sources: impl IntoIterator<Item = Node>,
        most: usize,
        toll: impl Fn(Node) -> f32,
    ) -> Flood {
        let mut flood = Flood { found: vec![(f32::INFINITY, 0); self.len()], settled: 0 };
        // The bits of a positive float sort as the float does.
        let entry =
            |cost: f32, node: Node| Reverse(u64::from(cost.to_bits()) << 32 | u64::from(node));
        let mut queue = BinaryHeap::new();
        for source in sources {
            flood.found[source as usize] = (0.0, source);
            queue.push(entry(0.0, source));
        }
        while let Some(Reverse(bits)) = queue.pop().filter(|_| flood.settled < most) {
            let (cost, node) = (f32::from_bits((bits >> 32) as u32), bits as Node);
            if cost > flood.found[node as usize].0 {
                continue;
            }
            flood.settled += 1;
            for &(next, step) in self.edges(node) {
                let through = cost + step * toll(next);
                if through < flood.found[next as usize].0 {
                    flood.found[next as usize] = (through, node);
                    queue.push(entry(through, next));
                }
            }
        }
        flood
    }
}

impl Flood {
    /// `None` for a node that it did not get to.
    pub fn cost(&self, node: Node) -> Option<f32> {
        Some(self.found[node as usize].0).filter(|cost| cost.is_finite())
    }

    /// The nodes from one back to its source, both included. It is empty if there is no way.
    pub fn way_back(&self, from: Node) -> impl Iterator<Item = Node> {
        let before = |&node: &Node| Some(self.found[node as usize].1).filter(|&it| it != node);
        std::iter::successors(self.cost(from).map(|_| from), before)
    }
}
