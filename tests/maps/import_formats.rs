//! One place in every format, and the limits of each reader.

use std::fs;
use std::io::Write;
use std::process::Command;

use dragnet_map::Map;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::support::Shell;

const BOX: &str = "--bbox 11.5,49.5,11.502,49.502";

/// With the fuzzer's seeds, which osmium and GDAL wrote from `hamlet.osm` and `hill.asc`.
fn shell() -> Shell {
    let shell = Shell::new();
    for entry in fs::read_dir("tests/fuzz/seeds").unwrap().map(Result::unwrap) {
        shell.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    shell
}

fn imported(shell: &Shell, flags: &str) -> Map {
    shell.passes(&format!("map import {flags} {BOX} --out out.map"));
    Map::read(&fs::read(shell.path("out.map")).unwrap()[..]).unwrap()
}

#[test]
fn every_format_gives_the_same_map() {
    let shell = shell();
    let facts = |files: &str| {
        let map = imported(&shell, &format!("--roads {files}"));
        let mut facts: Value =
            serde_json::from_str(&shell.passes("map info out.map --json")).unwrap();
        facts["credit"].take();
        let widths: Vec<_> = map.network().links().iter().map(|link| link.width).collect();
        (facts, widths, map.labels().iter().map(|it| it.name.clone()).collect::<Vec<_>>())
    };
    let xml = facts("hamlet.osm");
    assert_eq!([&xml.0["bridges"], &xml.0["junctions"], &xml.0["buildings"]], [1, 1, 5]);
    assert!(
        xml.0["water_fraction"].as_f64() > Some(0.06) && xml.0["closed_km"].as_f64() > Some(0.08)
    );
    assert!(xml.1.contains(&7.3152) && xml.2 == ["Mill & Ford"], "{xml:?}");
    let others = [
        "hamlet.osm.bz2",
        "hamlet-geom.osm",
        "hamlet.json",
        "hamlet-geom.json",
        "hamlet-locations.pbf",
        "hamlet-osmium.geojson",
        "hamlet-lines.geojson hamlet-multipolygons.geojson hamlet-points.geojson",
    ];
    others.into_iter().for_each(|files| assert_eq!(facts(files), xml, "{files}"));
}

#[test]
fn a_geotiff_gives_the_heights_of_the_same_grid_as_text() {
    let shell = shell();
    let heights = |file: &str| {
        let map = imported(&shell, &format!("--roads hamlet.osm --elevation {file}"));
        [(-60.0, -100.0), (60.0, 100.0), (-65.0, 60.0)].map(|at| map.terrain().height(at.into()))
    };
    let (text, whole_metres) = (heights("hill.asc"), heights("hill-short.tif"));
    assert_eq!(heights("hill-float.tif"), text);
    assert!(text.iter().zip(whole_metres).all(|(a, b)| (a - b).abs() < 0.5), "{whole_metres:?}");
    shell.refuses(
        "map import --roads hamlet.osm --elevation utm.tif --out no.map",
        &["utm.tif", "projected"],
    );
}

#[test]
fn a_failed_answer_and_data_that_fits_no_map_are_refused_by_their_causes() {
    let shell = shell();
    let refuses = |text: String, words: &[&str]| {
        shell.write("t", text).refuses("map import --roads t --out no.map", words)
    };
    let (xml, json, remark) =
        (shell.read("hamlet.osm"), shell.read("hamlet.json"), "runtime error: Query timed out");
    refuses(
        xml.replace("</osm>", &format!("<remark>{remark}</remark></osm>")),
        &["Overpass", remark],
    );
    refuses(json.replace("\n]}", &format!("], \"remark\": {remark:?}}}")), &["Overpass", remark]);
    refuses(
        xml.lines().filter(|line| !line.starts_with("<node")).collect(),
        &["nodes that it lacks"],
    );
    let lines = r#"{"type": "MultiLineString", "coordinates": [[[179.99, 1], [180, 1]], [[-180, 1], [-179.99, 1]]]}"#;
    refuses(lines.into(), &["antimeridian", "--bbox"]);

    let far = xml.replace(r#"lon="11.50400""#, r#"lon="12.5""#);
    refuses(far.clone(), &["16 km", "such as --bbox 11.4"]);
    let bounds = r#"<bounds minlon="11.5" minlat="49.5" maxlon="11.502" maxlat="49.502"/></osm>"#;
    let said = shell
        .write("t", far.replace("</osm>", bounds))
        .passes("map import --roads t --out out.map");
    assert!(said.contains("148 × 224 m") && said.contains("the file's bounds"), "{said}");
}

#[test]
fn any_system_in_degrees_is_read() {
    let shell = shell();
    let named = |code| shell.read("hamlet-lines.geojson").replace("OGC:1.3:CRS84", code);
    let said = shell.write("t", named("EPSG::7844")).passes("map import --roads t --out out.map");
    assert!(said.contains("EPSG:7844"), "{said}");
    shell
        .write("t", named("EPSG::3857"))
        .refuses("map import --roads t --out no.map", &["projected"]);
}

#[test]
#[cfg(target_os = "linux")]
fn files_that_would_fill_the_memory_are_refused_under_a_cap_of_1_gib() {
    let shell = shell();
    let gzip = |text: &str| {
        let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    // Packed files may follow one another, which makes a bomb of a small one.
    let bomb = |head: &str, item: &str| {
        [gzip(head), gzip(&item.repeat((1 << 20) / item.len())).repeat(600)].concat()
    };
    let way = r#"{"elements": [{"type": "way", "id": 1, "#;
    let mut tiff = fs::read(shell.path("hill-float.tif")).unwrap();
    for tag in [0, 1] {
        let entry = tiff.windows(10).position(|it| it == [tag, 1, 3, 0, 1, 0, 0, 0, 4, 0]).unwrap();
        tiff[entry + 9] = 0xff;
    }
    let bzip2 = ["hamlet.osm.bz2", "comments.bz2"].map(|it| fs::read(shell.path(it)).unwrap());
    let cases = [
        ("--roads", bomb(&format!(r#"{way}"nodes": ["#), "1,"), "limit of 100000"),
        ("--roads", bomb(r#"<osm><way id="1">"#, "<nd/>"), "limit of 100000"),
        ("--roads", bomb(r#"{"elements": ["#, " "), "limit of 128 MiB"),
        ("--roads", [bzip2[0].clone(), bzip2[1].repeat(40)].concat(), "limit of 512 MiB"),
        ("--roads hamlet.osm --elevation", bomb("II*\0", " "), "limit of 256 MiB"),
        ("--roads hamlet.osm --elevation", tiff, "t: "),
    ];
    for (flag, bytes, words) in cases {
        let command =
            format!("ulimit -v 1048576; exec \"$0\" map import {flag} t {BOX} --out no.map");
        let output = Command::new("sh")
            .args(["-c", &command, env!("CARGO_BIN_EXE_dragnet")])
            .current_dir(shell.write("t", bytes).folder())
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(words), "{words}: {said}");
    }
}
