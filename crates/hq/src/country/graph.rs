//! Points joined by edges, and the cheapest ways through them.

use dragnet_map::Frontier;
use glam::Vec2;

/// The index of a point in a [`Graph`].
pub type Node = u32;

/// Points joined by edges. Every edge runs both ways.
pub struct Graph {
    points: Vec<Vec2>,
    /// Where each node's edges begin, and one more for the end.
    starts: Vec<u32>,
    edges: Vec<(Node, f32)>,
}

/// For each node, its cost from the nearest source and the node before it on that way.
pub struct Flood {
    found: Vec<(f32, Node)>,
    /// How many nodes it took.
    pub settled: usize,
}

impl Graph {
    pub(super) fn new(points: Vec<Vec2>, joins: &[(Node, Node, f32)]) -> Self {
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

    pub(super) fn len(&self) -> usize {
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
        let mut frontier = Frontier::default();
        for source in sources {
            flood.found[source as usize] = (0.0, source);
            frontier.push(0.0, source, ());
        }
        while let Some((cost, node, ())) = frontier.pop().filter(|_| flood.settled < most) {
            if cost > flood.found[node as usize].0 {
                continue;
            }
            flood.settled += 1;
            for &(next, step) in self.edges(node) {
                let through = cost + step * toll(next);
                if through < flood.found[next as usize].0 {
                    flood.found[next as usize] = (through, node);
                    frontier.push(through, next, ());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_finds_the_cheapest_way_by_its_tolls_and_stops_at_its_limit() {
        let joins = [(0, 1, 1.0), (1, 2, 1.0), (0, 2, 3.0), (2, 3, 1.0)];
        let graph = Graph::new(vec![Vec2::ZERO; 5], &joins);
        let plain = graph.flood([0], usize::MAX, |_| 1.0);
        assert!(plain.way_back(3).eq([3, 2, 1, 0]));
        assert_eq!((plain.cost(3), plain.cost(4)), (Some(3.0), None));
        let tolled = graph.flood([0], usize::MAX, |node| if node == 1 { 9.0 } else { 1.0 });
        assert!(tolled.way_back(3).eq([3, 2, 0]));
        assert_eq!(graph.flood([0], 2, |_| 1.0).cost(3), None);
    }
}
