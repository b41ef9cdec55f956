//! Imports a game's own level, whose files are in metres from the map's centre, with Y north.

use std::path::PathBuf;

use dragnet_map::{Blueprint, Georef, LonLat, MAX_SIDE_M, Progress, Terrain};
use glam::Vec2;

use crate::elevation::Heightmap;
use crate::error::ImportError;
use crate::pipeline::{FLAT_GROUND_M, Imported};
use crate::{on_foot, placing, roads, sea};

const SMALLEST_SIDE_M: f32 = 100.0;
/// The ground added around the shapes, when nothing else gives a size.
const MARGIN_M: f32 = 60.0;

/// What to import.
#[derive(Clone, Debug, Default)]
pub struct MetresRequest {
    /// GeoJSON.
    pub shapes: Vec<PathBuf>,
    /// An ASCII grid or a PNG.
    pub heights: Option<PathBuf>,
    /// The map's width and depth.
    pub size: Option<[f32; 2]>,
    /// The heights of a PNG's black and white.
    pub height_range: Option<[f32; 2]>,
    /// Without it, low ground is dry.
    pub sea_level: Option<f32>,
}

pub fn import_metres(request: &MetresRequest) -> Result<Imported, ImportError> {
    import_metres_watched(request, &|_, _| {})
}

pub fn import_metres_watched(
    request: &MetresRequest,
    progress: Progress,
) -> Result<Imported, ImportError> {
    progress("reading the level", 0.0);
    // The steps work in degrees, so the level is set down where the equator meets the prime meridian.
    let georef = Georef::new(LonLat { lon: 0.0, lat: 0.0 });
    request.size.map(|it| check_size(it.into(), "--size")).transpose()?;
    let (mut features, reach) = roads::read_metres(&request.shapes, georef)?;
    let mut notes = std::mem::take(&mut features.notes);
    let read = |path: &PathBuf| Heightmap::read(path, request.size, request.height_range);
    let heights = request.heights.as_ref().map(read).transpose()?;
    let size = match (request.size, &heights) {
        (Some(size), _) => size.into(),
        (_, Some(heights)) => check_size(heights.size(), "the grid")?,
        _ => check_size(2.0 * (reach + MARGIN_M), "the ground round the shapes")?,
    };
    if reach.cmpgt(size / 2.0 + MARGIN_M).any() {
        notes.say(format!(
            "shapes reach {:.0} and {:.0} m from the centre, and were cut at the map's edge",
            reach.x, reach.y
        ));
    }
    let sea_level = request.sea_level.unwrap_or(0.0);
    let height = |at| heights.as_ref().map_or(FLAT_GROUND_M, |it| it.height(at) - sea_level);
    let mut blueprint = Blueprint::new(Terrain::par_from_fn(size, height));
    if request.sea_level.is_none() {
        blueprint.terrain.shape_shore(|_, height| (height, true));
    }
    let past_limit = |cause: String| ImportError::in_files(&request.shapes, cause);
    placing::place(&features, georef, &mut blueprint, &mut notes);
    on_foot::place(&features, georef, &mut blueprint, &mut notes).map_err(past_limit)?;
    let coast = features.coastlines();
    match (coast.is_empty(), &heights) {
        (true, _) => {}
        (false, None) => sea::let_in(&mut blueprint, georef, &coast, None, &mut notes),
        (false, Some(_)) => notes
            .say("coastlines were left out, as the heights and --sea-level say where the sea is"),
    }
    (blueprint.georef, blueprint.cuts_terraces) = (None, true);
    let (map, report) = blueprint.build_watched(progress);
    map.scenery().check_limits().map_err(past_limit)?;
    Ok(Imported { notes: [notes.lines(&map, georef), report.notes("buildings")].concat(), map })
}

fn check_size(size: Vec2, what: &str) -> Result<Vec2, ImportError> {
    let fits = size.to_array().iter().all(|it| (SMALLEST_SIDE_M..=MAX_SIDE_M).contains(it));
    fits.then_some(size).ok_or_else(|| {
        let limits = format!("{SMALLEST_SIDE_M} to {MAX_SIDE_M} m a side");
        ImportError(format!("{what} is {} × {} m, and a map is {limits}", size.x, size.y))
    })
}
