//! Surveys the island's roads: a ring along the coast, and spokes over the hills to HQ.

use std::cell::Cell;

use glam::{IVec2, Vec2};
use pathfinding::prelude::astar;

use super::relief::{DRY_M, Relief, SIDE_M};
use super::sites::Sites;
use crate::{Line, RoadClass, Span, Way};

const STEP_M: f32 = 40.0;
/// Half steps across the map, with room for those that a road at its edge takes.
const SPOTS: i32 = 2 * (SIDE_M / STEP_M) as i32 + 9;
/// A metre at this grade costs as much as two on the level.
const COSTLY_GRADE: f32 = 0.05;
const RIVER_FACTOR: f32 = 8.0;
const SEA_FACTOR: f32 = 200.0;
/// Keeps a new road from running along an old one.
const CROWDING_FACTOR: f32 = 6.0;
const POINT_SPACING_M: f32 = 60.0;
/// The coast stops that have a road inland, and the one that the radio station's road leads to.
const SPOKES: [usize; 3] = [0, 3, 7];
const RADIO_ROAD_STOP: usize = 5;

/// The ring first, then the inland roads, each ending on a point of a road before it.
pub(super) fn connect(relief: &Relief, sites: &Sites) -> Vec<Way> {
    let mut surveyor = Surveyor { relief, spots: vec![Cell::default(); (SPOTS * SPOTS) as usize] };
    let mut ring = Vec::new();
    for (from, to) in sites.coast.iter().zip(sites.coast.iter().cycle().skip(1)) {
        ring.pop();
        ring.extend(surveyor.survey(*from, *to));
    }
    let mut roads = vec![Way::new(RoadClass::Secondary, smooth(ring))];
    let spokes = SPOKES.map(|stop| (RoadClass::Tertiary, vec![sites.hq, sites.coast[stop]]));
    let radio_road = vec![sites.hq, sites.radio_station, sites.coast[RADIO_ROAD_STOP]];
    for (class, stops) in spokes.into_iter().chain([(RoadClass::Minor, radio_road)]) {
        let mut points = Vec::new();
        for leg in stops.windows(2) {
            points.pop();
            points.extend(surveyor.survey(leg[0], leg[1]));
        }
        let mut points = smooth(points);
        join_ring(&mut points, &roads[0].points);
        roads.push(Way::new(class, points));
    }
    roads
}

/// Ends a road on the ring where it first comes close to it.
fn join_ring(points: &mut Vec<Vec2>, ring: &[Vec2]) {
    let nearest = |at: Vec2| {
        ring.iter().copied().min_by(|a, b| a.distance(at).total_cmp(&b.distance(at))).unwrap_or(at)
    };
    let close = points.iter().position(|&at| nearest(at).distance(at) < POINT_SPACING_M * 1.6);
    points.truncate(close.map_or(points.len(), |index| index + 1));
    points.push(nearest(points[points.len() - 1]));
}

struct Surveyor<'a> {
    relief: &'a Relief,
    /// For each cell of the grid, and each point halfway between two.
    spots: Vec<Cell<Spot>>,
}

/// Each is found when it is first asked for.
#[derive(Clone, Copy, Default)]
struct Spot {
    height: Option<f32>,
    is_by_river: Option<bool>,
    is_taken: bool,
}

