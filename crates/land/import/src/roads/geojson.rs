//! Reads GeoJSON, whose properties are taken for OSM tags.

use dragnet_map::{Georef, LonLat};
use geojson::{Feature, GeoJson, GeometryValue, JsonObject, Position};
use glam::{DVec2, Vec2};
use serde_json::Value;

use super::properties;
use crate::datum::{self, Datum, WGS_84};
use crate::features::{Features, Outline, degrees};
use crate::input::{self, Input, json_fault};
use crate::notes::Remark;
use crate::tags::Tags;

/// Parsed JSON takes several times its size in memory.
const MAX_MIB: u64 = 64;

/// Positions in metres may be this far from the centre.
const FURTHEST_M: f64 = 100_000.0;

/// With a `level` to set them down on, positions are metres. It gives how far from the centre they then reach.
pub(super) fn read(
    text: Input,
    features: &mut Features,
    level: Option<Georef>,
) -> Result<Vec2, String> {
    let document: GeoJson = serde_json::from_reader(input::limited(text, MAX_MIB))
        .map_err(|error| json_fault("GeoJSON", &error))?;
    let (members, extras) = match document {
        GeoJson::FeatureCollection(collection) => (collection.features, collection.foreign_members),
        GeoJson::Feature(mut feature) => {
            let extras = feature.foreign_members.take();
            (vec![feature], extras)
        }
        GeoJson::Geometry(mut geometry) => {
            let extras = geometry.foreign_members.take();
            (vec![Feature::from(geometry)], extras)
        }
    };
    let extras = extras.unwrap_or_default();
    let copyright = extras.get("copyright").and_then(Value::as_str).unwrap_or_default();
    features.is_from_osm |= copyright.to_lowercase().contains("openstreetmap")
        || members.iter().any(properties::is_from_osm);
    let names_roads = members.iter().any(|feature| {
        properties::is_fully_tagged(feature) || properties::tags(feature).get("highway").is_some()
    });
    let epsg = if level.is_some() { WGS_84 } else { epsg(&extras)? };
    if epsg != WGS_84 {
        features.notes.say(format!("degrees in EPSG:{epsg} were converted to WGS 84"));
    }
    let mut reader = Reader { features, names_roads, epsg, datum: None, level, reach: Vec2::ZERO };
    for (index, feature) in members.iter().enumerate() {
        reader
            .add_feature(feature)
            .map_err(|cause| format!("features[{index}].geometry: {cause}"))?;
    }
    Ok(reader.reach)
}

/// Any system in degrees will do. One in metres is refused by its name, or else by its figures.
fn epsg(extras: &JsonObject) -> Result<u32, String> {
    let name = extras.get("crs").and_then(|crs| crs["properties"]["name"].as_str());
    let name = name.unwrap_or_default();
    // A compound system names its horizontal part first.
    let horizontal = name.split([',', '+']).find(|part| part.contains("EPSG")).unwrap_or_default();
    match horizontal.rsplit([':', '/']).next().and_then(|code| code.parse().ok()) {
        Some(code) if datum::is_projected(code) => Err(format!(
            "crs: {name:?} is not longitude and latitude; convert projected coordinates to WGS 84 \
             (EPSG:4326)"
        )),
        None | Some(4979) => Ok(WGS_84),
        Some(code) => Ok(code),
    }
}

struct Reader<'a> {
    features: &'a mut Features,
    /// Whether the file says which lines are roads. If not, any that it does not classify is one.
    names_roads: bool,
    epsg: u32,
    /// Chosen at the first position.
    datum: Option<Datum>,
    level: Option<Georef>,
    reach: Vec2,
}

