//! Finds ways on foot: coarsely round water for a whole walk, and finely round buildings for each leg.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_map::{Building, Buildings, Map};
use dragnet_physics::{Ground, Placed};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::doorways::{Doorways, FINE_M};
use crate::grid_search::{Grid, MAX_DROP_M, Search, cells_around};
use crate::walls::{CLEARANCE_M, file_walls, is_in_the_way, leave_room};

const COARSE_M: f32 = 40.0;
/// The longest leg, which bounds the work of a fine search.
const LEG_M: f32 = 120.0;
const WATER_STEP_M: f32 = 3.0;
const WALL_STEP_M: f32 = 0.7;
/// The highest that someone steps up onto pavement. A bridge above that is walked under.
const STEP_UP_M: f32 = 1.0;
/// The most points that one search opens, before it settles for the nearest that it got.
const COARSE_BUDGET: usize = 40_000;
const FINE_BUDGET: usize = 8_000;
/// The way onto a bridge is by its end, which may be 200 m off.
const BRIDGE_BUDGET: usize = 32_000;
/// In a fine search, a cell of one of these columns stands for a doorway's point, and its row is
/// that point's index. The first is for the map's doorways, and the second for the obstacles'.
const DOORWAY_COLUMNS: [i32; 2] = [i32::MIN, i32::MIN + 1];

pub(super) fn plugin(app: &mut App) {
    let Ground(map) = app.world().resource::<Ground>().clone();
    app.insert_resource(Footpaths::new(map));
}

/// Call it whenever an obstacle has come or gone.
pub fn note_obstacles(world: &mut World) {
    let standing = world.each::<Placed>().map(|found| found.1).filter(|it| it.is_standing);
    let boxes: Vec<_> = standing.map(|it| (it.at, it.heading, it.size)).collect();
    world.resource_mut::<Footpaths>().set_obstacles(boxes);
}

/// It follows from the map and the obstacles alone, and so is no state.
#[derive(Resource)]
pub struct Footpaths {
    map: Arc<Map>,
    buildings: Buildings,
    obstacles: Buildings,
    /// For each of `DOORWAY_COLUMNS`.
    doorways: [Doorways; 2],
    /// Coarse points are moved onto any bridge in their cell, or they would all miss it.
    bridges: BTreeMap<[i32; 2], Vec2>,
}

impl Footpaths {
    pub fn new(map: Arc<Map>) -> Self {
        let buildings = file_walls(map.scenery().buildings.clone());
        let obstacles = file_walls(Vec::new());
        let doorways = [&buildings, &obstacles].map(|walls| Doorways::find(walls, None));
        let points = map.network().bridge_points(WATER_STEP_M);
        let bridges =
            points.map(|at| ((at / COARSE_M).round().as_ivec2().to_array(), at)).collect();
        Self { map, buildings, obstacles, doorways, bridges }
    }

