//! Reads OSM's tags, and what kind of element they were on, from a GeoJSON feature's properties.

use geojson::feature::Id;
use geojson::{Feature, GeometryValue, JsonObject};
use serde_json::Value;

use crate::tags::Tags;

/// Properties that only OpenStreetMap's data has, as GDAL, osmium and overpass-turbo name them.
const OSM_IDS: [&str; 3] = ["osm_id", "osm_way_id", "@id"];
/// Properties that show that a feature has all its tags, so that a road would have `highway`.
const FULLY_TAGGED: [&str; 5] = ["@id", "all_tags", "osm_way_id", "other_tags", "z_order"];
/// GDAL gives these to ways, and to no relation.
const WAYS_ONLY: [&str; 2] = ["osm_way_id", "z_order"];
/// The types of relation that gather lines, and often repeat their `highway` or `waterway`.
const GATHERINGS: [&str; 13] = [
    "associatedstreet",
    "circuit",
    "collection",
    "enforcement",
    "multilinestring",
    "network",
    "restriction",
    "route",
    "route_master",
    "site",
    "street",
    "superroute",
    "waterway",
];

pub(super) fn tags(feature: &Feature) -> Tags {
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
            _ => insert(&mut tags, key, value),
        }
    }
    tags
}

pub(super) fn is_from_osm(feature: &Feature) -> bool {
    OSM_IDS.iter().any(|key| feature.contains_property(key))
}

pub(super) fn is_fully_tagged(feature: &Feature) -> bool {
    FULLY_TAGGED.iter().any(|key| feature.contains_property(key))
}

/// Whether it is an OSM relation. Its members are in the data too, each with its own tags.
pub(super) fn is_relation(feature: &Feature, tags: &Tags) -> bool {
    let text = |key| feature.property(key).and_then(Value::as_str);
    let id =
        feature.id.iter().find_map(|id| if let Id::String(id) = id { Some(&**id) } else { None });
    let names = [id, text("@id"), text("id"), text("@type"), text("osm_type"), text("element")];
    let kind = names.into_iter().flatten().filter_map(|name| name.split('/').next());
    if let Some(kind) = kind.into_iter().find(|it| ["node", "way", "relation"].contains(it)) {
        return kind == "relation";
    }
    if WAYS_ONLY.iter().any(|key| has(feature, key)) {
        return false;
    }
    let (is_osm, is_route) = (is_from_osm(feature), tags.get("route").is_some());
    match (tags.get("type"), feature.geometry.as_ref().map(|it| &it.value)) {
        (Some("multipolygon" | "relation"), _) => true,
        (Some("route"), _) if is_route => true,
        (Some(kind), _) if is_osm && GATHERINGS.contains(&kind) => true,
        // Merging layers into the first one's columns loses `type`.
        (_, Some(GeometryValue::GeometryCollection { .. })) => is_osm,
        (_, Some(GeometryValue::MultiLineString { .. })) => is_osm && is_route,
        _ => false,
    }
}

/// Whether GDAL took a closed way for an area. It drops the `area=yes` that made it one.
pub(super) fn is_gdal_area(feature: &Feature) -> bool {
    has(feature, "osm_way_id")
}

/// Merged layers give each feature every column, with null in most.
fn has(feature: &Feature, key: &str) -> bool {
    feature.property(key).is_some_and(|value| !value.is_null() && value != "")
}

fn insert(tags: &mut Tags, key: &str, value: &Value) {
    match value {
        Value::String(text) => tags.insert(key, text),
        Value::Number(_) | Value::Bool(_) => tags.insert(key, &value.to_string()),
        _ => {}
    }
}

fn insert_all(tags: &mut Tags, object: &JsonObject) {
    object.iter().for_each(|(key, value)| insert(tags, key, value));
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
