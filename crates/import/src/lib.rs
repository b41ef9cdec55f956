//! Turns real map data into a Dragnet map.
//!
//! A *roads file* (OSM XML, OSM PBF or GeoJSON) is read into *features*: tagged shapes in degrees.
//! *Elevation files* (SRTM or ESRI ASCII) are merged into one grid. Both are projected into a
//! [`Blueprint`], which the map crate builds.
//!
//! ```no_run
//! let request = dragnet_import::Request { roads: "town.osm".into(), elevation: vec![], bbox: None };
//! let imported = dragnet_import::import(&request)?;
//! println!("{} tunnels left out", imported.tunnels_left_out);
//! # Ok::<(), dragnet_import::ImportError>(())
//! ```

mod bbox;
mod elevation;
mod features;
mod footprint;
mod geojson;
mod input;
mod osm;
mod osm_pbf;
mod osm_xml;
mod tags;

use std::path::{Path, PathBuf};

use dragnet_map::{Blueprint, Cover, Georef, LonLat, MAX_SIDE_M, Map, Terrain, Way};
use glam::Vec2;

pub use crate::bbox::Bbox;
use crate::elevation::Mosaic;
use crate::features::Features;

/// The ground's height when no elevation is given.
const FLAT_GROUND_M: f32 = 10.0;
/// The ground added around the roads when no box is given.
const MARGIN_M: f32 = 60.0;

/// What to import.
#[derive(Clone, Debug)]
pub struct Request {
    pub roads: PathBuf,
    pub elevation: Vec<PathBuf>,
    /// The part to take; all the roads' extent by default.
    pub bbox: Option<Bbox>,
}

/// A map, and what had to be done to the data.
#[derive(Debug)]
pub struct Imported {
    pub map: Map,
    pub tunnels_left_out: usize,
    pub voids_filled: usize,
}

/// What is wrong with the input, and where.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ImportError(String);

impl ImportError {
    fn in_file(path: &Path, cause: impl std::fmt::Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

pub fn import(request: &Request) -> Result<Imported, ImportError> {
    let in_roads = |cause: String| ImportError::in_file(&request.roads, cause);
    request.bbox.map(Bbox::check_size).transpose().map_err(ImportError)?;
    let features = Features::read(&request.roads).map_err(in_roads)?;
    let extent = Bbox::around(features.roads.iter().flat_map(|road| &road.0))
        .ok_or_else(|| in_roads("there is no road that a vehicle can use in this file".into()))?;
    let (bbox, size) = match request.bbox {
        Some(bbox) => (bbox, bbox.size()),
        None => {
            extent.check_size().map_err(in_roads)?;
            (extent, (extent.size() + 2.0 * MARGIN_M).min(Vec2::splat(MAX_SIDE_M)))
        }
    };
    let no_roads = || in_roads(format!("no road lies in the box {bbox}; its roads span {extent}"));
    if !bbox.overlaps(extent) {
        return Err(no_roads());
    }
    let georef = Georef::new(bbox.centre());
    let (mut blueprint, voids_filled) = if request.elevation.is_empty() {
        (Blueprint::new(Terrain::from_fn(size, |_| FLAT_GROUND_M)), 0)
    } else {
        let mosaic = Mosaic::read(&request.elevation, bbox)?;
        let terrain = Terrain::from_fn(size, |at| mosaic.height(georef.to_lon_lat(at)));
        let survey_spacing_m = mosaic.spacing_m();
        (Blueprint { survey_spacing_m, ..Blueprint::new(terrain) }, mosaic.voids_filled)
    };
    place(&features, georef, &mut blueprint);
    let map = blueprint.build();
    if map.network().links().is_empty() {
        return Err(no_roads());
    }
    let is_inside = |tunnel: &&Vec<LonLat>| Bbox::around(*tunnel).is_some_and(|t| t.overlaps(bbox));
    let tunnels_left_out = features.tunnels.iter().filter(is_inside).count();
    Ok(Imported { map, tunnels_left_out, voids_filled })
}

fn place(features: &Features, georef: Georef, blueprint: &mut Blueprint) {
    let project = |line: &Vec<LonLat>| line.iter().map(|&at| georef.to_xz(at)).collect::<Vec<_>>();
    for cover in [Cover::Field, Cover::Wood, Cover::Water] {
        for (rings, _) in features.areas.iter().filter(|area| area.1 == cover) {
            blueprint.terrain.cover_polygon(&rings.iter().map(project).collect::<Vec<_>>(), cover);
        }
    }
    for (line, width) in &features.rivers {
        for pair in project(line).windows(2) {
            blueprint.terrain.cover_strip(pair[0], pair[1], width / 2.0, Cover::Water);
        }
    }
    for (outline, height) in &features.buildings {
        footprint::fit_boxes(&project(outline), *height, &mut blueprint.scenery.buildings);
    }
    let ways = features.roads.iter().map(|(line, way)| Way { points: project(line), ..*way });
    blueprint.ways = ways.collect();
    blueprint.georef = Some(georef);
    if features.is_from_osm {
        blueprint.credit = "© OpenStreetMap contributors, ODbL".into();
    }
}
