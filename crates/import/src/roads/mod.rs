//! Reads a roads file of any format into features.

mod geojson;
mod osm;
mod osm_json;
mod osm_pbf;
mod osm_xml;

use std::io::BufRead;
use std::path::Path;

use crate::features::Features;
use crate::input;

/// Tells the formats apart by content, since Overpass and the OSM site name exports as they please.
pub(crate) fn read(path: &Path, features: &mut Features) -> Result<(), String> {
    let open = || input::open_unpacked(path).map_err(|error| error.to_string());
    let mut bytes = open()?;
    let head = bytes.fill_buf().map_err(|error| error.to_string())?;
    // Blank space and byte-order marks come before the first character that tells.
    let elements = match head.iter().find(|byte| byte.is_ascii_graphic()) {
        _ if head.get(6..15) == Some(b"OSMHeader") => osm_pbf::read(bytes)?,
        Some(b'<') => osm_xml::read(path)?,
        Some(b'{') => match osm_json::read(input::text(bytes))? {
            Some(elements) => elements,
            None => return geojson::read(input::text(open()?), features),
        },
        Some(_) => {
            return Err(
                "expected OSM XML, OSM PBF, Overpass JSON or GeoJSON, bare or in gzip or bzip2"
                    .into(),
            );
        }
        None => return Err("the file is empty".into()),
    };
    elements.add_to(features);
    Ok(())
}

fn json_fault(format: &str, error: &serde_json::Error) -> String {
    match error.is_eof() {
        true => format!("the file is truncated: {error}"),
        false => format!("cannot read it as {format}: {error}"),
    }
}
