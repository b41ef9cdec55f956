//! What was stored with a release, or written against one, still works.

#[allow(unused, reason = "it needs a server to be started for it, so it is only compiled")]
#[rustfmt::skip]
#[path = "../fixtures/v2-examples/client.rs"]
mod released_client;
#[allow(unused, reason = "its window is left out")]
#[rustfmt::skip]
#[path = "../fixtures/v2-examples/coop_game.rs"]
mod released_coop;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use bevy::prelude::{App, MinimalPlugins};
use dragnet::{LIBRARY, Overrides, Run, Simulation};
use dragnet_map::Map;
use dragnet_scenario::Library;
use dragnet_sim::custom::Custom;
use dragnet_sim::host::HostCode;
use dragnet_sim::{Engine, SIMULATION_VERSION};
use dragnet_store::{Part, PartWriter, RECORDING, Recording, Save};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::hosting::custom_strategy::Eastward;
use crate::hosting::host_program;
use crate::support::{Game, Shell, fixture, fixtures, loopback};

/// The first place at which `now` lacks something that `then` had. It may have gained fields.
fn first_loss(then: &Value, now: &Value) -> Option<String> {
    match (then, now) {
        (Value::Object(then), _) => {
            then.iter().find_map(|(key, it)| Some(format!(".{key}{}", first_loss(it, &now[key])?)))
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => (0..then.len())
            .find_map(|index| Some(format!(".{index}{}", first_loss(&then[index], &now[index])?))),
        _ => (then != now).then(|| format!(": {then} is now {now}")),
    }
}

/// As in the `.json` beside each saved state.
fn standing(simulation: &Simulation) -> Value {
    let figures = dragnet_sim::probe::figures(simulation);
    let all = json!({ "insight": simulation.insight(), "ledger": simulation.ledger(), "figures": figures });
    // Through text, as the stored one came.
    serde_json::from_str(&all.to_string()).unwrap()
}

/// Only the one save that was made with this strategy takes it up.
fn resume(save: &Save) -> Run {
    let host = HostCode::of_strategy(Custom::new(&Eastward::default()).unwrap());
    Run::resume(save, &LIBRARY, &host).unwrap()
}

fn read_save(path: &Path) -> Save {
    Save::read(File::open(path).unwrap()).unwrap()
}

#[test]
fn every_saved_state_resumes_with_everyone_where_he_was_and_passes_with_rapiers_state_or_without() {
    let saves = [fixtures("v1-states", "save"), fixtures("v2-states", "save")].concat();
    assert_eq!(saves.len(), 20);
    saves.par_iter().flat_map(|path| [(path, true), (path, false)]).for_each(
        |(path, is_cached)| {
            let save =
                if is_cached { read_save(path) } else { read_save(path).without_physics_cache() };
            let (mut run, name) = (resume(&save), path.display());
            let sidecar = path.with_extension("json");
            if !sidecar.exists() && std::env::var_os("DRAGNET_ACCEPT").is_some() {
                fs::write(&sidecar, standing(run.simulation()).to_string()).unwrap();
            }
            let then = serde_json::from_slice(&fs::read(sidecar).unwrap()).unwrap();
            assert_eq!(first_loss(&then, &standing(run.simulation())), None, "{name}");
            let report = run.finish();
            assert!(
                report.passed,
                "{name}, {is_cached}: {:#?} {:#?}",
                report.expectations, report.failures
            );
        },
    );
}

#[test]
fn the_saved_states_between_them_fill_every_section() {
    let (mut all, mut filled) = (BTreeSet::new(), BTreeSet::new());
    for path in [fixtures("v1-states", "save"), fixtures("v2-states", "save")].concat() {
        let (sections, _) = resume(&read_save(&path)).simulation().save();
        for name in sections.names() {
            let value: ciborium::Value = sections.get(name).unwrap();
            let is_empty = value.is_null()
                || value.as_array().is_some_and(Vec::is_empty)
                || value.as_map().is_some_and(Vec::is_empty);
            filled.extend((!is_empty).then(|| name.to_owned()));
            all.insert(name.to_owned());
        }
    }
    // No vehicle ever jumps.
    assert_eq!(all.difference(&filled).collect::<Vec<_>>(), ["field/jumped"]);
}

#[test]
fn a_released_map_is_read_whole() {
    for path in [
        fixture("v1.map"),
        fixture("v1-states/searching.map"),
        fixture("v1-town.map"),
        fixture("v2.map"),
        fixture("v3.map"),
    ] {
        let (bytes, mut again) = (fs::read(path).unwrap(), Vec::new());
        Map::read(&bytes[..]).unwrap().write(&mut again).unwrap();
        assert!(again == bytes);
    }
}

#[test]
fn a_map_of_version_3_has_its_barriers_and_paths_and_an_older_one_has_none() {
    let open = |name| Map::read(File::open(fixture(name)).unwrap()).unwrap().scenery().clone();
    for old in ["v1.map", "v1-town.map", "v2.map"].map(open) {
        assert!(old.barriers.is_empty() && old.gates.is_empty() && old.footways.is_empty());
    }
    let new = open("v3.map");
    let barriers: Vec<_> = new.barriers.iter().map(|it| it.kind.word()).collect();
    assert_eq!(barriers, ["wall", "low_wall", "fence", "hedge", "cliff", "wall"]);
    let gates: Vec<_> = new.gates.iter().map(|it| format!("{} {:?}", it.name, it.state)).collect();
    assert_eq!(gates, ["open Open", "shut Shut", "camp/gate Locked"]);
    let footways: Vec<_> = new.footways.iter().map(|it| format!("{:?}", it.kind)).collect();
    assert_eq!(footways[..4], ["Path", "Bridge", "Tunnel", "Ford"]);
    assert_eq!(new.compounds[0].name, "camp");
}

#[test]
fn a_recording_is_run_again_only_by_its_own_simulation_version_and_opens_in_any() {
    let shell = Shell::new();
    for name in ["v1.rec", "v2.rec"] {
        let output = shell.write("r", fs::read(fixture(name)).unwrap()).run("replay r");
        let wanted = if SIMULATION_VERSION == 1 { "SAME " } else { "NOT REPLAYED " };
        assert!(output.stdout.starts_with(wanted), "{}{}", output.stdout, output.stderr);
    }
    let (mut recording, mut other) =
        (Recording::open(File::open(fixture("v1.rec")).unwrap()).unwrap(), Vec::new());
    RECORDING.write_header(&mut other).unwrap();
    let mut writer = PartWriter::default();
    while let Some(mut part) = recording.next_part().unwrap() {
        if let Part::Start(save) = &mut part {
            save.head.simulation = 999;
        }
        writer.write(part, &mut other).unwrap();
    }
    let output = shell.write("r", other).run("replay r");
    assert!(output.status == 1 && output.stdout.contains("version 999"), "{}", output.stdout);
    assert!(shell.run("replay r --json").stdout.contains(r#""replayed":false"#));
    shell.passes("check r");
    host_program::plays_a_recording(&shell.path("r")).unwrap();
}

#[test]
fn version_1_gets_every_setting_as_it_was_released() {
    let settings = |rules: &str| {
        let text = format!(
            r#"Scenario(version: 1, name: "t", map: {:?}, time_limit: 1, script: [], {rules})"#,
            fixture("v1.map")
        );
        json!(dragnet::parse_scenario(&text, &Overrides::default()).unwrap().setup().rules)
    };
    assert_eq!(settings(""), settings(&format!("rules: {:?}", fixture("v1-rules.ron"))));
}

#[test]
fn every_built_in_file_of_the_second_release_still_opens() {
    let (shell, files) = (Shell::new(), fixtures("v2-release", "ron"));
    for path in &files {
        shell.write(path.file_name().unwrap().to_str().unwrap(), fs::read(path).unwrap());
    }
    assert_eq!((files.len(), shell.passes("check .").matches(": a valid ").count()), (50, 50));
}

#[test]
fn a_default_that_changes_reaches_only_files_and_saves_of_the_new_version() {
    let library = Library {
        rules: LIBRARY.rules.replace("limit: 4,", "limit: 9,").leak(),
        rules_v1: "Rules(version: 1, convoy: (limit: 4))",
        ..LIBRARY
    };
    let shell = Shell::new();
    shell.write("1.ron", "Rules(version: 1)").write("2.ron", "Rules(version: 2)");
    for (version, rules, wanted) in [
        (1, "()", 4),
        (2, "()", 9),
        (1, "(convoy: (limit: 2))", 2),
        (2, r#""1.ron""#, 4),
        (1, r#""2.ron""#, 9),
    ] {
        let fields = r#"name: "t", map: "road.map", time_limit: 1, script: []"#;
        shell.write("s.ron", format!("Scenario(version: {version}, {fields}, rules: {rules})"));
        let scenario = library.scenario(&shell.path("s.ron"), &Overrides::default()).unwrap();
        let save = Run::new(scenario.clone()).snapshot().into_save().unwrap();
        let limits =
            [scenario, library.scenario_of(&save).unwrap()].map(|it| it.setup().rules.convoy.limit);
        assert_eq!(limits, [wanted; 2], "version {version} with {rules}");
    }
}

#[test]
fn a_recording_of_version_3_has_the_poses_that_it_was_made_with() {
    let mut recording = Recording::open(File::open(fixture("v3.rec")).unwrap()).unwrap();
    let mut frames = Vec::new();
    while let Some(part) = recording.next_part().unwrap() {
        if let Part::Chunk(chunk) = part {
            frames.extend(chunk.frames);
        }
    }
    let (tick, figures) = frames.last().unwrap();
    let places = Vec::from_iter(figures.iter().map(|it| (&it.identity.name, it.pose.position)));
    let wanted: Value = serde_json::from_slice(&fs::read(fixture("v3-rec.json")).unwrap()).unwrap();
    assert_eq!((frames.len(), *tick), (201, 1200));
    for (name, at) in wanted.as_object().unwrap() {
        let at: [f32; 3] = serde_json::from_value(at.clone()).unwrap();
        let found = places.iter().find(|it| it.0 == name).unwrap().1;
        assert!(glam::Vec3::from(found).distance(at.into()) < 0.01, "{name}");
    }
}

#[test]
fn the_first_releases_recording_plays_in_a_host() {
    host_program::plays_a_recording(&fixture("v1.rec")).unwrap();
}

#[test]
fn the_second_releases_co_op_game_is_hosted_and_played() {
    let (server, mut app) = (released_coop::host(loopback()).unwrap(), App::new());
    released_coop::join(app.add_plugins(MinimalPlugins), &server.join("anna"), "anna").unwrap();
    let mut anna = Game::of(app);
    anna.until("she has a body", |it| it.status().is_some()).send(released_coop::Deed::UseDoor);
    anna.until("the door opens", |it| it.count("obstacle.removed") == 1);
}

#[test]
fn a_retired_switch_is_dropped_with_a_warning() {
    let shell = Shell::new();
    let rules = "(infantry: (reacts: false, speed: 3), round: (bots_talk: true))";
    let fields =
        format!(r#"name: "t", map: "road.map", time_limit: 1, rules: {rules}, script: []"#);
    shell.write("s.ron", format!("Scenario(version: 2, {fields})"));
    let output = shell.run("check s.ron");
    let said = &output.stderr;
    assert!(output.status == 0 && said.contains("rules.infantry.reacts is no longer"), "{said}");
    assert!(!said.contains("bots_talk"), "{said}");
    let scenario = dragnet::open_scenario(shell.path("s.ron"), &Overrides::default()).unwrap();
    assert_eq!(scenario.setup().rules.infantry.speed, 3.0);
}
