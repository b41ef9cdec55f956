//! A host's own plugins in the tick, through the public API.

#[allow(unused, reason = "its `main` is not")]
#[path = "../../examples/camera.rs"]
mod camera;

use bevy::prelude::*;
use dragnet::actions::{Add, Resupply};
use dragnet::tick::{Act, SavedState, Senses, Sighted, StableId, Step, TickApp, TickPlugin};
use dragnet::{Position, RecordingWriter, Run, Scenario};
use dragnet_sim::probe::hq_state_hash;
use serde::{Deserialize, Serialize};

use self::camera::{Cameras, SecurityCamera};
use crate::support::{Play, Shell, at_once, eventually, loopback, walled};

const ANNA: &str = r#"SpawnEscapee(name: "anna", at: Xz(60, 100))"#;
const PATROL: &str = r#"SpawnPatrol(name: "red", at: Xz(-900, 100))"#;

/// A wall runs along z = 150.
fn scenario(fields: &str, actions: &[&str]) -> Scenario {
    Play::parse(walled(&[((0.0, 150.0), 400.0, 8.0)]), fields, &at_once(actions)).unwrap()
}

fn watched(fields: &str, actions: &[&str], battery: u32) -> Scenario {
    let cameras = ["gate", "yard"].map(|name| SecurityCamera::new(name, [0.0, 100.0], battery));
    scenario(fields, actions).with_plugin(Cameras(cameras.into())).unwrap()
}

fn battery(run: &Run) -> u32 {
    run.simulation().components::<SecurityCamera>()[0].battery
}

fn saved(run: &Run) -> Vec<u8> {
    let mut save = Vec::new();
    run.save(&mut save).unwrap();
    save
}

#[test]
fn the_camera_has_under_150_lines_and_uses_the_library_alone() {
    let text = include_str!("../../examples/camera.rs");
    assert!(text.lines().count() < 150 && !text.contains("dragnet_"));
}

#[test]
fn a_camera_sees_reports_by_radio_and_hq_sends_a_patrol() {
    let mut play = Play::of(watched("", &[ANNA, PATROL], 100));
    play.until(|it| it.texts("radio.sent", "from").contains(&"sensor/gate"));
    assert!(play.run.simulation().hq().beliefs.is_empty());
    let beliefs = play.seconds(15.0).run.simulation().hq().beliefs;
    assert_eq!(Vec::from_iter(beliefs.iter().map(|it| it.at)), [[60.0, 100.0]]);
    assert!(play.texts("hq.order", "to").contains(&"red"));
    // Three reports, and the seconds between them, are all that the battery holds.
    let sent = play.seconds(100.0).texts("radio.sent", "from");
    assert_eq!(
        (sent.iter().filter(|&&it| it == "sensor/gate").count(), battery(&play.run)),
        (3, 0)
    );
}

