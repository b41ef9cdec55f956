//! The Bevy plugin, in a host's app.

use std::fs::File;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use dragnet::view::{
    Act, DragnetPlugin, Happened, HostControlled, Landscape, MapBuilder, Mind, Parts, Playback,
    Source,
};
use dragnet::{Action, Identity, Join, Overrides, Run};
use serde_json::Value;

use crate::support::{Served, Shell, TOKEN, eventually, scenario};

fn host(source: Source, frames_per_second: f64) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, DragnetPlugin)).insert_resource(source).finish();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
        1.0 / frames_per_second,
    )));
    app
}

fn running(shell: &Shell) -> Source {
    Source::run(Run::new(
        dragnet::open_scenario(shell.path("s.ron"), &Overrides::default()).unwrap(),
    ))
}

fn find(app: &mut App, name: &str) -> Option<(Identity, Transform, Parts)> {
    let world = app.world_mut();
    let found = world
        .query::<(&Identity, &Transform, &Parts)>()
        .iter(world)
        .find(|found| found.0.name == name);
    found.map(|(identity, transform, parts)| (identity.clone(), *transform, parts.clone()))
}

fn seek(app: &mut App, seconds: f64) {
    app.world_mut().resource_mut::<Playback>().seek(seconds);
    app.update();
}

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("s.ron", scenario(""));
    shell
}

#[test]
fn at_30_60_or_144_frames_a_second_a_run_ends_on_the_hash_of_the_command() {
    let shell = shell();
    let expected = serde_json::from_str::<Value>(&shell.passes("run s.ron --json --journal j"))
        .unwrap()["state_hash"]
        .clone();
    for rate in [30, 60, 144] {
        let (mut app, mut events) = (host(running(&shell), rate.into()), 0);
        for _ in 0..13 * rate {
            app.update();
            events += app.world_mut().resource_mut::<Messages<Happened>>().drain().count();
        }
        assert_eq!(
            app.world().resource::<Source>().as_run().unwrap().report().state_hash,
            expected,
            "at {rate}"
        );
        assert_eq!(events, shell.read("j").lines().count());
    }
}

#[test]
fn transforms_are_smooth_between_ticks_and_wheels_roll_with_the_ground() {
    let mut app = host(running(&shell()), 144.0);
    seek(&mut app, 10.0);
    let mut track = vec![find(&mut app, "c/0").unwrap()];
    for _ in 0..30 {
        app.update();
        track.push(find(&mut app, "c/0").unwrap());
    }
    let steps: Vec<f32> =
        track.windows(2).map(|pair| pair[1].1.translation.x - pair[0].1.translation.x).collect();
    assert!(steps.iter().all(|step| (step / steps[0] - 1.0).abs() < 0.06), "{steps:?}");
    let rolled = track[0].2.wheels[3].rotation.angle_between(track[5].2.wheels[3].rotation);
    assert!(
        (rolled * 0.39 - steps[..5].iter().sum::<f32>()).abs() < 0.005
            && track[0].2.turret.is_some()
    );
    let gunner = find(&mut app, "c/0/gunner").unwrap().1.translation - track[30].1.translation;
    assert!(gunner.abs_diff_eq(Vec3::new(-0.8, 1.3, 0.0), 0.05), "{gunner}");
}

#[test]
fn a_run_a_recording_and_a_server_give_the_same_components() {
    let shell = shell();
    shell.passes("run s.ron --record r");
    let (mut local, mut recorded) = (
        host(running(&shell), 60.0),
        host(dragnet::view::open_recording(File::open(shell.path("r")).unwrap(), 1).unwrap(), 60.0),
    );
    for seconds in [11.0, 2.0, 9.05] {
        seek(&mut recorded, seconds);
    }
    seek(&mut local, 9.05);
    let [ran, replayed] = [&mut local, &mut recorded].map(|app| find(app, "c/4").unwrap());
    assert!(
        ran.0 == replayed.0
            && ran.1.translation.distance(replayed.1.translation) < 0.01
            && replayed.2.wheels.len() == 12
    );

    let server = Served::start(shell.folder(), "s.ron");
    let mut remote = host(Source::server(&Join::spectator(&server.url, TOKEN)).unwrap(), 60.0);
    eventually("the convoy and the mind arrive", || {
        remote.update();
        find(&mut remote, "c/4").is_some_and(|found| found.0 == ran.0 && found.2.wheels.len() == 12)
            && remote.world().resource::<Mind>().0.is_some()
    });
    assert!(
        [&local, &recorded, &remote]
            .iter()
            .all(|app| app.world().resource::<Landscape>().size() == Vec2::new(3000.0, 1200.0))
    );
}

