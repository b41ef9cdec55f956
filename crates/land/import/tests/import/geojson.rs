//! GeoJSON, as GDAL, osmium and overpass-turbo make it from OSM.

use dragnet_map::Map;

use crate::support::{Job, Point, ROAD, assert_near, assert_road_length, is_wet, lon_lat, square};

const SPUR: &[Point] = &[(300, -300), (300, 100)];

pub fn feature(kind: &str, points: &[Point], properties: &str) -> String {
    let positions: Vec<_> = points.iter().map(|&at| [lon_lat(at).lon, lon_lat(at).lat]).collect();
    let geometry = match kind {
        "GeometryCollection" => {
            format!(r#""geometries": [{{"type": "LineString", "coordinates": {positions:?}}}]"#)
        }
        "MultiLineString" | "Polygon" => format!(r#""coordinates": [{positions:?}]"#),
        "MultiPolygon" => format!(r#""coordinates": [[{positions:?}]]"#),
        _ => format!(r#""coordinates": {positions:?}"#),
    };
    format!(
        r#"{{"type": "Feature", "properties": {{{properties}}}, "geometry": {{"type": "{kind}", {geometry}}}}}"#
    )
}

pub fn collection(features: &[String]) -> String {
    format!(r#"{{"type": "FeatureCollection", "features": [{}]}}"#, features.join(","))
}

fn road() -> String {
    feature("LineString", ROAD, r#""osm_id": "7", "highway": "tertiary", "z_order": 4"#)
}

/// With 600 m of road besides.
fn map(features: &[String]) -> Map {
    Job::new().roads(collection(&[features, &[road()]].concat())).map()
}

#[test]
fn a_relation_is_no_road() {
    let relations = [
        ("MultiLineString", r#""osm_id": "1", "type": "route", "z_order": null"#),
        ("LineString", r#""osm_id": "1", "type": "multilinestring""#),
        ("MultiLineString", r#""osm_id": "1", "other_tags": "\"route\"=>\"road\"""#),
        ("GeometryCollection", r#""osm_id": "1", "type": "anything""#),
        ("LineString", r#""@id": "relation/1""#),
    ];
    for (kind, properties) in relations {
        let properties = format!(r#"{properties}, "highway": "primary""#);
        assert_road_length(&map(&[feature(kind, SPUR, &properties)]), 600.0);
    }
}

#[test]
fn a_way_is_a_road_though_it_has_several_parts_or_a_routes_tags() {
    for properties in [
        r#""osm_id": "1""#,
        r#""osm_id": "1", "z_order": 7, "route": "ski""#,
        r#""type": "street""#,
    ] {
        let properties = format!(r#"{properties}, "highway": "tertiary""#);
        assert_near(
            map(&[feature("MultiLineString", SPUR, &properties)]).network().length(),
            1000.0,
            15.0,
        );
    }
}

#[test]
fn a_route_does_not_reopen_a_closed_road() {
    let closed =
        feature("LineString", SPUR, r#""osm_id": "1", "highway": "tertiary", "access": "no""#);
    let route =
        feature("MultiLineString", SPUR, r#""osm_id": "1", "type": "route", "highway": "primary""#);
    let bytes = |features: &[String]| map(features).to_bytes().unwrap().to_vec();
    assert!(bytes(&[route, closed.clone()]) == bytes(&[closed]));
}

#[test]
fn a_rivers_relation_does_not_open_its_culvert() {
    let culvert =
        feature("LineString", SPUR, r#""osm_id": "1", "waterway": "river", "tunnel": "culvert""#);
    let river = feature(
        "GeometryCollection",
        SPUR,
        r#""osm_id": "1", "type": "waterway", "waterway": "river""#,
    );
    assert!(!is_wet(&map(&[culvert, river]), (300, 0)));
}

#[test]
fn a_layer_of_its_own_that_names_no_roads_has_none() {
    let layer = [
        feature("MultiLineString", SPUR, r#""osm_id": "1", "type": "multilinestring""#),
        feature("LineString", SPUR, r#""osm_id": "2", "other_tags": "\"aeroway\"=>\"runway\"""#),
    ];
    assert_road_length(
        &Job::new().roads(collection(&[road()])).roads(collection(&layer)).map(),
        600.0,
    );
}

#[test]
fn a_yard_is_no_ring_road_and_a_roundabout_is() {
    let length = |kind, properties: &str| {
        let ring =
            feature(kind, &square((0, 100), 60), &format!(r#"{properties}, "highway": "service""#));
        map(&[ring]).network().length() - 600.0
    };
    assert_near(length("MultiPolygon", r#""osm_way_id": "1""#), 0.0, 5.0);
    assert_near(length("Polygon", r#""osm_way_id": "1", "amenity": "parking""#), 0.0, 5.0);
    assert_near(length("Polygon", r#""osm_id": "1", "type": "multipolygon""#), 0.0, 5.0);
    assert_near(length("MultiPolygon", r#""name": "osmium's area""#), 0.0, 5.0);
    assert_near(
        length("MultiPolygon", r#""osm_way_id": "1", "junction": "roundabout""#),
        480.0,
        40.0,
    );
    assert_near(length("Polygon", r#""name": "a closed way""#), 480.0, 40.0);
}

#[test]
fn points_in_a_multipoint_and_numbers_in_nested_tags_are_read() {
    let village = feature("MultiPoint", &[(0, 0)], r#""place": "village", "name": "Elm""#);
    let wide = feature("LineString", SPUR, r#""tags": {"highway": "primary", "width": 17}"#);
    let map = map(&[village, wide]);
    assert!(map.labels().len() == 1 && map.network().links().iter().any(|link| link.width == 17.0));
}

#[test]
fn degrees_on_an_older_datum_are_shifted() {
    let crs = r#"{"crs": {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::4230"}}, "#;
    let village = feature("MultiPoint", &[(0, 0)], r#""place": "village", "name": "Elm""#);
    let map = Job::new().roads(collection(&[road(), village]).replacen('{', crs, 1)).map();
    assert_near(map.labels()[0].at.x, -82.0, 8.0);
    assert_near(map.labels()[0].at.y, 85.0, 8.0);
}
