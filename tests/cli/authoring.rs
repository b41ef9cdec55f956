//! What helps an author: `new`, the warnings of `check`, `--strict`, and zoomed plots.

use std::fs::File;

use dragnet::{Overrides, Run};
use dragnet_map::{Building, Label};
use glam::Vec2;

use crate::support::{Play, Shell, at_once, fixture, flat, river_with_a_bridge, road};

fn warnings(shell: &Shell, map: &str, fields: &str) -> String {
    let runner = at_once(&[r#"SpawnEscapee(name: "e", at: Xz(-300, 100), bot: true)"#]);
    let output = shell
        .write("s.ron", Play::text(fields, &runner).replace("road.map", map))
        .run("check s.ron");
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stderr
}

fn objective_at(at: &str) -> String {
    format!(r#"objectives: [(name: "boat", at: [{at}], ends: "escape")],"#)
}

#[test]
fn check_warns_of_an_objective_that_is_misspelt_under_water_or_out_of_reach() {
    let shell = Shell::new();
    let misspelt =
        warnings(&shell, "road.map", r#"places: {"radio_staton": Xz(0, 0), "helipad": Xz(9, 9)},"#);
    assert!(
        misspelt.contains(r#""radio_staton" is no objective; is it misspelt for "radio_station"?"#)
    );
    assert!(warnings(&shell, "road.map", "").contains(r#"no place "helipad""#));
    assert!(
        warnings(&shell, "road.map", &objective_at("Xz(0, 0)").replace("escape", "escpae"))
            .contains("misspelt")
    );
    assert!(
        warnings(&shell, "road.map", r#"objectives: [(name: "a", at: [Xz(0, 0)])],"#)
            .contains("cannot be won")
    );
    assert!(
        warnings(&shell, "island", &objective_at("Xz(4300, 4300)"))
            .contains("(4300, 4300), is under water")
    );
    assert_eq!(warnings(&shell, "island", &objective_at(r#"Place("Alder")"#)), "");

    let mut yard = flat(1000.0, 1000.0);
    let wall = |axis: Vec2| Building {
        centre: axis * 50.0,
        axis,
        half_size: Vec2::new(1.0, 51.0),
        height: 4.0,
    };
    yard.scenery.buildings = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(wall).into();
    yard.build().write(File::create(shell.path("yard.map")).unwrap()).unwrap();
    assert!(
        warnings(&shell, "yard.map", &objective_at("Xz(0, 0)")).contains("out of reach on foot")
    );
    assert!(
        warnings(&shell, "yard.map", &objective_at("Xz(0, 40)")).contains("behind something solid")
    );
    assert_eq!(warnings(&shell, "yard.map", &objective_at("Xz(0, 50)")), "");
}

#[test]
fn the_built_in_missions_draw_no_warning() {
    for name in ["escape", "sabotage", "rescue"] {
        assert_eq!(
            dragnet::open_scenario(name, &Overrides::default()).unwrap().warnings(),
            [""; 0]
        );
    }
}

#[test]
fn robbing_the_convoy_in_escape_takes_hq_off_the_air_for_a_while() {
    let mut play = Play::of(dragnet::open_scenario("escape", &Overrides::default()).unwrap());
    play.seconds(330.0).act(r#"Kill("supply")"#).seconds(20.0);
    play.act(r#"SpawnEscapee(name: "thief", at: Near(who: "supply/1", right: 4))"#)
        .act(r#"Scavenge("thief")"#);
    let delivered = play.seconds(5.0).times("radio.delivered").len();
    assert_eq!(play.seconds(60.0).times("radio.delivered").len(), delivered);
    assert!(play.texts("radio.lost", "reason").contains(&"jammed"));
}

#[test]
fn new_writes_a_mission_that_draws_no_warning_and_that_unopposed_bots_finish() {
    let shell = Shell::new();
    flat(900.0, 700.0)
        .build()
        .write(File::create(shell.path("no\"roads$MAP$.map")).unwrap())
        .unwrap();
    river_with_a_bridge().write(File::create(shell.path("river.map")).unwrap()).unwrap();
    std::fs::copy(fixture("v1-town.map"), shell.path("town.map")).unwrap();
    for map in ["road.map", "no\"roads$MAP$.map", "river.map", "./town.map", "island"] {
        let text = shell.passes(&format!("new --map {map} --seed 4"));
        assert_eq!(text, shell.passes(&format!("new --map {map} --seed 4")));
        assert_eq!(shell.write("m.ron", &text).run("check m.ron").stderr, "", "{map}");
        let run =
            Run::new(dragnet::open_scenario(shell.path("m.ron"), &Overrides::default()).unwrap());
        let mut play = Play { journal: run.events().to_vec(), run };
        assert_eq!(play.texts("action.refused", "detail"), [""; 0]);
        for unit in play.run.simulation().units() {
            play.act(&format!("Kill({:?})", unit.name));
        }
        assert_eq!(play.outcome(), "escape", "{map}");
    }
    assert_ne!(
        shell.passes("new --map road.map --seed 5").replace("--seed 5", ""),
        shell.passes("new --map road.map").replace("--seed 1", "")
    );
    flat(40.0, 40.0).build().write(File::create(shell.path("tiny.map")).unwrap()).unwrap();
    shell.refuses("new --map tiny.map", &["tiny.map", "use a larger map"]);
    shell.refuses("new --map none.map", &["none.map"]);
}

#[test]
fn new_keeps_its_places_from_the_edge_and_leaves_the_seed_to_the_server() {
    let shell = Shell::new();
    let mut town = flat(800.0, 600.0);
    town.ways = [-260.0, 0.0, 260.0].map(|z| road(&[(-390.0, z), (0.0, z), (390.0, z)])).into();
    town.ways.push(road(&[(0.0, -260.0), (0.0, 0.0), (0.0, 260.0)]));
    town.build().write(File::create(shell.path("town.map")).unwrap()).unwrap();
    for seed in 1..=3 {
        shell.write("m.ron", shell.passes(&format!("new --map town.map --seed {seed}")));
        let scenario = dragnet::open_scenario(shell.path("m.ron"), &Overrides::default()).unwrap();
        let places = &scenario.setup().places;
        assert!(places.values().all(|at| at.x.abs() <= 300.0 && at.y.abs() <= 200.0), "{places:?}");
        assert!(
            places.len() == 8 && places.contains_key("prison/gate") && !scenario.is_seed_given()
        );
    }
}

#[test]
fn new_names_its_map_from_where_the_mission_goes_so_that_both_can_be_moved() {
    let shell = Shell::new();
    shell.write("work/maps/a.map", std::fs::read(shell.path("road.map")).unwrap());
    for mission in ["m.ron", "maps/m.ron", "missions/m.ron"] {
        let path = shell.write(&format!("work/{mission}"), "").path("work").join(mission);
        let mut new = std::process::Command::new(env!("CARGO_BIN_EXE_dragnet"));
        new.args(["new", "--map"]).arg(shell.path("work/maps/a.map")).current_dir(shell.folder());
        assert!(new.stdout(File::create(path).unwrap()).status().unwrap().success());
    }
    assert!(shell.passes("new --map work/maps/a.map").contains(r#"map: "work/maps/a.map""#));
    std::fs::rename(shell.path("work"), shell.path("shared")).unwrap();
    shell.passes("check shared shared/maps shared/missions");
}

#[test]
fn strict_fails_a_run_in_which_even_an_optional_action_was_refused() {
    let shell = Shell::new();
    shell.write(
        "s.ron",
        Play::text(
            "until: At(1),",
            r#"(when: At(0), then: SpawnEscapee(name: "e", at: Xz(0, 0))), (when: At(0), then: Enter("e"), optional: true)"#,
        ),
    );
    shell.passes("run s.ron");
    let output = shell.run("run s.ron --strict");
    assert!(
        output.status == 1
            && output.stdout.contains("the first was at 0.0 s, Enter refused (out_of_reach) for e"),
        "{}",
        output.stdout
    );
    shell.passes("run s.ron --strict --set script.1.then=Jam(true)");
}

#[test]
fn a_plot_has_a_grid_and_villages_and_zooms_to_a_place_and_a_span_of_time() {
    let (shell, mut blueprint) = (Shell::new(), flat(11_000.0, 2000.0));
    blueprint.labels = [("Ober<dorf", 4000.0), ("Unterdorf", -4000.0)]
        .map(|(name, x)| Label { name: name.to_owned(), at: Vec2::X * x })
        .into();
    blueprint.build().write(File::create(shell.path("road.map")).unwrap()).unwrap();
    assert!(shell.passes("map info road.map").contains(r#"village "Unterdorf" at Xz(-4000, 0)"#));
    let plot = |command: &str, words: &[&str]| {
        shell.passes(command);
        words.iter().map(|it| shell.read("p.svg").contains(it)).collect::<Vec<_>>()
    };
    let marks = ["x 4000", "x -4200", "Ober&lt;dorf", "Unterdorf"];
    assert_eq!(plot("map plot road.map --out p.svg", &marks), [true, false, true, true]);
    assert_eq!(
        plot("map plot road.map --out p.svg --around Unterdorf", &marks),
        [false, true, false, true]
    );
    let spawns =
        ["a", "b"].map(|name| format!(r#"SpawnEscapee(name: "{name}", at: Place("Unterdorf"))"#));
    let lines = at_once(&[&spawns[0], &spawns[1]])
        + r#"(when: At(2), then: Kill("a")), (when: At(6), then: Kill("b"))"#;
    shell.write("s.ron", Play::text("until: At(8),", &lines));
    let told = ["0:02 a killed", "0:06 b killed"];
    assert_eq!(plot("run s.ron --plot p.svg", &told), [true, true]);
    assert_eq!(plot("run s.ron --plot p.svg --plot-from 4", &told), [false, true]);
    assert_eq!(
        plot("run s.ron --plot p.svg --plot-to 4 --plot-around -4000,0", &told),
        [true, false]
    );
    assert_eq!(
        plot("run s.ron --plot p.svg --plot-around 0,0 --plot-radius 900", &told),
        [false, false]
    );
    shell.refuses("run s.ron --plot q.svg --plot-around Nowhere", &["Nowhere", "Unterdorf"]);
    shell.refuses("run s.ron --plot q.svg --plot-from 5 --plot-to 4", &["--plot-to"]);
    shell.refuses("map plot road.map --out q.svg --around 0,0 --radius NaN", &["out of range"]);
}
