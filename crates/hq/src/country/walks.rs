//! A grid of points on dry ground, joined where a man can walk between them.

use dragnet_map::Map;
use glam::{IVec2, Vec2};

use super::patches::{PATCH_M, bridge_points};
use super::{Flood, Graph, Node, Patches};

const SPACING_M: f32 = 3.0 * PATCH_M;
const ONWARD: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(-1, 1)];

/// Points on dry ground, 60 m apart, joined where a man can walk between them.
pub struct Walks {
    /// An edge costs the metres on the level that it is worth.
    pub graph: Graph,
    grid: Grid,
    is_bridge: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Grid {
    corner: Vec2,
    count: IVec2,
}

impl Grid {
    fn node_of(self, cell: IVec2) -> Option<Node> {
        (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.count))
            .all()
            .then(|| (cell.y * self.count.x + cell.x) as Node)
    }

    fn node_at(self, at: Vec2) -> Node {
        let cell = ((at - self.corner) / SPACING_M).as_ivec2().clamp(IVec2::ZERO, self.count - 1);
        self.node_of(cell).unwrap_or_default()
    }
}

impl Walks {
    pub(super) fn of(map: &Map, patches: &Patches) -> Self {
        let count = (map.size() / SPACING_M).as_ivec2().max(IVec2::ONE);
        let grid = Grid { corner: -count.as_vec2() * SPACING_M / 2.0, count };
        let cells = || (0..count.y).flat_map(|z| (0..count.x).map(move |x| IVec2::new(x, z)));
        let dry_point = |cell: IVec2| {
            let middle = grid.corner + (cell.as_vec2() + 0.5) * SPACING_M;
            let around = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
            around
                .map(|it| middle + it * PATCH_M)
                .into_iter()
                .find(|&at| patches.is_dry(at))
                .unwrap_or(middle)
        };
        let mut points: Vec<Vec2> = cells().map(dry_point).collect();
        let mut is_bridge = vec![false; points.len()];
        // A point is moved onto any bridge in its cell, or they would all miss it.
        for at in bridge_points(map) {
            let node = grid.node_at(at) as usize;
            (points[node], is_bridge[node]) = (at, true);
        }
        let join = |(cell, step): (IVec2, IVec2)| {
            let (a, b) = (grid.node_of(cell)?, grid.node_of(cell + step)?);
            let [from, to] = [a, b].map(|node| points[node as usize]);
            let is_deck = is_bridge[a as usize] && is_bridge[b as usize];
            let effort = patches.is_dry(from).then(|| patches.effort(from, to)).flatten();
            Some((a, b, effort.or(is_deck.then(|| from.distance(to)))?))
        };
        let joins: Vec<_> =
            cells().flat_map(|cell| ONWARD.map(|step| (cell, step))).filter_map(join).collect();
        Self { graph: Graph::new(points, &joins), grid, is_bridge }
    }

    pub fn node_at(&self, at: Vec2) -> Node {
        self.grid.node_at(at)
    }

    /// The node at a point or, where that is in the water, one beside it that a flood has got to.
    pub fn node_in(&self, flood: &Flood, at: Vec2) -> Node {
        let around = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        let mut nodes = around.into_iter().map(|side| self.node_at(at + side * SPACING_M));
        let is_cut_off = self.graph.edges(self.node_at(at)).is_empty();
        nodes.find(|&node| is_cut_off && flood.cost(node).is_some()).unwrap_or(self.node_at(at))
    }

    /// A point on the bridge that is in the same cell, if one is.
    pub fn bridge_at(&self, at: Vec2) -> Option<Vec2> {
        let node = self.node_at(at);
        self.is_bridge[node as usize].then(|| self.graph.point(node))
    }
}