impl Reader<'_> {
    fn add_feature(&mut self, feature: &Feature) -> Result<(), String> {
        let Some(geometry) = feature.geometry.as_ref().map(|it| &it.value) else { return Ok(()) };
        let mut tags = properties::tags(feature);
        let is_relation = properties::is_relation(feature, &tags);
        let is_area = match geometry {
            GeometryValue::MultiPolygon { .. } => true,
            GeometryValue::Polygon { coordinates } => {
                is_relation || coordinates.len() > 1 || properties::is_gdal_area(feature)
            }
            _ if is_relation => return Ok(()),
            _ => false,
        };
        // The outline of a yard or a square is no road, though its tags name one.
        if is_area && (is_relation || !tags.is_roundabout()) {
            tags.insert("area", "yes");
        }
        self.add(geometry, &tags)
    }

    fn add(&mut self, geometry: &GeometryValue, tags: &Tags) -> Result<(), String> {
        match geometry {
            GeometryValue::Point { coordinates } => self.add_point(coordinates, tags),
            GeometryValue::MultiPoint { coordinates } => {
                coordinates.iter().try_for_each(|part| self.add_point(part, tags))
            }
            GeometryValue::LineString { coordinates } => self.add_line(coordinates, tags),
            GeometryValue::MultiLineString { coordinates } => {
                coordinates.iter().try_for_each(|part| self.add_line(part, tags))
            }
            GeometryValue::Polygon { coordinates } => self.add_polygon(coordinates, tags),
            GeometryValue::MultiPolygon { coordinates } => {
                coordinates.iter().try_for_each(|part| self.add_polygon(part, tags))
            }
            GeometryValue::GeometryCollection { geometries } => {
                geometries.iter().try_for_each(|part| self.add(&part.value, tags))
            }
        }
    }

    fn add_point(&mut self, position: &Position, tags: &Tags) -> Result<(), String> {
        let at = self.place(position)?;
        self.features.add_point(tags, at);
        Ok(())
    }

    fn add_line(&mut self, positions: &[Position], tags: &Tags) -> Result<(), String> {
        let (line, mut tags) = (self.line(positions)?, tags.clone());
        if let Some(&start) = line.first().filter(|_| tags.is_unclassified()) {
            let remark = if self.names_roads { Remark::UnknownLine } else { Remark::AssumedRoad };
            self.features.notes.remark(remark, start);
            tags.insert("highway", if self.names_roads { "" } else { "road" });
        }
        if line.len() > 3 && line.first() == line.last() && tags.may_be_area() {
            self.features
                .add_area(&tags, Outline { outers: vec![line.clone()], holes: Vec::new() });
        }
        self.features.add_line(&tags, line);
        Ok(())
    }

    fn add_polygon(&mut self, rings: &[Vec<Position>], tags: &Tags) -> Result<(), String> {
        let mut outers = rings.iter().map(|ring| self.line(ring)).collect::<Result<Vec<_>, _>>()?;
        for ring in outers.iter_mut().filter(|ring| ring.first() != ring.last()) {
            ring.push(ring[0]);
        }
        let holes = outers.split_off(outers.len().min(1));
        // Some exports write a closed road or an island's coast as a polygon.
        match tags.is_coastline() {
            true => self.features.islands.extend(outers.iter().cloned()),
            false => outers.iter().for_each(|ring| self.features.add_line(tags, ring.clone())),
        }
        holes.iter().for_each(|ring| self.features.add_barrier(tags, ring));
        // Real data is full of areas that mean nothing here, but a game's own should have none.
        let is_known = tags.is_building()
            || tags.cover().is_some()
            || tags.is_barrier()
            || tags.is_coastline()
            || tags.road().is_some();
        if let Some(&corner) =
            outers.iter().flatten().next().filter(|_| self.level.is_some() && !is_known)
        {
            self.features.notes.remark(Remark::UnknownArea, corner);
        }
        self.features.add_area(tags, Outline { outers, holes });
        Ok(())
    }

    fn place(&mut self, position: &Position) -> Result<LonLat, String> {
        let [lon, lat, ..] = *position.as_slice() else {
            return Err("a position needs a longitude and a latitude".into());
        };
        if let Some(level) = self.level {
            if lon.abs().max(lat.abs()) > FURTHEST_M {
                return Err(format!("({lon}, {lat}) is not in metres from the map's centre"));
            }
            let at = Vec2::new(lon as f32, -lat as f32);
            self.reach = self.reach.max(at.abs());
            return Ok(level.to_lon_lat(at));
        }
        let given = degrees(lon, lat).map(|at| DVec2::new(at.lon, at.lat))?;
        let datum = match &mut self.datum {
            Some(datum) => datum,
            None => self.datum.insert(Datum::near(self.epsg, given)?),
        };
        datum.to_wgs_84(given).and_then(|at| degrees(at.x, at.y))
    }

    fn line(&mut self, positions: &[Position]) -> Result<Vec<LonLat>, String> {
        positions.iter().map(|position| self.place(position)).collect()
    }
}
