//! Turns terrain, road lines and scenery into a map, as a pipeline of steps.

mod carve;
mod clear;
mod flare;
mod join;
mod lay;
mod noding;
mod profile;
mod solver;

use std::collections::BTreeMap;

use glam::Vec2;

use crate::map::MapData;
use crate::{Direction, Georef, Map, RoadClass, Scenery, Terrain};

/// A road line as it was drawn.
#[derive(Clone, Debug)]
pub struct Way {
    pub points: Vec<Vec2>,
    pub class: RoadClass,
    pub width: f32,
    pub one_way: Option<Direction>,
    /// Zero on the ground. A bridge passes over anything of a lower level.
    pub level: u8,
}

impl Way {
    /// A two-way road on the ground, of its class's usual width.
    pub fn new(class: RoadClass, points: Vec<Vec2>) -> Self {
        Self { points, class, width: class.usual_width(), one_way: None, level: 0 }
    }
}

/// The raw material of a map. Its figures must be finite.
#[derive(Clone, Debug)]
pub struct Blueprint {
    pub terrain: Terrain,
    /// The spacing of the survey behind the terrain. Roads are smoothed more over a coarse one.
    pub survey_spacing_m: f32,
    pub ways: Vec<Way>,
    pub scenery: Scenery,
    pub places: BTreeMap<String, Vec2>,
    pub georef: Option<Georef>,
    pub credit: String,
}

impl Blueprint {
    pub fn new(terrain: Terrain) -> Self {
        Self {
            terrain,
            survey_spacing_m: crate::CELL_M,
            ways: Vec::new(),
            scenery: Scenery::default(),
            places: BTreeMap::new(),
            georef: None,
            credit: String::new(),
        }
    }

    /// Builds the map. The order of the ways, and which end each starts at, make no difference.
    pub fn build(self) -> Map {
        let Self { mut terrain, survey_spacing_m, ways, mut scenery, places, georef, credit } =
            self;
        terrain.sink_water();
        let pieces = noding::split_at_junctions(ways, terrain.size());
        let (mut ribbons, links, levels) = lay::lay_ribbons(&join::chains(pieces));

        let survey = profile::Survey::new(&terrain, survey_spacing_m, &ribbons, &levels);
        survey.level_centre_lines(&mut ribbons, &links);
        let flares = flare::flare_corners(&ribbons, &links);
        ribbons.extend(flares);
        survey.level_surfaces(&mut ribbons);

        carve::carve(&mut terrain, &ribbons);
        terrain.quantise();
        clear::clear_roads(&mut scenery, &ribbons, &terrain);
        Map::new(MapData { credit, georef, terrain, ribbons, links, scenery, places })
    }
}
