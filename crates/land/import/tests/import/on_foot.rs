//! Barriers, gates and paths.

use dragnet_map::{BarrierKind, FootwayKind, GateState, Map};
use serde_json::json;

use crate::support::{Job, Osm, Point, assert_near, lon_lat, square};

const LINE: &[Point] = &[(-50, 100), (0, 100), (50, 100)];
const ACROSS: &[Point] = &[(0, 50), (0, 100), (0, 150)];

fn with_line(tags: &str) -> Map {
    Job::of(&Osm::with_road().way(LINE, tags)).map()
}

#[test]
fn tags_give_a_barrier_its_kind_and_height() {
    use BarrierKind::{Cliff, Fence, Hedge, LowWall, Wall};
    let cases = [
        ("barrier=wall", Wall, 3.0),
        ("barrier=wall height=1,2m", LowWall, 1.2),
        ("barrier=wall height=~2", Wall, 2.0),
        ("barrier=wall height=high", Wall, 3.0),
        ("barrier=wall wall=dry_stone", LowWall, 1.1),
        ("barrier=city_wall", Wall, 6.0),
        ("barrier=retaining_wall", LowWall, 1.1),
        ("barrier=retaining_wall height=4", Cliff, 2.0),
        ("barrier=fence height=1800mm", Fence, 1.8),
        ("barrier=fence height=10ft", Fence, 3.048),
        ("barrier=hedge height=1.5-2", Hedge, 1.5),
        ("natural=cliff height=80", Cliff, 2.0),
    ];
    for (tags, kind, height) in cases {
        let map = with_line(tags);
        assert_eq!(map.scenery().barriers[0].kind, kind, "{tags}");
        assert_near(map.scenery().barriers[0].height, height, 0.001);
    }
}

#[test]
fn what_is_left_out_has_its_note() {
    let cases = [
        ("barrier=kerb", "other barriers left out"),
        ("barrier=wall height=0.3", "other barriers left out"),
        ("barrier=fence location=roof", "other barriers left out"),
        ("highway=corridor", "other ways left out"),
        ("waterway=ditch", "ditches left out"),
    ];
    for (tags, words) in cases {
        let notes = Job::of(&Osm::with_road().way(LINE, tags)).notes();
        assert!(notes.contains(words), "{tags}: {notes}");
    }
}

#[test]
fn a_node_in_a_fence_is_a_gate_or_a_gap() {
    let cases = [
        ("barrier=gate", Some(GateState::Shut)),
        ("barrier=gate access=private", Some(GateState::Shut)),
        ("barrier=gate locked=yes", Some(GateState::Locked)),
        ("barrier=stile", None),
        ("barrier=kissing_gate", None),
        ("entrance=yes", None),
    ];
    for (tags, state) in cases {
        let fence = Osm::with_road().way(LINE, "barrier=fence").node((0, 100), tags);
        for osm in [fence.clone(), fence.way(ACROSS, "highway=path")] {
            let map = Job::of(&osm).map();
            assert_eq!(map.scenery().gates.first().map(|gate| gate.state), state, "{tags}");
            assert_eq!(map.scenery().barriers.len(), if state.is_some() { 1 } else { 2 }, "{tags}");
        }
    }
}

#[test]
fn a_gate_stands_alone_on_a_path_and_on_a_road_only_if_that_closes_it() {
    let path = Osm::with_road().way(ACROSS, "highway=path").node((0, 100), "barrier=gate");
    assert!(Job::of(&path).map().panels().iter().any(|panel| panel.gate == Some(0)));
    let yard = Osm::with_road().way(ACROSS, "highway=service").way(LINE, "barrier=fence");
    for (tags, names) in [("barrier=gate", &[][..]), ("barrier=gate locked=yes", &["gate-1"])] {
        let map = Job::of(&yard.clone().node((0, 100), tags)).map();
        assert_eq!(Vec::from_iter(map.scenery().gates.iter().map(|gate| &gate.name)), names);
    }
}

#[test]
fn tags_give_a_path_its_kind() {
    let cases = [
        ("highway=steps", FootwayKind::Path),
        ("highway=pedestrian", FootwayKind::Path),
        ("highway=footway tunnel=building_passage", FootwayKind::Path),
        ("highway=cycleway bridge=yes", FootwayKind::Bridge),
        ("highway=footway tunnel=yes", FootwayKind::Tunnel),
        ("highway=bridleway ford=yes", FootwayKind::Ford),
    ];
    for (tags, kind) in cases {
        assert_eq!(with_line(tags).scenery().footways[0].kind, kind, "{tags}");
    }
    let ford = Osm::with_road().way(LINE, "highway=path").node((0, 100), "ford=yes");
    assert_eq!(Job::of(&ford).map().scenery().footways[0].kind, FootwayKind::Ford);
}

#[test]
fn a_passage_opens_a_building_and_a_driveway_a_wall() {
    let osm = Osm::with_road()
        .way(&square((0, 100), 20), "building=yes")
        .way(ACROSS, "highway=footway tunnel=building_passage")
        .way(&[(100, 100), (200, 100)], "barrier=wall")
        .way(&[(150, 50), (150, 150)], "highway=service service=driveway");
    let map = Job::of(&osm).map();
    assert_eq!([map.scenery().buildings.len(), map.scenery().barriers.len()], [2, 2]);
}

#[test]
fn a_ring_counts_once_as_a_way_a_line_and_a_polygon() {
    let ring = square((0, 100), 50);
    let points: Vec<_> = ring.iter().map(|&at| [lon_lat(at).lon, lon_lat(at).lat]).collect();
    let feature = |kind: &str, coordinates| {
        let geometry = json!({ "type": kind, "coordinates": coordinates });
        json!({ "type": "Feature", "properties": { "barrier": "hedge" }, "geometry": geometry })
    };
    let shapes = [feature("LineString", json!(points)), feature("Polygon", json!([points]))];
    let osm = Osm::with_road().way(&ring, "barrier=hedge landuse=farmland");
    let jobs = shapes.iter().map(|it| Job::with_road().roads(it.to_string()));
    let all = shapes.iter().fold(Job::of(&osm), |job, it| job.roads(it.to_string()));
    for job in jobs.chain([Job::of(&osm), all]) {
        assert_near(job.map().scenery().barrier_km(), 0.4, 0.001);
    }
}

#[test]
fn more_fence_than_a_map_holds_is_refused() {
    let zigzag: Vec<_> = (0..5100).map(|it| (it % 2 * 1000 - 500, it % 300)).collect();
    Job::of(&Osm::with_road().way(&zigzag, "barrier=fence")).assert_refused("the limit is 5000");
}
