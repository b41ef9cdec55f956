//! Finds ways on foot: coarsely round water for a whole walk, and finely round buildings for each leg.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_map::{Buckets, Building, Map};
use dragnet_physics::Ground;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use pathfinding::prelude::astar;

const COARSE_M: f32 = 40.0;
const FINE_M: f32 = 2.0;
/// The longest leg, which bounds the work of a fine search.
const LEG_M: f32 = 120.0;
const WATER_STEP_M: f32 = 3.0;
const WALL_STEP_M: f32 = 0.7;
const WALL_CLEARANCE_M: f32 = 0.5;
/// The highest that someone steps up onto pavement. A bridge above that is walked under.
const STEP_UP_M: f32 = 1.0;
const MAX_DROP_M: f32 = 1.2;
/// A short cut must end at the height that the long way did, or it may end just under a deck.
const SAME_LEVEL_M: f32 = 0.3;
const BUCKET_M: f32 = 32.0;
/// The most points that one search opens, before it settles for the nearest that it got.
const COARSE_BUDGET: usize = 40_000;
const FINE_BUDGET: usize = 8_000;
/// The way onto a bridge is by its end, which may be 200 m off.
const BRIDGE_BUDGET: usize = 32_000;
/// Trusting the straight line a little too much makes searches far shorter, and ways little longer.
const GREED: f32 = 1.3;

pub(super) fn plugin(app: &mut App) {
    let Ground(map) = app.world().resource::<Ground>().clone();
    app.insert_resource(Footpaths::new(map));
}

/// It follows from the map alone, and so is no state.
#[derive(Resource)]
pub struct Footpaths {
    map: Arc<Map>,
    buildings: Buckets,
    /// Coarse points are moved onto any bridge in their cell, or they would all miss it.
    bridges: BTreeMap<[i32; 2], Vec2>,
}

impl Footpaths {
    pub fn new(map: Arc<Map>) -> Self {
        let bounds = |building: &Building| {
            let reach = building.half_size.length() + WALL_CLEARANCE_M;
            (building.centre - reach, building.centre + reach)
        };
        let buildings =
            Buckets::new(BUCKET_M, &map.scenery().buildings.iter().map(bounds).collect::<Vec<_>>());
        let network = map.network();
        let decks = (0..network.links().len())
            .filter(|&link| network.links()[link].bridge)
            .map(|link| network.line(link));
        let points =
            decks.flat_map(|line| line.steps(WATER_STEP_M).map(|along| line.point_at(along)));
        let bridges =
            points.map(|at| ((at / COARSE_M).round().as_ivec2().to_array(), at)).collect();
        Self { map, buildings, bridges }
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The ends of the legs of a walk. Where dry ground does not lead there, the last is a try from the nearest point.
    pub fn legs(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        // A goal in the water would cost the whole budget to give up on.
        let to = samples(to, from, WATER_STEP_M)
            .find(|&at| self.is_dry(at))
            .filter(|_| !self.is_dry(to))
            .unwrap_or(to);
        let level = |at: Vec2| Vec3::new(at.x, 0.0, at.y);
        let cross = |a: Vec3, b| {
            samples(a.xz(), b, WATER_STEP_M).all(|at| self.is_dry(at)).then(|| level(b))
        };
        let point = |cell: IVec2| {
            self.bridges.get(&cell.to_array()).copied().unwrap_or(cell.as_vec2() * COARSE_M)
        };
        let mut ends = vec![from];
        ends.extend(search((level(from), to, None), (COARSE_M, COARSE_BUDGET), point, cross));
        ends.push(ends[ends.len() - 1].move_towards(to, LEG_M));
        ends.dedup();
        ends.windows(2).flat_map(|pair| samples(pair[0], pair[1], LEG_M)).collect()
    }

    /// The corners of one leg. The last is as near to `to` as there is a way.
    /// A `height` says which is meant, where there are both a bridge and the ground under it.
    pub fn corners(&self, from: Vec3, to: Vec2, height: Option<f32>) -> Vec<Vec2> {
        // The same goes for a goal inside a building.
        let mut nearer = [to].into_iter().chain(samples(to, from.xz(), WALL_STEP_M));
        let to = nearer.find(|&at| self.is_clear_of_walls(from.xz(), at)).unwrap_or(to);
        let has_two_levels = self.map.on_top(to).y - self.map.terrain().height(to) > MAX_DROP_M;
        let height = height.filter(|_| has_two_levels);
        let height = height.map(|height| ground_at(&self.map, Vec3::Y * height, to).y);
        let cross = |a: Vec3, b| {
            samples(a.xz(), b, WALL_STEP_M).try_fold(a, |at, next| self.step(at, next))
        };
        let budget = if height.is_some() { BRIDGE_BUDGET } else { FINE_BUDGET };
        search((from, to, height), (FINE_M, budget), |cell| cell.as_vec2() * FINE_M, cross)
    }

    /// Where a short step leads, unless into water or a wall, or off the side of a bridge.
    pub fn step(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        let at = ground_at(&self.map, from, to);
        let is_sound = self.map.contains(to)
            && !self.map.is_under_water(at)
            && (at.y - from.y).abs() <= MAX_DROP_M;
        (is_sound && self.is_clear_of_walls(from.xz(), to)).then_some(at)
    }

    pub fn can_stand_at(&self, at: Vec2) -> bool {
        let walls = &self.map.scenery().buildings;
        self.is_dry(at)
            && self
                .buildings
                .at(at)
                .iter()
                .all(|&index| walls[index as usize].distance(at) >= WALL_CLEARANCE_M)
    }

    /// Someone who was put inside a building, or against one, may walk out of it.
    fn is_clear_of_walls(&self, from: Vec2, at: Vec2) -> bool {
        let mut walls = self
            .buildings
            .at(at)
            .iter()
            .map(|&index| &self.map.scenery().buildings[index as usize]);
        walls.all(|wall| wall.distance(at) >= WALL_CLEARANCE_M.min(wall.distance(from)))
    }

    pub fn is_dry(&self, at: Vec2) -> bool {
        self.map.contains(at)
            && self.map.terrain().water_level(at).is_none_or(|level| self.map.on_top(at).y >= level)
    }
}

/// The ground at a point, on the walker's own level.
pub(crate) fn ground_at(map: &Map, from: Vec3, to: Vec2) -> Vec3 {
    let above = Vec3::new(to.x, from.y + STEP_UP_M, to.y);
    map.ground_below(above)
}

/// Evenly spaced points after `from`, up to and including `to`.
pub fn samples(from: Vec2, to: Vec2, spacing: f32) -> impl Iterator<Item = Vec2> {
    let count = (from.distance(to) / spacing).ceil().max(1.0);
    (1..count as u32).map(move |index| from.lerp(to, index as f32 / count)).chain([to])
}

/// A grid point and its height in centimetres, which tells a bridge from the ground under it.
type Node = (IVec2, i32);

/// The corners of a way over a grid, leaving out the start and all that can be cut. `cross` goes
/// straight to a point if it can, and says at what height it arrives.
fn search(
    (from, to, height): (Vec3, Vec2, Option<f32>),
    (spacing, budget): (f32, usize),
    point: impl Fn(IVec2) -> Vec2,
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
        let around = (0..9)
            .filter(|&index| index != 4)
            .map(move |index| node.0 + IVec2::new(index % 3 - 1, index / 3 - 1));
        let reach = |cell| {
            Some((
                (cell, centimetres(cross(place(node), point(cell))?.y)),
                centimetres(away(node, point(cell))),
            ))
        };
        around.filter_map(reach).collect::<Vec<_>>()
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
