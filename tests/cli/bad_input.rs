//! Wrong scenarios, catalogs, maps and flags: status 2, and a message that names the cause.

use std::fs;

use dragnet::Overrides;

use crate::support::{Shell, scenario, straight_road};

#[test]
fn a_wrong_scenario_is_reported_by_file_line_field_and_what_is_allowed() {
    let edit = |from: &str, to: &str| scenario("").replace(from, to);
    let cases: [(String, &[&str]); 18] = [
        (scenario("colour: 3"), &["s.ron:9:", "colour", "`time_limit`"]),
        (edit("version: 1", "version: 3, novelty: 1"), &["s.ron:2: version", "up to version 2"]),
        (edit("time_limit: 12", "time_limit: NaN"), &["s.ron:5: time_limit", "allowed: 0 to"]),
        (edit("Dispatch", "Despatch"), &["s.ron:7:", "script.0.then", "`Dispatch`"]),
        (
            edit("Xz(200, 0)", r#"Place("port")"#),
            &["s.ron:7: script.0.then.to", "unknown place \"port\""],
        ),
        (
            edit("Xz(200, 0)", "Xz(9000, 0)"),
            &["script.0.then.to", "off the map", "x from -1500 to 1500"],
        ),
        (edit("Xz(200, 0)", "Xz(NaN, 0)"), &["script.0.then.to", "NaN"]),
        (edit("Xz(200, 0)", "LonLat(11, 50)"), &["no place on Earth"]),
        (edit("road.map", "none.map"), &["s.ron:4: map", "none.map"]),
        (
            scenario(r#"until: Travelled(who: "c/6", metres: 1)"#),
            &["s.ron:9: until.who", "\"c/5\""],
        ),
        (
            scenario(r#"expect: [Count(event: "arrived", is: 1)]"#),
            &["expect.0.event", "\"vehicle.arrived\""],
        ),
        (
            scenario(r#"expect: [Count(event: "vehicle.arrived", with: {"whom": 1}, is: 1)]"#),
            &["with.whom", "\"who\""],
        ),
        (scenario(r#"expect: [Count(event: "vehicle.arrived")]"#), &["expect.0.is", "at_least"]),
        (scenario("rules: (convoy: (limt: 1))"), &["s.ron:9: rules.convoy.limt", "\"limit\""]),
        (
            scenario("rules: (driving: (headway: 0))"),
            &["rules.driving.headway", "allowed: 0.8 to 5"],
        ),
        (scenario("")[..110].to_owned(), &["s.ron:7:", "cut short"]),
        (
            scenario(r#"until: After(event: "hq.order", with: {"order": "serch"})"#),
            &["until.with.order", "\"search\""],
        ),
        (String::new(), &["s.ron", "empty"]),
    ];
    let shell = Shell::new();
    for (text, words) in cases {
        shell.write("s.ron", text).refuses("run s.ron --journal j.jsonl --junit j.xml", words);
        shell.refuses("check s.ron", words);
    }
}

#[test]
fn no_cut_or_deep_scenario_panics() {
    let (text, overrides) = (
        scenario(r#"rules: (convoy: (limit: 2)), places: {"é": Xz(1, 2)}"#),
        Overrides::default().built_map(straight_road()),
    );
    for (end, _) in text.trim_end().char_indices() {
        assert!(dragnet::parse_scenario(&text[..end], &overrides).is_err());
    }
    assert!(
        dragnet::parse_scenario(&scenario(&format!("rules: {}", "[".repeat(100_000))), &overrides)
            .is_err()
    );
}

#[test]
fn a_wrong_catalog_is_reported() {
    let shell = Shell::new();
    let catalog = shell.passes("show catalog");
    shell.write("s.ron", scenario(r#"catalog: "c.ron""#));
    let cases: [(&str, &str, &[&str]); 4] = [
        ("mass: 2300", "mass: NaN", &["c.ron:7: vehicles.uaz_pkm.chassis.mass", "allowed: 200 to"]),
        ("grip", "grab", &["c.ron:12:", "grab"]),
        ("riders: 8", "riders: 11", &["formations.supply.2.riders", "10 seats left"]),
        (r#"(name: "commander""#, r#"(name: "spare""#, &["unknown seat \"commander\""]),
    ];
    for (from, to, words) in cases {
        shell.write("c.ron", catalog.replace(from, to)).refuses("run s.ron", words);
    }
}

#[test]
fn a_damaged_or_newer_map_is_reported() {
    let shell = Shell::new();
    let good = fs::read(shell.path("road.map")).unwrap();
    let changed = |at: usize| [&good[..at], &[good[at] ^ 3], &good[at + 1..]].concat();
    shell
        .write("m.map", &good[..good.len() - 5])
        .refuses("map info m.map", &["m.map", "truncated"]);
    shell.write("m.map", changed(good.len() / 2)).refuses("check m.map", &["damaged"]);
    shell.write("m.map", changed(13)).refuses("map plot m.map --out m.svg", &["version 769"]);
    shell.write("m.map", "text").refuses("run --map m.map", &["not a map"]);
}

#[test]
fn wrong_flags_are_reported_and_nothing_is_overwritten() {
    let shell = Shell::new();
    shell
        .write("s.ron", scenario(""))
        .write("big.ron", " ".repeat((1 << 20) + 1))
        .write("latin.ron", b"\n// \xe9");
    shell.refuses("run nothing", &["no such file", "\"demo\""]);
    shell.refuses("run big.ron", &["limit of 1 MiB"]);
    shell.refuses("run latin.ron", &["latin.ron:2", "UTF-8"]);
    shell.refuses("run s.ron --set time_limit", &["PATH=VALUE"]);
    shell.refuses("run s.ron --set limit=3", &["--set limit=3", "`time_limit`"]);
    shell.refuses(
        "run s.ron --set rules.convoy.limit=-1",
        &["--set rules.convoy.limit", "whole number"],
    );
    shell.refuses(
        "run s.ron --journal j.jsonl --trace missing/t.csv",
        &["cannot write missing/t.csv"],
    );
    shell.refuses("run s.ron s.ron --journal j.jsonl", &["one run"]);
    shell.refuses("run s.ron --journal ./s.ron", &["overwritten"]);
    shell.refuses("run s.ron --trace road.map", &["overwritten"]);
    assert_eq!(shell.read("s.ron"), scenario(""));
}