#[test]
fn a_pause_holds_time_and_a_step_is_one_tick() {
    let mut app = host(running(&shell()), 30.0);
    seek(&mut app, 1.0);
    app.world_mut().resource_mut::<Playback>().step();
    (0..5).for_each(|_| app.update());
    assert_eq!(app.world().resource::<Source>().as_run().unwrap().simulation().tick(), 61);
}

#[test]
fn a_host_brings_its_own_world_player_and_damage() {
    let map = MapBuilder::new([1200.0, 400.0], |x, _| 20.0 + x * 0.01)
        .road([[-550.0, 0.0], [550.0, 0.0]], 6.0);
    let overrides = map
        .obstacle([0.0, -80.0], [40.0, 5.0, 4.0], 0.0)
        .place("depot", [-400.0, 0.0])
        .build()
        .unwrap();
    let text = r#"Scenario(version: 1, name: "t", map: "own", time_limit: 99, script: [
        (when: At(0), then: Dispatch(source: "c", from: Place("depot"), to: Xz(400, 0))),
        (when: At(0), then: SpawnPatrol(name: "p", at: Xz(0, -60), stay: true))])"#;
    let mut app =
        host(Source::run(Run::new(dragnet::parse_scenario(text, &overrides).unwrap())), 60.0);
    let player = app
        .world_mut()
        .spawn((HostControlled("me".into()), Transform::from_xyz(0.0, 20.0, -100.0)))
        .id();
    let beliefs = |app: &App| app.world().resource::<Mind>().0.as_ref().unwrap().hq.beliefs.len();
    seek(&mut app, 10.0);
    assert_eq!(beliefs(&app), 0);
    app.world_mut()
        .entity_mut(player)
        .insert(Transform::from_xyz(-60.0, 19.4, -100.0).looking_to(Vec3::X, Vec3::Y));
    seek(&mut app, 16.0);
    let me = find(&mut app, "me").unwrap().1;
    assert!(
        beliefs(&app) == 1
            && me.translation == Vec3::new(-60.0, 19.4, -100.0)
            && me.forward().x > 0.999
    );
    app.world_mut().write_message(Act(Action::Destroy("c/0".into())));
    seek(&mut app, 17.0);
    assert!(
        app.world_mut()
            .resource_mut::<Messages<Happened>>()
            .drain()
            .any(|event| event.0.kind() == "vehicle.destroyed")
    );
}

#[test]
fn a_hosts_wrong_figures_are_refused_by_name() {
    let flat = || MapBuilder::new([100.0, 100.0], |_, _| 1.0);
    let wrong = [
        (MapBuilder::new([20_000.0, 100.0], |_, _| 1.0), "the map's size"),
        (MapBuilder::new([100.0, 100.0], |_, _| f32::NAN), "the height at (-50, -50)"),
        (flat().road([[0.0, 0.0], [90.0, 0.0]], 6.0), "the x of a road's point"),
        (flat().obstacle([0.0; 2], [0.0; 3], 0.0), "an obstacle's size"),
    ];
    for (builder, cause) in wrong {
        assert!(builder.build().unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn a_built_map_says_which_obstacles_gave_way_to_a_road() {
    let map = MapBuilder::new([400.0, 400.0], |_, _| 10.0).road([[-150.0, 0.0], [150.0, 0.0]], 6.0);
    let map =
        map.obstacle([50.0, 0.0], [0.5, 2.0, 30.0], 0.0).obstacle([-50.0, 0.0], [1.0; 3], 0.0);
    assert_eq!(
        map.obstacle([0.0, 40.0], [5.0; 3], 0.0).build_with_notes().unwrap().1,
        [
            "obstacles trimmed off a road: 1, at Xz(50, 0)",
            "obstacles left out, as they stand on a road: 1, at Xz(-50, 0)"
        ]
    );
}

#[test]
fn a_lost_server_leaves_its_last_view_until_another_source_is_inserted() {
    let shell = shell();
    let [first, second] =
        ["a", "b"].map(|data| Served::start(shell.folder(), &format!("s.ron --data {data}")));
    let source = |server: &Served, name| Source::server(&Join::player(&server.url, name)).unwrap();
    let mut app = host(source(&first, "anna"), 60.0);
    let wait = |app: &mut App, what, holds: fn(&mut App) -> bool| {
        eventually(what, || {
            app.update();
            holds(app)
        });
    };
    wait(&mut app, "anna is there", |app| find(app, "anna").is_some());
    first.stop("TERM");
    wait(&mut app, "the loss is told", |app| {
        app.world().resource::<dragnet::Link>().loss().is_some()
    });
    assert!(find(&mut app, "anna").is_some());
    wait(app.insert_resource(source(&second, "ben")), "ben is there", |app| {
        find(app, "ben").is_some() && find(app, "anna").is_none()
    });
}
