//! Reads GeoJSON. Properties are read as OSM tags, and a line that nothing classifies is a minor road.

use dragnet_map::LonLat;
use geojson::{Feature, GeoJson, GeometryValue, JsonObject, Position};
use serde_json::Value;

use crate::features::{Features, degrees};
use crate::input::{self, Input};
use crate::tags::Tags;

/// Parsed JSON takes several times its size in memory.
const MAX_MIB: u64 = 64;
/// WGS 84, and the systems in degrees that are within a metre or two of it.
const DEGREE_SYSTEMS: [&str; 6] = ["CRS84", "4326", "4258", "4269", "4283", "4979"];

pub(crate) fn read(text: Input) -> Result<Features, String> {
    let document: GeoJson =
        serde_json::from_reader(input::limited(text, MAX_MIB)).map_err(|error| {
            let what =
                if error.is_eof() { "the file is truncated" } else { "cannot read it as GeoJSON" };
            format!("{what}: {error}")
        })?;
    let mut features = Features::default();
    let members = match document {
        GeoJson::FeatureCollection(collection) => {
            let extras = collection.foreign_members.unwrap_or_default();
            check_crs(&extras)?;
            let copyright = extras.get("copyright").and_then(Value::as_str).unwrap_or_default();
            features.is_from_osm = copyright.to_lowercase().contains("openstreetmap");
            collection.features
        }
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![Feature::from(geometry)],
    };
    for (index, feature) in members.iter().enumerate() {
        if let Some(geometry) = &feature.geometry {
            add(&mut features, &tags(feature), &geometry.value)
                .map_err(|cause| format!("features[{index}].geometry: {cause}"))?;
        }
    }
    Ok(features)
}

fn check_crs(extras: &JsonObject) -> Result<(), String> {
    match extras.get("crs").and_then(|crs| crs["properties"]["name"].as_str()) {
        Some(name) if !DEGREE_SYSTEMS.iter().any(|system| name.ends_with(system)) => Err(format!(
            "crs: {name:?} is not longitude and latitude; convert projected coordinates to WGS 84 \
             (EPSG:4326)"
        )),
        _ => Ok(()),
    }
}

fn tags(feature: &Feature) -> Tags {
    let mut tags = Tags::default();
    for (key, value) in feature.properties_iter() {
        match value {
            Value::String(text) => tags.insert(key, text),
            Value::Number(_) | Value::Bool(_) => tags.insert(key, &value.to_string()),
            _ => {}
        }
    }
    if tags.is_unclassified() {
        tags.insert("highway", "road");
    }
    tags
}

fn add(features: &mut Features, tags: &Tags, geometry: &GeometryValue) -> Result<(), String> {
    let mut add_polygon = |rings: &Vec<Vec<Position>>| -> Result<(), String> {
        let mut outer = rings.iter().map(|ring| line(ring)).collect::<Result<Vec<_>, _>>()?;
        let holes = outer.split_off(outer.len().min(1));
        // Some exports write a closed road, such as a roundabout, as a polygon.
        if tags.get("highway") != Some("road") {
            outer.iter().for_each(|ring| features.add_line(tags, ring.clone()));
        }
        features.add_area(tags, outer, holes);
        Ok(())
    };
    match geometry {
        GeometryValue::Polygon { coordinates } => add_polygon(coordinates)?,
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.iter().try_for_each(add_polygon)?
        }
        GeometryValue::LineString { coordinates } => features.add_line(tags, line(coordinates)?),
        GeometryValue::MultiLineString { coordinates } => {
            for part in coordinates {
                features.add_line(tags, line(part)?);
            }
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().try_for_each(|part| add(features, tags, &part.value))?;
        }
        GeometryValue::Point { .. } | GeometryValue::MultiPoint { .. } => {}
    }
    Ok(())
}

fn line(positions: &[Position]) -> Result<Vec<LonLat>, String> {
    let place = |position: &Position| match *position.as_slice() {
        [lon, lat, ..] => degrees(lon, lat),
        _ => Err("a position needs a longitude and a latitude".into()),
    };
    positions.iter().map(place).collect()
}
