//! Tells each file's format, and hands it to its reader.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use dragnet_map::Georef;
use glam::Vec2;

use super::osm::Elements;
use super::{geojson, osm_json, osm_pbf, osm_xml};
use crate::features::Features;
use crate::{Bbox, ImportError, input};

pub(crate) fn read(paths: &[PathBuf]) -> Result<Features, ImportError> {
    let (mut features, mut merged) = (Features::default(), Elements::default());
    for path in paths.chunks(1) {
        let before = features.roads.len();
        let found = read_file(&path[0], &mut features);
        let Some(elements) = found.map_err(|cause| ImportError::in_files(path, cause))? else {
            let extent = Bbox::around(features.roads[before..].iter().flat_map(|road| &road.0));
            features.unbounded = Bbox::union([features.unbounded, extent]);
            continue;
        };
        features.is_from_osm = true;
        features.bounds = Bbox::union([features.bounds, elements.bounds]);
        if elements.bounds.is_none() {
            features.unbounded = Bbox::union([features.unbounded, elements.road_extent()]);
        }
        // Exports complete each other's ways and lakes. Files made by hand reuse IDs, and stay apart.
        match merged.can_merge(&elements) {
            true => merged.merge(elements),
            false => elements.add_to(&mut features),
        }
    }
    merged.add_to(&mut features);
    Ok(features)
}

/// GeoJSON in metres, which is set down on a `level`. It also gives how far from the centre the shapes reach.
pub(crate) fn read_metres(
    paths: &[PathBuf],
    level: Georef,
) -> Result<(Features, Vec2), ImportError> {
    let (mut features, mut reach) = (Features::default(), Vec2::ZERO);
    for path in paths.chunks(1) {
        let bytes = input::open_unpacked(&path[0]).map_err(|error| error.to_string());
        let read = bytes.and_then(|it| geojson::read(input::text(it), &mut features, Some(level)));
        reach = reach.max(read.map_err(|cause| ImportError::in_files(path, cause))?);
    }
    Ok((features, reach))
}

/// Tells the formats apart by content, since Overpass and the OSM site name exports as they please.
/// GeoJSON has no elements, and goes straight into the features.
fn read_file(path: &Path, features: &mut Features) -> Result<Option<Elements>, String> {
    let open = || input::open_unpacked(path).map_err(|error| error.to_string());
    let mut bytes = open()?;
    let head = bytes.fill_buf().map_err(|error| error.to_string())?;
    // Blank space and byte-order marks come before the first character that tells.
    let elements = match head.iter().find(|byte| byte.is_ascii_graphic()) {
        _ if head.get(6..15) == Some(b"OSMHeader") => osm_pbf::read(bytes)?,
        Some(b'<') => osm_xml::read(path)?,
        Some(b'{') => match osm_json::read(input::text(bytes))? {
            Some(elements) => elements,
            None => return geojson::read(input::text(open()?), features, None).map(|_| None),
        },
        Some(_) => {
            return Err(
                "expected OSM XML, OSM PBF, Overpass JSON or GeoJSON, bare or in gzip or bzip2"
                    .into(),
            );
        }
        None => return Err("the file is empty".into()),
    };
    Ok(Some(elements))
}
