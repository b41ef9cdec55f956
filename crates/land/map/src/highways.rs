//! A map for heavy traffic: long, winding roads side by side, over rolling hills.

use glam::Vec2;
use libm::sinf;

use crate::{Blueprint, Building, Cover, Map, Mast, RoadClass, Terrain, Tree, Way};

const SIDE_M: f32 = 12_800.0;
const ROAD_SPACING_M: f32 = 160.0;
const POINT_SPACING_M: f32 = 40.0;
const WOOD_RADIUS_M: f32 = 62.0;
const MAST_SPACING_M: f32 = 2_000.0;

/// Two-way roads from west to east, numbered outwards from the middle of the map.
#[derive(Clone, Copy, Debug)]
pub struct Highways {
    pub roads: usize,
}

impl Highways {
    pub const MAX_ROADS: usize = 72;
    /// A road runs from this far west of the middle to this far east.
    pub const HALF_LENGTH_M: f32 = 6_200.0;

    /// The centre line of a road, at some metres east.
    pub fn point(road: usize, x: f32) -> Vec2 {
        let side = if road.is_multiple_of(2) { -1.0 } else { 1.0 };
        let z = side * road.div_ceil(2) as f32 * ROAD_SPACING_M;
        Vec2::new(x, z + 40.0 * sinf(x / 170.0) + 6.0 * sinf(x / 67.0 + road as f32))
    }

    /// The middle of a wood beside a road, which is too deep in it to be seen from there.
    pub fn thicket(road: usize) -> Vec2 {
        Self::point(road, 0.0) + Vec2::Y * ROAD_SPACING_M / 2.0
    }

    pub fn build(self) -> Map {
        let mut blueprint = Blueprint::new(Terrain::par_from_fn(Vec2::splat(SIDE_M), Self::height));
        (0..self.roads).for_each(|road| add_road(&mut blueprint, road));
        let masts =
            (-3..=3_i8).flat_map(|x| (-3..=3_i8).map(move |z| Vec2::new(x.into(), z.into())));
        blueprint.scenery.masts =
            masts.map(|at| Mast { at: at * MAST_SPACING_M + 80.0, height: 40.0 }).collect();
        blueprint.build()
    }

    /// The ground, before roads are cut into it.
    pub fn height(at: Vec2) -> f32 {
        40.0 + 12.0 * sinf(at.x / 410.0) + 9.0 * sinf((at.x + 2.0 * at.y) / 730.0)
    }
}

fn add_road(blueprint: &mut Blueprint, road: usize) {
    let count = (2.0 * Highways::HALF_LENGTH_M / POINT_SPACING_M) as usize;
    let point =
        |step| Highways::point(road, step as f32 * POINT_SPACING_M - Highways::HALF_LENGTH_M);
    let points: Vec<Vec2> = (0..=count).map(point).collect();
    let tree = |&at: &Vec2| Tree { at: at + Vec2::Y * 9.0, height: 9.0, crown_radius: 2.5 };
    let house = |&at: &Vec2| Building {
        centre: at - Vec2::Y * 18.0,
        axis: Vec2::X,
        half_size: Vec2::new(6.0, 4.0),
        height: 6.0,
    };
    blueprint.scenery.trees.extend(points.iter().step_by(4).map(tree));
    blueprint.scenery.buildings.extend(points.iter().step_by(10).map(house));
    let thicket = Highways::thicket(road);
    blueprint.terrain.cover_strip(thicket, thicket, WOOD_RADIUS_M, Cover::Wood);
    blueprint.ways.push(Way::new(RoadClass::Primary, points));
}
