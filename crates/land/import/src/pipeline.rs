//! An import's steps, in order.

use std::path::PathBuf;

use dragnet_map::{Blueprint, Georef, Map, Progress, Terrain};

use crate::elevation::Mosaic;
use crate::framing::Frame;
use crate::{Bbox, ImportError, on_foot, placing, roads, sea};

/// The ground's height when no elevation is given.
pub(crate) const FLAT_GROUND_M: f32 = 10.0;

/// What to import.
#[derive(Clone, Debug)]
pub struct Request {
    pub roads: Vec<PathBuf>,
    pub elevation: Vec<PathBuf>,
    /// The part to take; all the roads' extent by default.
    pub bbox: Option<Bbox>,
}

/// A map, and what had to be done to the data.
#[derive(Debug)]
pub struct Imported {
    pub map: Map,
    /// One line for each kind of thing that was left out, guessed or trimmed.
    pub notes: Vec<String>,
}

pub fn import(request: &Request) -> Result<Imported, ImportError> {
    import_watched(request, &|_, _| {})
}

pub fn import_watched(request: &Request, progress: Progress) -> Result<Imported, ImportError> {
    progress("reading roads", 0.0);
    let in_roads = |cause: String| ImportError::in_files(&request.roads, cause);
    request.bbox.map(Bbox::check_size).transpose().map_err(ImportError)?;
    let mut features = roads::read(&request.roads)?;
    let mut notes = std::mem::take(&mut features.notes);
    let frame = Frame::choose(&features, request.bbox, &mut notes).map_err(in_roads)?;
    let georef = Georef::new(frame.bbox.centre());
    let past_limit = |cause| in_roads(format!("{cause}; choose a smaller --bbox"));
    progress("shaping the ground", 0.03);
    let has_elevation = !request.elevation.is_empty();
    let elevation = has_elevation.then(|| Mosaic::read(&request.elevation, &frame)).transpose()?;
    let mut blueprint = if let Some(mosaic) = &elevation {
        if mosaic.voids() > 0 {
            notes.say(format!("elevation voids filled: {}", mosaic.voids()));
        }
        let terrain = Terrain::par_from_fn(frame.size, |at| mosaic.height(georef.to_lon_lat(at)));
        Blueprint { survey_spacing_m: mosaic.spacing_m(), ..Blueprint::new(terrain) }
    } else {
        notes.say("the ground is flat, as no --elevation was given");
        Blueprint::new(Terrain::from_fn(frame.size, |_| FLAT_GROUND_M))
    };
    blueprint.cuts_terraces = true;
    placing::place(&features, georef, &mut blueprint, &mut notes);
    on_foot::place(&features, georef, &mut blueprint, &mut notes).map_err(past_limit)?;
    sea::let_in(&mut blueprint, georef, &features.coastlines(), elevation, &mut notes);

    let (map, report) = blueprint.build_watched(progress);
    if map.network().links().is_empty() {
        return Err(in_roads(frame.lacks_roads()));
    }
    // Stairs, and bends round roads, have added a little.
    map.scenery().check_limits().map_err(past_limit)?;
    let notes = [notes.lines(&map, georef), report.notes("buildings")].concat();
    Ok(Imported { map, notes })
}
