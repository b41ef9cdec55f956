//! Tells each file's format, and hands it to its reader.

use std::io::BufRead;
use std::path::{Path, PathBuf};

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
            None => return geojson::read(input::text(open()?), features).map(|()| None),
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
