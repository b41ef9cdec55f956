//! Reads GeoJSON, whose properties are taken for OSM tags.

use dragnet_map::LonLat;
use geojson::{Feature, GeoJson, GeometryValue, JsonObject, Position};
use serde_json::Value;

use super::json_fault;
use crate::features::{Features, Outline, degrees};
use crate::input::{self, Input};
use crate::notes::Remark;
use crate::tags::Tags;

/// Parsed JSON takes several times its size in memory.
const MAX_MIB: u64 = 64;
/// Properties that only OpenStreetMap's data has, as GDAL, osmium and overpass-turbo name them.
const OSM_PROPERTIES: [&str; 3] = ["osm_id", "osm_way_id", "@id"];

pub(super) fn read(text: Input, features: &mut Features) -> Result<(), String> {
    let document: GeoJson = serde_json::from_reader(input::limited(text, MAX_MIB))
        .map_err(|error| json_fault("GeoJSON", &error))?;
    let members = match document {
        GeoJson::FeatureCollection(collection) => {
            let extras = collection.foreign_members.unwrap_or_default();
            check_crs(&extras, features)?;
            let copyright = extras.get("copyright").and_then(Value::as_str).unwrap_or_default();
            features.is_from_osm |= copyright.to_lowercase().contains("openstreetmap");
            collection.features
        }
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![Feature::from(geometry)],
    };
    let is_osm =
        |feature: &Feature| OSM_PROPERTIES.iter().any(|key| feature.contains_property(key));
    features.is_from_osm |= members.iter().any(is_osm);
    let names_roads = members.iter().any(|feature| tags(feature).get("highway").is_some());
    for (index, feature) in members.iter().enumerate() {
        if let Some(geometry) = &feature.geometry {
            let mut reader = Reader { features, tags: tags(feature), names_roads };
            reader
                .add(&geometry.value)
                .map_err(|cause| format!("features[{index}].geometry: {cause}"))?;
        }
    }
    Ok(())
}

/// Any system in degrees will do. One in metres is refused by its name, or else by its figures.
fn check_crs(extras: &JsonObject, features: &mut Features) -> Result<(), String> {
    let Some(name) = extras.get("crs").and_then(|crs| crs["properties"]["name"].as_str()) else {
        return Ok(());
    };
    match name.rsplit([':', '/']).next().and_then(|code| code.parse::<u32>().ok()) {
        Some(2000..4000 | 20_000..) => Err(format!(
            "crs: {name:?} is not longitude and latitude; convert projected coordinates to WGS 84 \
             (EPSG:4326)"
        )),
        None | Some(4326 | 4979) => Ok(()),
        Some(code) => {
            features.notes.say(format!("degrees in EPSG:{code} were taken for WGS 84"));
            Ok(())
        }
    }
}

fn tags(feature: &Feature) -> Tags {
    let mut tags = Tags::default();
    for (key, value) in feature.properties_iter() {
        match (key.as_str(), value) {
            ("other_tags" | "all_tags", Value::String(text)) if !text.starts_with('{') => {
                quoted(text).chunks_exact(2).for_each(|pair| tags.insert(&pair[0], &pair[1]))
            }
            ("other_tags" | "all_tags", Value::String(text)) => {
                insert_all(&mut tags, &serde_json::from_str(text).unwrap_or_default())
            }
            ("other_tags" | "all_tags" | "tags", Value::Object(inner)) => {
                insert_all(&mut tags, inner)
            }
            (_, Value::String(text)) => tags.insert(key, text),
            (_, Value::Number(_) | Value::Bool(_)) => tags.insert(key, &value.to_string()),
            _ => {}
        }
    }
    tags
}

fn insert_all(tags: &mut Tags, object: &JsonObject) {
    object.iter().for_each(|(key, value)| tags.insert(key, value.as_str().unwrap_or_default()));
}

/// The strings of GDAL's `"key"=>"value","key"=>"value"`.
fn quoted(text: &str) -> Vec<String> {
    let (mut strings, mut letters) = (Vec::new(), text.chars());
    while letters.any(|letter| letter == '"') {
        let next = || match letters.next()? {
            '"' => None,
            '\\' => letters.next(),
            letter => Some(letter),
        };
        strings.push(std::iter::from_fn(next).collect());
    }
    strings
}

/// Adds one feature's geometry.
struct Reader<'a> {
    features: &'a mut Features,
    tags: Tags,
    /// Whether the file says which lines are roads. If not, any that it does not classify is one.
    names_roads: bool,
}

impl Reader<'_> {
    fn add(&mut self, geometry: &GeometryValue) -> Result<(), String> {
        match geometry {
            GeometryValue::Point { coordinates } => {
                self.features.add_point(&self.tags, place(coordinates)?);
                Ok(())
            }
            GeometryValue::MultiPoint { .. } => Ok(()),
            GeometryValue::LineString { coordinates } => self.add_line(coordinates),
            GeometryValue::MultiLineString { coordinates } => {
                coordinates.iter().try_for_each(|part| self.add_line(part))
            }
            GeometryValue::Polygon { coordinates } => self.add_polygon(coordinates),
            GeometryValue::MultiPolygon { coordinates } => {
                coordinates.iter().try_for_each(|part| self.add_polygon(part))
            }
            GeometryValue::GeometryCollection { geometries } => {
                geometries.iter().try_for_each(|part| self.add(&part.value))
            }
        }
    }

    fn add_line(&mut self, positions: &[Position]) -> Result<(), String> {
        let (line, mut tags) = (line(positions)?, self.tags.clone());
        if let Some(&start) = line.first().filter(|_| tags.is_unclassified()) {
            let remark = if self.names_roads { Remark::UnknownLine } else { Remark::AssumedRoad };
            self.features.notes.remark(remark, start);
            tags.insert("highway", if self.names_roads { "" } else { "road" });
        }
        if line.len() > 3 && line.first() == line.last() {
            self.features
                .add_area(&tags, Outline { outers: vec![line.clone()], holes: Vec::new() });
        }
        self.features.add_line(&tags, line);
        Ok(())
    }

    fn add_polygon(&mut self, rings: &[Vec<Position>]) -> Result<(), String> {
        let mut outers = rings.iter().map(|ring| line(ring)).collect::<Result<Vec<_>, _>>()?;
        for ring in outers.iter_mut().filter(|ring| ring.first() != ring.last()) {
            ring.push(ring[0]);
        }
        let holes = outers.split_off(outers.len().min(1));
        // Some exports write a closed road or an island's coast as a polygon, either way round.
        for mut ring in outers.iter().cloned() {
            let doubled_area: f64 =
                ring.windows(2).map(|it| (it[0].lon - it[1].lon) * (it[0].lat + it[1].lat)).sum();
            if self.tags.is_coastline() && doubled_area < 0.0 {
                ring.reverse();
            }
            self.features.add_line(&self.tags, ring);
        }
        self.features.add_area(&self.tags, Outline { outers, holes });
        Ok(())
    }
}

fn place(position: &Position) -> Result<LonLat, String> {
    match *position.as_slice() {
        [lon, lat, ..] => degrees(lon, lat),
        _ => Err("a position needs a longitude and a latitude".into()),
    }
}

fn line(positions: &[Position]) -> Result<Vec<LonLat>, String> {
    positions.iter().map(place).collect()
}
