//! Real data formats, in small files that the tests write.

use std::fs::File;
use std::io::Write;

use dragnet_map::{Cover, LonLat, Map};
use glam::{Vec2, Vec3};

use crate::support::Shell;

const BOX: &str = "--bbox 10.99,49.995,11.01,50.005";

/// A road in three ways with a bridge in the middle, a road under that, a footpath, a
/// house that overlaps the road, and a wood.
fn osm() -> String {
    let nodes = [
        (10.992, 50.0),
        (10.9997, 50.0),
        (11.0003, 50.0),
        (11.008, 50.0),
        (11.0, 49.997),
        (11.0, 50.003),
        (10.995, 50.00001),
        (10.9953, 50.00001),
        (10.9953, 50.0002),
        (10.995, 50.0002),
        (11.004, 50.002),
        (11.007, 50.002),
        (11.007, 50.004),
        (11.004, 50.004),
    ];
    let nodes: String = (1..)
        .zip(nodes)
        .map(|(id, (lon, lat))| format!("<node id=\"{id}\" lon=\"{lon}\" lat=\"{lat}\"/>\n"))
        .collect();
    let ways: [(&[u8], &str); 7] = [
        (&[1, 2], "highway=secondary"),
        (&[2, 3], "highway=secondary bridge=yes layer=1"),
        (&[4, 3], "highway=secondary"),
        (&[5, 6], "highway=residential oneway=yes"),
        (&[4, 6], "highway=footway"),
        (&[7, 8, 9, 10, 7], "building=house"),
        (&[11, 12, 13, 14, 11], "natural=wood"),
    ];
    let way = |(id, (nodes, tags)): (u8, (&[u8], &str))| {
        let nodes: String = nodes.iter().map(|node| format!("<nd ref=\"{node}\"/>")).collect();
        let tags: String = tags
            .split(' ')
            .map(|tag| format!("<tag k=\"{}\"/>", tag.replace('=', "\" v=\"")))
            .collect();
        format!("<way id=\"{id}\">{nodes}{tags}</way>\n")
    };
    format!(
        "<?xml version=\"1.0\"?>\n<osm version=\"0.6\">\n{nodes}{}</osm>\n",
        (1..).zip(ways).map(way).collect::<String>()
    )
}