    /// Each is a position, a heading and a size.
    pub fn set_obstacles(&mut self, boxes: impl IntoIterator<Item = (Vec3, Vec2, Vec3)>) {
        let wall = |(at, axis, size): (Vec3, Vec2, Vec3)| Building {
            centre: at.xz(),
            axis,
            half_size: size.zx() / 2.0,
            height: size.y,
        };
        self.obstacles = file_walls(boxes.into_iter().map(wall).collect());
        self.doorways[1] = Doorways::find(&self.obstacles, Some(&self.buildings));
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The ends of the legs of a walk. Where dry ground does not lead there, the last is a try from the nearest point.
    pub fn legs(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        let mut search = self.walk(from, to);
        self.legs_found(&mut search, u32::MAX).unwrap_or_default()
    }

    /// A search for the legs of a walk.
    pub(crate) fn walk(&self, from: Vec2, to: Vec2) -> Search {
        // A goal in the water would cost the whole budget to give up on.
        let shore = || samples(to, from, WATER_STEP_M).find(|&at| self.is_dry(at));
        let to = if self.is_dry(to) { to } else { shore().unwrap_or(to) };
        Search::new(level(from), to, None, COARSE_BUDGET)
    }

    /// Goes on with such a search until it has taken `steps` in all.
    pub(crate) fn legs_found(&self, search: &mut Search, steps: u32) -> Option<Vec<Vec2>> {
        let (from, to) = search.ends();
        let mut ends = vec![from];
        ends.extend(search.advance(&CoarseGrid(self), steps)?);
        ends.push(ends[ends.len() - 1].move_towards(to, LEG_M));
        ends.dedup();
        Some(ends.windows(2).flat_map(|pair| samples(pair[0], pair[1], LEG_M)).collect())
    }

    /// A search for the corners of one leg. The last is as near to `to` as there is a way.
    /// A `height` says which is meant, where there are both a bridge and the ground under it.
    pub(crate) fn leg(&self, from: Vec3, to: Vec2, height: Option<f32>) -> Search {
        // A goal inside a building would cost the whole budget to give up on.
        let mut nearer = [to].into_iter().chain(samples(to, from.xz(), WALL_STEP_M));
        let to = nearer.find(|&at| leave_room(self.walls_at(at), from.xz(), at)).unwrap_or(to);
        let has_two_levels = self.map.on_top(to).y - self.map.terrain().height(to) > MAX_DROP_M;
        let height = height.filter(|_| has_two_levels);
        let height = height.map(|height| ground_at(&self.map, Vec3::Y * height, to).y);
        Search::new(from, to, height, if height.is_some() { BRIDGE_BUDGET } else { FINE_BUDGET })
    }

    pub(crate) fn fine_grid(&self) -> impl Grid {
        FineGrid(self)
    }

    fn doorways(&self) -> impl Iterator<Item = (i32, &Doorways)> {
        DOORWAY_COLUMNS.into_iter().zip(&self.doorways)
    }

    /// Where a short step leads, unless into water or a wall, or off the side of a bridge.
    pub fn step(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        let at = ground_at(&self.map, from, to);
        let is_sound = self.map.contains(to)
            && !self.map.is_under_water(at)
            && (at.y - from.y).abs() <= MAX_DROP_M;
        let (walls, from) = (self.walls_at(to), from.xz());
        (is_sound
            && leave_room(walls.clone(), from, to)
            && !walls.clone().any(|wall| is_in_the_way(wall, from, to)))
        .then_some(at)
    }

    pub fn can_stand_at(&self, at: Vec2) -> bool {
        self.is_dry(at) && self.walls_at(at).all(|wall| wall.distance(at) >= CLEARANCE_M)
    }

    fn walls_at(&self, at: Vec2) -> impl Iterator<Item = &Building> + Clone {
        self.buildings.at(at).chain(self.obstacles.at(at))
    }

    pub fn is_dry(&self, at: Vec2) -> bool {
        self.map.contains(at)
            && self.map.terrain().water_level(at).is_none_or(|level| self.map.on_top(at).y >= level)
    }
}

/// It knows only of water and bridges, and has no heights.
struct CoarseGrid<'a>(&'a Footpaths);

impl Grid for CoarseGrid<'_> {
    const SPACING_M: f32 = COARSE_M;

    fn point(&self, cell: IVec2) -> Vec2 {
        self.0.bridges.get(&cell.to_array()).copied().unwrap_or(cell.as_vec2() * COARSE_M)
    }

    fn neighbours(&self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        cells_around(cell)
    }

    fn cross(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        samples(from.xz(), to, WATER_STEP_M).all(|at| self.0.is_dry(at)).then(|| level(to))
    }
}

fn level(at: Vec2) -> Vec3 {
    Vec3::new(at.x, 0.0, at.y)
}

struct FineGrid<'a>(&'a Footpaths);

impl Grid for FineGrid<'_> {
    const SPACING_M: f32 = FINE_M;

    fn point(&self, cell: IVec2) -> Vec2 {
        let own = self.0.doorways().find(|it| it.0 == cell.x);
        own.map_or(cell.as_vec2() * FINE_M, |(_, doorways)| doorways.point(cell.y as u32))
    }

    fn neighbours(&self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        let home = (self.point(cell) / FINE_M).round().as_ivec2();
        let doorways = self.0.doorways().flat_map(move |(column, doorways)| {
            let own_gap = if column == cell.x { doorways.of_same_gap(cell.y as u32) } else { 0..0 };
            doorways.beside(home).chain(own_gap).map(move |it| IVec2::new(column, it as i32))
        });
        cells_around(home).chain([home]).chain(doorways).filter(move |&other| other != cell)
    }

    fn cross(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        samples(from.xz(), to, WALL_STEP_M).try_fold(from, |at, next| self.0.step(at, next))
    }
}

/// The ground at a point, on the walker's own level.
pub(crate) fn ground_at(map: &Map, from: Vec3, to: Vec2) -> Vec3 {
    let above = Vec3::new(to.x, from.y + STEP_UP_M, to.y);
    map.ground_below(above)
}

/// Evenly spaced points after `from`, up to and including `to`.
pub fn samples(from: Vec2, to: Vec2, spacing: f32) -> impl Iterator<Item = Vec2> {
    /// More than any walk on a map takes. Someone who has been driven off it may be any distance away.
    const MOST: f32 = 200_000.0;
    let count = (from.distance(to) / spacing).ceil().clamp(1.0, MOST);
    (1..count as u32).map(move |index| from.lerp(to, index as f32 / count)).chain([to])
}