#[test]
fn a_camera_sees_nobody_behind_a_wall_or_in_the_dark() {
    let behind = r#"SpawnEscapee(name: "anna", at: Xz(0, 170))"#;
    for (fields, escapee) in [("", behind), (r#"start_time: "23:00","#, ANNA)] {
        let mut play = Play::of(watched(fields, &[escapee], 100));
        assert!(play.seconds(30.0).times("radio.sent").is_empty() && battery(&play.run) == 70);
    }
}

/// It does all that it can to the field, and reports where the escapee truly is.
struct Spy;

#[derive(Component, Serialize, Deserialize)]
struct Bug;

impl TickPlugin for Spy {
    const NAME: &'static str = "spy";

    fn build(&self, app: &mut TickApp) {
        use Step::*;
        app.register_component::<Bug>("bug");
        for step in [First, Move, Decide, Sense, Fight, Report, Drive, Last] {
            app.add_systems(step, |world: &mut World| {
                world.spawn(Bug);
                world.write_message(Act::from(Resupply::new("s", Position::Xz(0.0, 0.0))));
                world.write_message(Sighted::new("bug", [0.0, 100.0], [60.0, 100.0]));
            });
        }
    }
}

#[test]
fn under_jamming_no_plugin_changes_anything_in_hq() {
    let fields = "rules: (radio: (jamming_db: 200)),";
    let hq_after = |scenario: Scenario| {
        let mut play = Play::of(scenario);
        let was_jammed = play.seconds(20.0).events("radio.lost").any(|it| {
            it.text("from").is_some_and(|it| it.starts_with("sensor/"))
                && it.text("reason") == Some("jammed")
        });
        (hq_state_hash(play.run.simulation()), was_jammed)
    };
    let jammed = ["Jam(true)", ANNA, PATROL];
    let alone = hq_after(scenario(fields, &jammed)).0;
    assert_eq!(hq_after(watched(fields, &jammed, 100).with_plugin(Spy).unwrap()), (alone, true));
    let open = &jammed[1..];
    assert_ne!(
        hq_after(scenario(fields, open).with_plugin(Spy).unwrap()).0,
        hq_after(scenario(fields, open)).0
    );
}

#[test]
fn its_run_saves_resumes_and_replays_to_the_same_hash_and_the_command_names_it() {
    let scenario = watched("until: At(25),", &[ANNA, PATROL], 100).with_plugin(Tally::<1>).unwrap();
    let (mut run, mut saves) = (Run::new(scenario.clone()), Vec::new());
    let mut writer = RecordingWriter::new(Vec::new(), &run).unwrap();
    while !run.has_ended() {
        let is_on_air = run.step().iter().any(|it| it.text("from") == Some("sensor/gate"));
        saves.extend(is_on_air.then(|| saved(&run)));
        writer.observe(&run).unwrap();
    }
    let (recording, hash) = (writer.finish(&run).unwrap(), run.report().state_hash);
    assert!(saves.len() >= 3 && run.simulation().counter("seconds") == 25);
    for save in &saves {
        let mut resumed = dragnet::tick::resume(&save[..], &scenario).unwrap();
        assert_eq!((resumed.finish().state_hash, battery(&resumed)), (hash.clone(), battery(&run)));
    }
    let replay = dragnet::tick::replay(&recording[..], &scenario).unwrap();
    assert_eq!((replay.first_differing_tick, replay.state_hash, replay.inputs), (None, hash, 0));
    let shell = Shell::new();
    shell.write("s", &saves[0]).write("r", &recording);
    for command in ["run --resume s", "check s", "replay r"] {
        shell.refuses(command, &[r#"the plugin "cameras""#]);
    }
    assert!(dragnet::view::open_recording(&recording[..], 1).is_ok());
}

#[test]
fn its_state_is_part_of_the_hash() {
    let hash = |battery| Run::new(watched("", &[], battery)).simulation().state_hash();
    assert!(hash(5) == hash(5) && hash(5) != hash(6));
}

#[test]
fn a_server_keeps_its_state_over_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let serve = || {
        let (sender, batteries) = std::sync::mpsc::channel();
        let tell =
            move |run: Res<dragnet::server::ServerRun>| _ = sender.send(battery(&run.read()));
        let server =
            dragnet::server::builder(watched("", &[], 100)).listen(loopback()).data(folder.path());
        let plugin = move |app: &mut App| _ = app.add_systems(Update, tell.clone());
        (server.plugin(plugin).start().unwrap(), batteries)
    };
    let (server, batteries) = serve();
    eventually("it runs down", || batteries.try_iter().any(|it| it <= 98));
    assert!(server.stop().unwrap());
    let (_server, batteries) = serve();
    assert!(batteries.recv().unwrap() <= 98);
}

/// It spawns a mark every second. Version 1 stored a tick in each, and version 2 stores seconds.
struct Tally<const VERSION: u32>;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Mark<T>(T);

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Marks(usize);

impl TickPlugin for Tally<1> {
    const NAME: &'static str = "tally";

    fn build(&self, app: &mut TickApp) {
        let mark = |senses: Senses, mut acts: MessageWriter<Act>, mut commands: Commands| {
            if senses.tick().is_multiple_of(60) {
                commands.spawn(Mark(senses.tick()));
                acts.write(Add::new("seconds").into());
            }
        };
        app.register_component::<Mark<u64>>("mark").add_systems(Step::Last, mark);
    }
}

impl TickPlugin for Tally<2> {
    const NAME: &'static str = "tally";
    const VERSION: u32 = 2;

    fn build(&self, app: &mut TickApp) {
        app.register_component::<Mark<f32>>("seconds").insert_resource("marks", Marks(0));
    }

    fn migrate(&self, _: u32, state: &mut SavedState) -> Result<(), String> {
        let old: Vec<(StableId, Mark<u64>)> = state.components("mark")?;
        state.set_resource("marks", &Marks(old.len()));
        state.set_components(
            "seconds",
            old.into_iter().map(|(id, it)| (id, Mark(it.0 as f32 / 60.0))),
        );
        Ok(())
    }
}

#[test]
fn a_newer_plugin_migrates_its_state_and_an_older_one_refuses_it() {
    let plain = scenario("", &[]);
    let [first, second] =
        [plain.with_plugin(Tally::<1>), plain.with_plugin(Tally::<2>)].map(Result::unwrap);
    let old = saved(&Play::of(first.clone()).seconds(2.5).run);
    let run = dragnet::tick::resume(&old[..], &second).unwrap();
    assert_eq!(run.simulation().components::<Mark<f32>>(), [Mark(1.0), Mark(2.0)]);
    assert_eq!(run.simulation().resource::<Marks>().map(|it| it.0), Some(2));
    let refusal = dragnet::tick::resume(&saved(&run)[..], &first).unwrap_err().to_string();
    assert!(refusal.contains(r#"the plugin "tally": version 2 of it made this"#), "{refusal}");
    assert!(first.with_plugin(Tally::<2>).unwrap_err().to_string().contains("added already"));
}

#[test]
fn a_sighting_off_the_map_is_refused() {
    struct Broken;
    impl TickPlugin for Broken {
        const NAME: &'static str = "broken";

        fn build(&self, app: &mut TickApp) {
            app.add_systems(Step::Sense, |mut sighted: MessageWriter<Sighted>| {
                sighted.write(Sighted::new("eye", [0.0, 0.0], [f32::NAN, 9e9]));
            });
        }
    }
    let mut play = Play::of(scenario("", &[]).with_plugin(Broken).unwrap());
    assert!(play.seconds(5.0).texts("action.refused", "detail")[0].contains("off the map"));
    assert!(play.run.simulation().hq().beliefs.is_empty());
}

/// Without `IS_WHOLE` it forgets to register one component, and no longer has its resource.
struct Odd<const IS_WHOLE: bool>;

#[derive(Resource, Serialize, Deserialize)]
struct Flat {
    #[serde(flatten)]
    counts: std::collections::HashMap<String, u32>,
}

impl<const IS_WHOLE: bool> TickPlugin for Odd<IS_WHOLE> {
    const NAME: &'static str = "odd";
    const NAMES: &'static [&'static str] = &["turret"];

    fn build(&self, app: &mut TickApp) {
        if IS_WHOLE {
            let counts = (0..20).map(|count| (count.to_string(), count)).collect();
            app.register_component::<Bug>("bug").insert_resource("flat", Flat { counts });
        }
        app.spawn(Bug);
    }
}

#[test]
fn a_hash_map_hashes_alike_and_state_that_would_be_lost_is_an_error() {
    let plain = scenario("until: At(2),", &[]);
    let [whole, careless] =
        [plain.with_plugin(Odd::<true>), plain.with_plugin(Odd::<false>)].map(Result::unwrap);
    let [mut first, mut second] = [(); 2].map(|()| Run::new(whole.clone()));
    assert!(first.finish().passed && first.report().state_hash == second.finish().state_hash);
    assert!(
        Run::new(careless.clone()).finish().failures[0].contains("Bug, and has not registered it")
    );
    let refusal = dragnet::tick::resume(&saved(&first)[..], &careless).unwrap_err().to_string();
    assert!(refusal.contains("field/plugin/odd/bug") && whole.uses_name("turret"), "{refusal}");
}