fn geojson(line: &str) -> String {
    let geometry = format!(r#"{{"type": "LineString", "coordinates": {line}}}"#);
    format!(
        r#"{{"type": "FeatureCollection", "features": [{{"type": "Feature", "properties": {{"highway": "primary"}}, "geometry": {geometry}}}]}}"#
    )
}

/// A level SRTM tile with a void near each corner.
fn tile(height: i16) -> Vec<u8> {
    let is_void = |step: usize| step == 2 || step == 1198;
    (0..1201 * 1201)
        .flat_map(|i| {
            if is_void(i % 1201) && is_void(i / 1201) { i16::MIN } else { height }.to_be_bytes()
        })
        .collect()
}

fn imported(shell: &Shell, arguments: &str) -> (Map, String) {
    let said = shell.passes(&format!("map import {arguments} --out out.map"));
    (Map::read(File::open(shell.path("out.map")).unwrap()).unwrap(), said)
}

fn at(map: &Map, lon: f64, lat: f64) -> Vec2 {
    map.georef().unwrap().to_xz(LonLat { lon, lat })
}

#[test]
fn osm_ways_become_long_roads_bridges_trimmed_buildings_and_woods() {
    let shell = Shell::new();
    let (map, said) = imported(shell.write("t.osm", osm()), &format!("--roads t.osm {BOX}"));
    assert!(!said.contains("roads for trucks") && said.contains("OpenStreetMap"), "{said}");
    assert_eq!(map.scenery().footways.len(), 1);
    let facts: serde_json::Value =
        serde_json::from_str(&shell.passes("map info out.map --json")).unwrap();
    assert!(facts["path_km"].as_f64() > Some(0.0) && facts["barrier_km"] == 0.0, "{facts}");
    let mut lengths: Vec<_> =
        map.network().roads().iter().map(|road| (road.line.length() / 10.0).round()).collect();
    lengths.sort_by(f32::total_cmp);
    assert_eq!(
        (lengths, map.network().bridges(), map.network().junctions()),
        (vec![67.0, 115.0], 1, 0)
    );

    let deck = map.on_top(at(&map, 11.0, 50.0));
    let under = map.surface_below(deck - Vec3::Y * 2.0);
    assert!(under.paved && deck.y - under.height > 4.0, "{deck} over {under:?}");
    let house = &map.scenery().buildings[0];
    assert!((3.25..8.0).contains(&house.distance(at(&map, 10.99515, 50.0))));
    assert_eq!(map.terrain().cover(at(&map, 11.005, 50.003)), Cover::Wood);
}

#[test]
fn gzip_a_byte_order_mark_and_upper_case_change_nothing() {
    let shell = Shell::new();
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(format!("\u{feff}{}", osm().replace('\n', "\r\n")).as_bytes()).unwrap();
    shell.write("t.osm", osm()).write("T.OSM.GZ", packed.finish().unwrap());
    let [plain, dressed] = ["t.osm", "T.OSM.GZ"].map(|name| {
        shell.passes(&format!("map import --roads {name} --out out.map"));
        std::fs::read(shell.path("out.map")).unwrap()
    });
    assert!(plain == dressed);
}

#[test]
fn several_tiles_are_joined_their_voids_filled_and_a_missing_one_is_named() {
    let shell = Shell::new();
    shell.write("t.osm", osm());
    let tiles = ["N49E010.hgt", "N49E011.hgt", "n50e010.HGT", "N50E011.hgt"];
    tiles.iter().for_each(|name| _ = shell.write(name, tile(300)));
    let flags = |count: usize| {
        format!("--roads t.osm {BOX} --elevation {}", tiles[..count].join(" --elevation "))
    };
    let (map, said) = imported(&shell, &flags(4));
    let (lowest, highest) = map.terrain().height_range();
    assert!(lowest > 292.0 && highest < 308.0 && said.contains("voids filled: 4"), "{said}");
    shell.refuses(&format!("map import {} --out no.map", flags(3)), &["N50E011"]);
    shell
        .write(tiles[3], &tile(300)[..100_000])
        .refuses(&format!("map import {} --out no.map", flags(4)), &["N50E011.hgt", "bytes"]);
}

#[test]
fn a_convoy_drives_by_longitude_and_latitude_over_geojson_and_an_ascii_grid() {
    let shell = Shell::new();
    let rows = "100 110 120 130 140\n".repeat(5);
    shell.write(
        "e.asc",
        format!("ncols 5\nnrows 5\nxllcenter 10.98\nyllcenter 49.98\ncellsize 0.01\n{rows}")
            .replace('\n', "\r"),
    );
    shell.write("r.geojson", geojson("[[10.992, 50], [11.008, 50]]"));
    let (map, _) = imported(&shell, "--roads r.geojson --elevation e.asc");
    assert!((map.on_top(at(&map, 11.005, 50.0)).y - 125.0).abs() < 0.5);
    let scenario = r#"Scenario(version: 1, name: "t", map: "out.map", time_limit: 300, until: After(event: "convoy.ended"),
        script: [(when: At(0), then: Dispatch(source: "c", from: LonLat(10.994, 50), to: LonLat(11.006, 50)))],
        expect: [Count(event: "vehicle.arrived", is: 6)])"#;
    shell.write("s.ron", scenario).passes("run s.ron --trace t.csv");
    assert!(shell.read("t.csv").lines().last().unwrap().contains(",11.005"));
    shell.refuses("run s.ron --set script.0.then.to=LonLat(50,11.006)", &["longitude comes first"]);
}

#[test]
fn wrong_data_is_refused_by_its_cause() {
    let shell = Shell::new();
    shell
        .write("t.osm", osm())
        .write("cut.osm", &osm()[..700])
        .write("utm.geojson", geojson("[[650000, 5540000], [651000, 5540000]]"));
    let refuses = |flags: &str, words: &[&str]| {
        shell.refuses(&format!("map import {flags} --out no.map"), words)
    };
    refuses("--roads cut.osm", &["cut.osm", "line"]);
    refuses("--roads utm.geojson", &["utm.geojson", "projected"]);
    refuses("--roads t.osm --bbox 12,50,12.01,50.01", &["no road lies in the box"]);
    refuses("--roads t.osm --bbox 10.8,49.9,11.2,50.1", &["16 km"]);
    refuses("--roads t.osm --bbox 11,NaN,11.01,50", &["--bbox"]);
    refuses("--roads none.osm", &["none.osm"]);
}

#[test]
fn pbf_gives_the_map_that_the_same_data_gives_as_xml() {
    let shell = Shell::new();
    shell.write("town.osm", include_bytes!("../fixtures/town.osm"));
    shell.write("town.osm.pbf", include_bytes!("../fixtures/town.osm.pbf"));
    let [xml, pbf] = ["town.osm", "town.osm.pbf"].map(|name| {
        shell.passes(&format!("map import --roads {name} {BOX} --out {name}.map"));
        std::fs::read(shell.path(&format!("{name}.map"))).unwrap()
    });
    assert!(xml == pbf);
    let map = Map::read(&pbf[..]).unwrap();
    let in_wood = map.georef().unwrap().to_xz(LonLat { lon: 11.0065, lat: 50.0025 });
    assert_eq!((map.network().junctions(), map.terrain().cover(in_wood)), (1, Cover::Wood));
}
