//! The shapes in a roads file, sorted by what they become on a map.

use std::io::BufRead;
use std::path::Path;

use dragnet_map::{Cover, LonLat, Way};

use crate::tags::Tags;
use crate::{geojson, input, osm_pbf, osm_xml};

#[derive(Default)]
pub(crate) struct Features {
    pub roads: Vec<(Vec<LonLat>, Way)>,
    pub tunnels: Vec<Vec<LonLat>>,
    /// Centre lines, with widths.
    pub rivers: Vec<(Vec<LonLat>, f32)>,
    /// Outlines, with heights.
    pub buildings: Vec<(Vec<LonLat>, f32)>,
    pub areas: Vec<(Vec<Vec<LonLat>>, Cover)>,
    pub is_from_osm: bool,
}

impl Features {
    /// Tells the formats apart by content, since Overpass and the OSM site name exports as they please.
    pub fn read(path: &Path) -> Result<Self, String> {
        let mut bytes = input::open_unpacked(path).map_err(|error| error.to_string())?;
        let head = bytes.fill_buf().map_err(|error| error.to_string())?;
        if head.get(6..15) == Some(b"OSMHeader") {
            return osm_pbf::read(bytes);
        }
        // Blank space and byte-order marks come before the first character that tells.
        match head.iter().find(|byte| byte.is_ascii_graphic()) {
            Some(b'<') => osm_xml::read(path),
            Some(b'{') => geojson::read(input::text(bytes)),
            Some(_) => Err("expected OSM XML, OSM PBF or GeoJSON, bare or in gzip".into()),
            None => Err("the file is empty".into()),
        }
    }

    pub fn add_line(&mut self, tags: &Tags, line: Vec<LonLat>) {
        if line.len() < 2 {
            return;
        }
        match (tags.road(), tags.river_width()) {
            (Some(_), _) if tags.is_tunnel() => self.tunnels.push(line),
            (Some(way), _) => self.roads.push((line, way)),
            (None, Some(width)) => self.rivers.push((line, width)),
            (None, None) => {}
        }
    }

    pub fn add_area(&mut self, tags: &Tags, outers: Vec<Vec<LonLat>>, holes: Vec<Vec<LonLat>>) {
        if let Some(height) = tags.building_height() {
            self.buildings.extend(outers.into_iter().map(|outline| (outline, height)));
        } else if let Some(cover) = tags.cover().filter(|_| !outers.is_empty()) {
            self.areas.push(([outers, holes].concat(), cover));
        }
    }
}

/// Refuses a position that cannot be in degrees.
pub(crate) fn degrees(lon: f64, lat: f64) -> Result<LonLat, String> {
    Some(LonLat { lon, lat }).filter(|at| at.is_on_earth()).ok_or_else(|| {
        format!(
            "({lon}, {lat}) is not a longitude within ±180 and a latitude within ±90; \
             convert projected coordinates to WGS 84 (EPSG:4326)"
        )
    })
}