impl Surveyor<'_> {
    /// The cheapest line between two points, over a grid.
    fn survey(&mut self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        let [start, goal] = [from, to].map(|point| (point / STEP_M).round().as_ivec2());
        let steps: Vec<IVec2> = (-2..=2)
            .flat_map(|x| (-2..=2).map(move |z| IVec2::new(x, z)))
            .filter(|step| step.x % 2 != 0 || step.y % 2 != 0)
            .collect();
        let onward = |&cell: &IVec2| {
            let (cells, surveyor) = (steps.iter().map(move |&step| cell + step), &*self);
            cells
                .filter(|next| (next.abs().max_element() as f32) * STEP_M < SIDE_M / 2.0)
                .map(move |next| (next, surveyor.cost(cell, next)))
        };
        let remaining = |cell: &IVec2| ((*cell - goal).as_vec2().length() * STEP_M) as u32;
        let cells = astar(&start, onward, remaining, |cell| *cell == goal);
        let cells = cells.map_or(vec![start, goal], |(cells, _)| cells);
        for cell in &cells {
            for near in (-2..=2).flat_map(|x| (-2..=2).map(move |z| cell + IVec2::new(x, z))) {
                self.spot(2 * near).update(|spot| Spot { is_taken: true, ..spot });
            }
        }
        cells.into_iter().map(|cell| cell.as_vec2() * STEP_M).collect()
    }

    fn spot(&self, half_steps: IVec2) -> &Cell<Spot> {
        let place = half_steps + SPOTS / 2;
        &self.spots[(place.y * SPOTS + place.x) as usize]
    }

    fn height(&self, half_steps: IVec2) -> f32 {
        let (spot, at) = (self.spot(half_steps), half_steps.as_vec2() * STEP_M / 2.0);
        let height = spot.get().height.unwrap_or_else(|| self.relief.height(at));
        spot.update(|it| Spot { height: Some(height), ..it });
        height
    }

    fn is_by_river(&self, cell: IVec2) -> bool {
        let (spot, at) = (self.spot(2 * cell), cell.as_vec2() * STEP_M);
        let is_by =
            spot.get().is_by_river.unwrap_or_else(|| self.relief.river.project(at).away < 90.0);
        spot.update(|it| Spot { is_by_river: Some(is_by), ..it });
        is_by
    }

    fn cost(&self, from: IVec2, to: IVec2) -> u32 {
        let [a, b] = [from, to].map(|cell| cell.as_vec2() * STEP_M);
        let [here, middle, there] = [2 * from, from + to, 2 * to].map(|at| self.height(at));
        let run = a.distance(b);
        let effort = (there.max(DRY_M) - here.max(DRY_M)) / run / COSTLY_GRADE;
        let water = match middle.min(there) < DRY_M {
            false => 1.0,
            true if self.is_by_river(to) => RIVER_FACTOR,
            true => SEA_FACTOR,
        };
        let crowding = if self.spot(2 * to).get().is_taken { CROWDING_FACTOR } else { 1.0 };
        (run * (1.0 + effort * effort) * water * crowding) as u32 + 1
    }
}

/// Rounds off the grid's corners, and thins the points.
fn smooth(points: Vec<Vec2>) -> Vec<Vec2> {
    let line = Line::new(points);
    let mut points: Vec<Vec2> = line.steps(20.0).map(|along| line.point_at(along)).collect();
    for _ in 0..8 {
        for index in 1..points.len() - 1 {
            points[index] = points[index].midpoint(points[index - 1].midpoint(points[index + 1]));
        }
    }
    let line = Line::new(points);
    let mut thinned: Vec<Vec2> = line.steps(POINT_SPACING_M).map(|at| line.point_at(at)).collect();
    thinned.pop();
    thinned.extend(line.points().last());
    thinned
}

/// Splits a road into bridges where it is over water and plain road elsewhere, in stretches short
/// enough to be joined again into roads of a useful length.
pub(super) fn with_bridges(road: &Way, relief: &Relief) -> Vec<Way> {
    let mut ways: Vec<Way> = Vec::new();
    for pair in road.points.windows(2) {
        let is_wet = (0..=8).any(|i| relief.height(pair[0].lerp(pair[1], i as f32 / 8.0)) < 1.0);
        let (level, span) = if is_wet { (1, Span::Bridge) } else { (0, Span::Ground) };
        match ways.last_mut() {
            Some(way) if way.level == level && way.points.len() < 12 => way.points.push(pair[1]),
            _ => ways.push(Way { level, span, ..Way::new(road.class, pair.to_vec()) }),
        }
    }
    ways
}
