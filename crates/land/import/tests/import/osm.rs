//! OSM's versions, bounds and encodings, in one file and in several.

use crate::support::{
    Job, Osm, Point, ROAD, assert_near, assert_road_length, is_wet, lon_lat, node_id,
};

const SPUR: &[Point] = &[(0, -100), (0, 300)];

#[test]
fn a_history_gives_only_the_last_version_of_each_element() {
    let files: [&[u8]; 3] = [
        include_bytes!("data/history.osh"),
        include_bytes!("data/history.osh.pbf"),
        include_bytes!("data/history-bare.osh.pbf"),
    ];
    for file in files {
        let map = Job::new().roads(file).map();
        assert_road_length(&map, 687.0);
        assert_eq!(Vec::from_iter(map.labels().iter().map(|it| &it.name)), ["New"]);
        assert_eq!(map.terrain().water_fraction(), 0.0);
    }
}

#[test]
fn a_history_in_json_or_newest_first_does_too() {
    let json = r#"{"elements": [
        {"type": "node", "id": 1, "lon": 8, "lat": 52}, {"type": "node", "id": 2, "lon": 8, "lat": 52.001},
        {"type": "way", "id": 9, "version": 1, "nodes": [1, 2], "tags": {"highway": "tertiary"}},
        {"type": "way", "id": 9, "version": 2, "visible": false}]}"#;
    assert_road_length(&Job::with_road().roads(json).map(), 600.0);
    let deleted = Osm::with_road().raw("<way id='2' version='10' visible='false'/>");
    assert_road_length(&Job::of(&deleted.way(SPUR, "highway=tertiary")).map(), 600.0);
}

#[test]
fn an_edit_or_a_newer_export_overrules_another_file_in_either_order() {
    let older = Osm::with_road().way(SPUR, "highway=tertiary");
    let changes = [
        ("id='2' version='1' action='delete'", "highway=tertiary"),
        ("id='2' version='1' action='modify'", "highway=footway"),
        ("id='2' version='2'", "highway=footway"),
    ];
    for (attributes, tags) in changes {
        let newer = Osm::default().nodes(SPUR).bare_way(attributes, SPUR, tags);
        assert_road_length(&Job::of(&older).roads(newer.text()).map(), 600.0);
        assert_road_length(&Job::of(&newer).roads(older.text()).map(), 600.0);
    }
}

#[test]
fn files_that_use_one_id_for_different_things_keep_them_all() {
    let other = Osm::default().way(SPUR, "highway=tertiary");
    assert_road_length(&Job::with_road().roads(other.text()).map(), 1000.0);
    let moved = other.text().replace(&node_id(SPUR[0]).to_string(), &node_id(ROAD[0]).to_string());
    assert_road_length(
        &Job::with_road().roads(moved.replace("way id='1'", "way id='2'")).map(),
        1000.0,
    );
}

#[test]
fn exports_side_by_side_complete_each_others_roads_and_lakes() {
    let half = |x: i32, bank: &str| {
        let shore = [(0, 0), (x, 0), (x, 200), (0, 200)];
        let osm = Osm::default().nodes(&[(x, -300)]).bare_way("id='1'", ROAD, "highway=tertiary");
        let osm = osm.nodes(&shore).bare_way(bank, &shore, "");
        osm.multipolygon(&[(2, "outer"), (3, "outer")], "natural=water")
    };
    let map = Job::of(&half(-300, "id='2'")).roads(half(300, "id='3'").text()).map();
    assert_road_length(&map, 600.0);
    assert!(is_wet(&map, (-200, 100)) && is_wet(&map, (200, 100)) && !is_wet(&map, (0, 300)));
}

/// An export whose road runs 20 km beyond it.
fn far_reaching() -> Osm {
    Osm::default().way(&[(-20_000, 0), (0, 0)], "highway=primary")
}

#[test]
fn a_map_of_several_exports_covers_all_their_bounds() {
    let west = far_reaching().bounds((-500, -200), (0, 200));
    let size = Job::of(&west)
        .roads(Osm::default().bounds((0, -200), (300, 400)).text())
        .without_box()
        .map()
        .size();
    assert_near(size.x, 800.0, 5.0);
    assert_near(size.y, 600.0, 5.0);
}

#[test]
fn a_map_of_one_files_bounds_covers_the_roads_of_a_file_that_has_none() {
    let job =
        Job::of(&far_reaching().bounds((-500, -400), (0, 200))).roads(Osm::with_road().text());
    assert_near(job.without_box().map().size().x, 800.0, 5.0);
}

#[test]
fn bounds_are_read_as_osmosis_writes_them() {
    let (low, high) = (lon_lat((-500, 200)), lon_lat((0, -200)));
    let bound = format!("<bound box='{},{},{},{}'/>", low.lat, low.lon, high.lat, high.lon);
    assert_near(Job::of(&far_reaching().raw(&bound)).without_box().map().size().x, 500.0, 5.0);
}

#[test]
fn xml_that_is_not_utf_8_is_refused_for_that() {
    let text = Osm::with_road().way(SPUR, "highway=track name=Mühlweg").text();
    let latin_1: Vec<u8> = text.chars().map(|letter| letter as u8).collect();
    let wide = |encode: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(encode).collect();
    for bytes in [latin_1, wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
        Job::new().roads(bytes).assert_refused("line 1: the text is not UTF-8");
    }
}

#[test]
fn an_answer_that_the_server_broke_off_is_refused() {
    Job::of(&Osm::with_road().raw("<error>Lost the database</error>")).assert_refused("broke off");
}
