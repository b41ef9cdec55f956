//! Finds the heights of decks and tunnel floors.
//!
//! A tunnel is a bridge upside down, so both are solved as *levels*: heights for a deck, and
//! negated heights for a floor. A level is only ever raised, to clear something.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::graph::{Graph, Node, STEP_M};
use crate::build::road_room::{Room, Rooms};
use crate::line::crossing;
use crate::{Buckets, Building, FootwayKind, Map, TUNNEL_HEIGHT_M};

/// From the water, and from a road, up to a deck.
const OVER_WATER_M: f32 = 0.6;
const OVER_ROAD_M: f32 = 5.0;
/// From a tunnel's floor up to the ground or a road, and from a deck up to a road that passes over it.
const COVER_M: f32 = 3.2;
/// From a tunnel's floor up to a building's footing.
const UNDER_BUILDING_M: f32 = 2.2;
/// The rise for each metre where there is room to be gentle.
const GENTLE: f32 = 0.08;
/// Pavement that is this little above the terrain is the ground.
const PAVED_GROUND_M: f32 = 2.0;
/// A footway that ends this near a road's centre line joins the road.
const JOINS_M: f32 = 1.5;
/// The sine of the least angle at which it crosses a road. At less, it is that road's sidewalk.
const CROSSING_SINE: f32 = 0.3;
const BUCKET_M: f32 = 32.0;

/// What footways must get over or under.
pub(super) struct Site<'a> {
    pub map: &'a Map,
    rooms: &'a Rooms,
    buildings: &'a [Building],
    buckets: Buckets,
}

impl<'a> Site<'a> {
    pub fn new(map: &'a Map, rooms: &'a Rooms, buildings: &'a [Building]) -> Self {
        let bounds = |it: &Building| {
            let reach = it.half_size.length() + COVER_M;
            (it.centre - reach, it.centre + reach)
        };
        let buckets = Buckets::new(BUCKET_M, &buildings.iter().map(bounds).collect::<Vec<_>>());
        Self { map, rooms, buildings, buckets }
    }

    pub fn ground(&self, at: Vec2) -> f32 {
        let terrain = self.map.terrain().height(at);
        self.map.surface_below(Vec3::new(at.x, terrain + PAVED_GROUND_M, at.y)).height.max(terrain)
    }

    pub fn is_wet(&self, at: Vec2) -> bool {
        self.map.terrain().water_level(at).is_some_and(|level| level > self.ground(at))
    }

    /// The height of the road bridge that a footbridge ends on, or the road tunnel that a foot tunnel ends in.
    pub fn joins(&self, end: Vec2, kind: FootwayKind) -> Option<f32> {
        let is_alike =
            |it: &&Room| if kind == FootwayKind::Tunnel { it.is_tunnel } else { it.is_bridge };
        let mut spots = self.rooms.near([end; 2], 0.0).filter(is_alike).map(|it| it.nearest(end));
        spots.find(|spot| spot.xz().distance(end) <= JOINS_M).map(|spot| spot.y)
    }

