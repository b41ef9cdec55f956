//! Finds ways on foot: coarsely round water for a whole walk, and finely round buildings for each leg.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_map::{Buckets, Building, Line, Map};
use dragnet_physics::Ground;
use glam::{IVec2, Vec2};
use pathfinding::prelude::astar;

const COARSE_M: f32 = 40.0;
const FINE_M: f32 = 2.0;
/// The longest leg, which bounds the work of a fine search.
const LEG_M: f32 = 120.0;
const WATER_STEP_M: f32 = 3.0;
const WALL_STEP_M: f32 = 0.7;
const WALL_CLEARANCE_M: f32 = 0.5;
const BUCKET_M: f32 = 32.0;
/// The most points that one search opens, before it settles for the nearest that it got.
const COARSE_BUDGET: usize = 40_000;
const FINE_BUDGET: usize = 8_000;
/// Trusting the straight line a little too much makes searches far shorter, and ways little longer.
const GREED: f32 = 1.3;

pub(super) fn plugin(app: &mut App) {
    let Ground(map) = app.world().resource::<Ground>().clone();
    app.insert_resource(Footing::new(map));
}

/// It follows from the map alone, and so is no state.
#[derive(Resource)]
pub(crate) struct Footing {
    map: Arc<Map>,
    buildings: Buckets,
    /// Coarse points are moved onto any bridge in their cell, or they would all miss it.
    bridges: BTreeMap<[i32; 2], Vec2>,
}

impl Footing {
    fn new(map: Arc<Map>) -> Self {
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

    /// The ends of the legs of a walk. The last is as near to `to` as dry ground leads.
    pub fn legs(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        let is_dry = |a, b| all_along((a, b), WATER_STEP_M, |at| self.is_dry(at));
        let point = |cell: IVec2| {
            self.bridges.get(&cell.to_array()).copied().unwrap_or(cell.as_vec2() * COARSE_M)
        };
        let corners = search((from, to), (COARSE_M, COARSE_BUDGET), point, is_dry);
        let ends = [from].into_iter().chain(corners).collect::<Vec<_>>();
        let split = |pair: &[Vec2]| {
            let line = Line::new(pair.to_vec());
            line.steps(LEG_M).skip(1).map(move |along| line.point_at(along))
        };
        ends.windows(2).flat_map(split).collect()
    }

    /// The corners of one leg. The last is as near to `to` as there is a way.
    pub fn corners(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        let is_free = |at: Vec2| self.is_clear_of_walls(from, at);
        let is_open = |a, b| all_along((a, b), WALL_STEP_M, |at| is_free(at) && self.is_dry(at));
        // A goal inside a building would cost the whole budget to give up on.
        let to = (0..200_u8)
            .map(|step| to.move_towards(from, f32::from(step)))
            .find(|&at| is_free(at))
            .unwrap_or(to);
        search((from, to), (FINE_M, FINE_BUDGET), |cell| cell.as_vec2() * FINE_M, is_open)
    }

    pub fn allows_step(&self, from: Vec2, to: Vec2) -> bool {
        self.is_dry(to) && self.is_clear_of_walls(from, to)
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

    fn is_dry(&self, at: Vec2) -> bool {
        self.map.contains(at)
            && self.map.terrain().water_level(at).is_none_or(|level| self.map.on_top(at).y >= level)
    }
}

fn all_along((from, to): (Vec2, Vec2), step: f32, holds: impl Fn(Vec2) -> bool) -> bool {
    let steps = (from.distance(to) / step).ceil().max(1.0);
    (1..=steps as u32).all(|step| holds(from.lerp(to, step as f32 / steps)))
}

/// The corners of a way over a grid, leaving out the start and all that can be cut.
fn search(
    (from, to): (Vec2, Vec2),
    (spacing, budget): (f32, usize),
    point: impl Fn(IVec2) -> Vec2,
    is_open: impl Fn(Vec2, Vec2) -> bool,
) -> Vec<Vec2> {
    if is_open(from, to) {
        return vec![to];
    }
    let first = (from / spacing).round().as_ivec2();
    let place = |cell: IVec2| if cell == first { from } else { point(cell) };
    let centimetres = |metres: f32| (metres * 100.0) as u64;
    let neighbours = |&cell: &IVec2| {
        let around = (0..9)
            .filter(|&index| index != 4)
            .map(move |index| cell + IVec2::new(index % 3 - 1, index / 3 - 1));
        let open = around.filter(|&next| is_open(place(cell), place(next)));
        open.map(|next| (next, centimetres(place(cell).distance(place(next))))).collect::<Vec<_>>()
    };
    let towards = |goal: Vec2| move |&cell: &IVec2| centimetres(place(cell).distance(goal) * GREED);
    let is_last =
        |cell: IVec2| place(cell).distance(to) <= 1.5 * spacing && is_open(place(cell), to);
    let (opened, nearest) = (Cell::new(0), Cell::new(first));
    let found = astar(&first, neighbours, towards(to), |&cell| {
        if place(cell).distance(to) < place(nearest.get()).distance(to) {
            nearest.set(cell);
        }
        opened.replace(opened.get() + 1) >= budget || is_last(cell)
    });
    let arrived = found.filter(|(cells, _)| cells.last().is_some_and(|&last| is_last(last)));
    let end = arrived.is_some().then_some(to);
    let way = arrived.or_else(|| {
        astar(&first, neighbours, towards(place(nearest.get())), |&cell| cell == nearest.get())
    });
    let points: Vec<Vec2> =
        way.into_iter().flat_map(|(cells, _)| cells).map(place).chain(end).collect();

    let mut corners = vec![from];
    for pair in points.windows(2) {
        let last = corners[corners.len() - 1];
        if last.distance(pair[1]) > 20.0 * spacing || !is_open(last, pair[1]) {
            corners.push(pair[0]);
        }
    }
    corners.into_iter().skip(1).chain(points.last().copied()).collect()
}
