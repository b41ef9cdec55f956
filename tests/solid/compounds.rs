//! A prison in one line.

use dragnet_map::{Blueprint, Cover, Terrain};
use glam::Vec2;

use super::{on, warnings};
use crate::support::{Play, at_once, flat, straight_road};

const CAMP: &str = r#"compounds: [(name: "camp", at: Xz(100, 200))],"#;

#[test]
fn its_gate_faces_the_nearest_road_and_is_the_only_way_out() {
    for (z, gate) in [(200, 182.5), (-200, -182.5)] {
        let mut play = Play::new(&CAMP.replace("200", &z.to_string()), "");
        play.act(r#"SpawnEscapee(name: "e", at: Place("camp"))"#)
            .act(r#"Walk(who: "e", to: Place("camp/gate"))"#);
        assert!((play.seconds(40.0).xz("e").y - z as f32).abs() < 15.0);
        play.act(r#"Gate(name: "camp/gate", state: Shut)"#)
            .act(r#"Walk(who: "e", to: Place("camp/gate"))"#);
        assert_eq!(play.seconds(30.0).xz("e"), Vec2::new(100.0, gate));
    }
}

#[test]
fn a_sentry_climbs_the_tower_of_any_size_of_it_on_a_slope_and_sees_over_the_wall() {
    let slope = std::sync::Arc::new(
        Blueprint::new(Terrain::from_fn(Vec2::splat(600.0), |at| 80.0 + 0.1 * at.x - 0.12 * at.y))
            .build(),
    );
    for size in ["(16, 16)", "(40, 30)", "(25, 90)"] {
        let mut play = on(
            slope.clone(),
            &format!(r#"compounds: [(name: "camp", at: Xz(0.7, 0.3), size: {size})],"#),
            "",
        );
        play.act(r#"SpawnPatrol(name: "p", at: Place("camp"), facing: 180, size: 1, stay: true)"#);
        assert_eq!(play.escapee("e", (0.0, 70.0)).seconds(1.0).count("person.seen"), 0);
        play.act(r#"Order(who: "p", order: MoveTo(Place("camp/tower")))"#).seconds(90.0);
        let [x, y, z] = play.body("p/operator").position;
        assert!(
            y > slope.terrain().height(Vec2::new(x, z)) + 4.0 && play.count("person.seen") > 0,
            "{size}: {x} {y} {z}"
        );
    }
}

#[test]
fn its_lamp_shows_a_man_at_the_gate_at_night() {
    let is_seen = |x: f32| {
        let mut play = Play::new(
            &format!(r#"start_time: "23:30", rules: (sight: (torch_range: 0)), {CAMP}"#),
            "",
        );
        play.act(&format!(
            r#"SpawnPatrol(name: "p", at: Xz({x}, 80), facing: 180, size: 1, stay: true)"#
        ));
        play.escapee("e", (x, 180.0)).seconds(15.0).count("person.seen") > 0
    };
    assert_eq!([100.0, 200.0].map(is_seen), [true, false]);
}

#[test]
fn it_is_moved_off_a_road_with_a_warning_and_refused_where_it_cannot_stand() {
    let moved = warnings(&CAMP.replace("200", "3"), "");
    assert!(moved.contains("was moved from (100, 3) to (100, 23), since a road"), "{moved}");
    assert!(Play::fault(&CAMP.replace("200", "590"), "").contains("reach off the map"));
    assert!(Play::fault(&CAMP.replace("200)", "200), size: (5, 40)"), "").contains("16 to 500"));
    let mut lake = flat(600.0, 600.0);
    lake.terrain.cover_strip(Vec2::new(100.0, 200.0), Vec2::new(100.0, 210.0), 50.0, Cover::Water);
    let steep = Blueprint::new(Terrain::from_fn(Vec2::splat(600.0), |at| 400.0 + at.x));
    for (blueprint, cause) in [(lake, "there is water at (100, 200)"), (steep, "steeper than 25°")]
    {
        assert!(Play::parse(blueprint.build().into(), CAMP, "").unwrap_err().contains(cause));
    }
}

#[test]
fn it_stands_at_the_islands_prison_and_shuts_the_players_in() {
    let text = r#"Scenario(version: 2, name: "t", map: "island", time_limit: 9, compounds: [(name: "camp", at: Place("prison"))], script: [])"#;
    let warnings = dragnet::parse_scenario(text, &Default::default()).unwrap().warnings();
    let is_of_the_gate = |it: &String| it.ends_with(r#"only through the locked gate "camp/gate""#);
    assert!(warnings.len() == 2 && warnings.iter().all(is_of_the_gate), "{warnings:?}");
}

#[test]
fn a_save_holds_it_once_and_goes_on_the_same() {
    let lines = at_once(&[r#"SpawnEscapee(name: "e", at: Place("camp"), bot: true)"#]);
    let fields =
        format!(r#"{CAMP} objectives: [(name: "o", at: [Xz(400, 200)], ends: "escape")],"#);
    let mut play = on(straight_road(), &fields, &lines);
    let mut bytes = Vec::new();
    play.seconds(25.0).run.save(&mut bytes).unwrap();
    let mut resumed = Play { run: dragnet::resume(&bytes[..]).unwrap(), journal: Vec::new() };
    assert_eq!([play.outcome(), resumed.outcome()], ["escape"; 2]);
    assert_eq!(play.run.simulation().state_hash(), resumed.run.simulation().state_hash());
    assert_eq!(resumed.texts("gate.opened", "who"), ["e"]);
}