    /// The height of each node. An end is off the ground only where something is too near it to be cleared.
    pub fn heights(&self, graph: &Graph, kind: FootwayKind) -> Vec<f32> {
        let (nodes, is_deck) = (&graph.nodes, kind == FootwayKind::Bridge);
        let sign = if is_deck { 1.0 } else { -1.0 };
        let foot = |node: usize| {
            let at = nodes[node].at;
            sign * self.joins(at, kind).unwrap_or_else(|| self.ground(at))
        };
        let ends = graph.two_nearest((0..nodes.len()).filter(|&node| graph.is_end(node)));
        let feet: Vec<_> =
            (0..nodes.len()).map(|it| if graph.is_end(it) { foot(it) } else { 0.0 }).collect();
        let straight = |node: usize| match ends[node][..] {
            [(a, near), (b, far)] => feet[a] + (feet[b] - feet[a]) * near / (near + far),
            [(only, _)] => feet[only],
            _ => foot(node),
        };
        let least = |node: &Node| match is_deck {
            true => self.lowest_deck(node, graph),
            false => -self.ground(node.at),
        };
        let mut needed: Vec<_> = nodes.iter().map(least).collect();
        let wish = |(index, node): (usize, &Node)| match is_deck {
            true => straight(index).max(needed[index]),
            false => straight(index).max(-self.highest_floor(node)),
        };
        let wished: Vec<_> = nodes.iter().enumerate().map(wish).collect();
        self.clear_roads(graph, kind, &wished, &mut needed);

        // What rises over the straight line eases back to it, as far as stairs from the ends allow.
        let over = (0..nodes.len()).map(|it| wished[it].max(needed[it]) - straight(it)).collect();
        let eased = graph.spread(over, |_| GENTLE);
        let level = |node: usize| {
            let stairs = ends[node].iter().map(|it| feet[it.0] + it.1 * nodes[node].steepest());
            stairs.fold(straight(node) + eased[node], f32::min).max(needed[node])
        };
        let levels = graph.spread((0..nodes.len()).map(level).collect(), Node::steepest);
        levels.into_iter().map(|level| sign * level).collect()
    }

    fn lowest_deck(&self, node: &Node, graph: &Graph) -> f32 {
        let near = node.next.iter().map(|&next| graph.nodes[next].at).chain([node.at]);
        let water = near.filter_map(|at| self.map.terrain().water_level(at));
        water.map(|level| level + OVER_WATER_M).fold(self.ground(node.at), f32::max)
    }

    fn highest_floor(&self, node: &Node) -> f32 {
        let near = self.buckets.at(node.at).iter().map(|&it| &self.buildings[it as usize]);
        near.filter(|building| building.distance(node.at) <= COVER_M)
            .map(|building| building.floor_and_roof(self.map.terrain()).0 - UNDER_BUILDING_M)
            .fold(self.map.terrain().height(node.at) - COVER_M, f32::min)
    }

    /// Raises the levels that are `needed` over the whole width of each road that is crossed.
    fn clear_roads(&self, graph: &Graph, kind: FootwayKind, wished: &[f32], needed: &mut [f32]) {
        for pair in graph.lines.iter().flat_map(|line| line.windows(2)) {
            let step = [pair[0], pair[1]].map(|node| graph.nodes[node].at);
            for room in self.rooms.near(step, 0.0) {
                let Some((_, share)) = crossing(step, room.line()) else { continue };
                let road = room.ends[0].lerp(room.ends[1], share);
                let Some(level) = clearing_level(room, road.y, kind, wished[pair[0]]) else {
                    continue;
                };
                let [own, other] = [step, room.line()].map(|[a, b]| (b - a).normalize_or_zero());
                let sine = own.perp_dot(other).abs();
                let reach = (room.radius + graph.nodes[pair[0]].width / 2.0) / sine + STEP_M;
                if sine < CROSSING_SINE {
                    continue;
                }
                let over = graph.around(pair[0], reach);
                let joins = |&it: &usize| {
                    graph.is_end(it) && graph.nodes[it].at.distance(road.xz()) <= JOINS_M
                };
                if !over.iter().any(joins) {
                    over.into_iter().for_each(|node| needed[node] = needed[node].max(level));
                }
            }
        }
    }
}

/// The level that clears a road at the height `road`. `None` if the road already clears the footway.
fn clearing_level(room: &Room, road: f32, kind: FootwayKind, level: f32) -> Option<f32> {
    if kind == FootwayKind::Bridge {
        let passes = room.is_tunnel || room.is_bridge && road >= level + COVER_M;
        (!passes).then_some(road + OVER_ROAD_M)
    } else {
        let passes = room.is_bridge || room.is_tunnel && -level > road + TUNNEL_HEIGHT_M + 0.5;
        (!passes).then_some(COVER_M - road)
    }
}
