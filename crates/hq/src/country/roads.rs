//! The roads as points a few seconds of driving apart.

use std::collections::BTreeMap;

use dragnet_map::Map;
use glam::Vec2;

use super::{Graph, Node, Walks};

const SPACING_M: f32 = 80.0;
/// Bends and junctions make a drive this many times as long as the speed limits would.
const SLOWNESS: f32 = 1.25;

/// The open roads, as points up to 80 m apart.
pub struct Roads {
    /// An edge costs the seconds that a unit takes to drive it.
    pub graph: Graph,
    /// For each node of the walks, the road that is the shortest walk away.
    nearest: Vec<Option<Node>>,
}

impl Roads {
    pub(super) fn of(map: &Map, walks: &Walks, top_speed: f32) -> Self {
        let network = map.network();
        let (mut points, mut joins, mut junctions) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (index, link) in network.open_links().map(|it| (it, &network.links()[it])) {
            let (line, [first, last]) = (network.line(index), network.nodes(index));
            let pieces = (line.length() / SPACING_M).ceil().max(1.0) as u32;
            let piece = line.length() / pieces as f32;
            let mut add = |step: u32| {
                points.push(line.point_at(piece * step as f32));
                (points.len() - 1) as Node
            };
            let mut nodes = vec![*junctions.entry(first).or_insert_with(|| add(0))];
            nodes.extend((1..pieces).map(&mut add));
            nodes.push(*junctions.entry(last).or_insert_with(|| add(pieces)));
            let seconds = SLOWNESS * piece / link.class.speed_limit().min(top_speed);
            joins.extend(nodes.windows(2).map(|pair| (pair[0], pair[1], seconds)));
        }
        let graph = Graph::new(points, &joins);
        // A stretch that joins no other is no use to a vehicle.
        let main = network.main_links().first().map(|&link| junctions[&network.nodes(link)[0]]);
        let linked = main.map(|main| graph.flood([main], usize::MAX, |_| 1.0));
        let usable = (0..graph.len() as Node)
            .filter(|&it| linked.as_ref().is_none_or(|linked| linked.cost(it).is_some()));
        let on_road: BTreeMap<Node, Node> =
            usable.map(|it| (walks.node_at(graph.point(it)), it)).collect();
        let to_road = walks.graph.flood(on_road.keys().copied(), usize::MAX, |_| 1.0);
        let nearest =
            (0..walks.graph.len() as Node).map(|it| Some(on_road[&to_road.way_back(it).last()?]));
        Self { nearest: nearest.collect(), graph }
    }

    pub(super) fn nearest(&self, walks: &Walks, at: Vec2) -> Option<Node> {
        self.nearest[walks.node_at(at) as usize]
    }
}
