//! Gates, gaps and obstacles on a server: working them, predicting them, and who is told of them.

use bevy::prelude::*;
use dragnet::server::Server;
use dragnet::view::{Landscape, Playback};
use dragnet::{BarrierStatus, Control, GateState, PlacedObstacle, PlayerRequest, Pose, Work};

use super::hosted_server::{Please, builder, obliging, protocol};
use crate::support::Game;

/// A player starts at (0, 20), with the wall 4 m to his east. The far gate is in the open, and the hidden one behind the wall.
const YARD: &str = r#"
    barriers: [
        (kind: Wall, along: [Xz(4, 10), Xz(4, 90)]),
        (kind: Fence, along: [Xz(-4, 11), Xz(-4, 41)]),
        (kind: Wall, along: [Xz(-1000, 10), Xz(-1000, 40)]),
        (kind: Fence, along: [Xz(60, 50), Xz(60, 80)]),
        (kind: Wall, along: [Xz(-400, 10), Xz(-400, 90)]),
    ],
    gates: [
        (name: "near", at: Xz(4, 20)),
        (name: "far", at: Xz(-1000, 20)),
        (name: "hidden", at: Xz(60, 70)),
        (name: "in_sight", at: Xz(-400, 50)),
    ],"#;

fn start(fields: &str, actions: &[&str]) -> (Server, Game) {
    let server = builder(&format!("{YARD} {fields}"), actions).plugin(obliging).start().unwrap();
    let anna = Game::join(&server.join("anna"), protocol);
    (server, anna)
}

fn status(game: &Game) -> &BarrierStatus {
    game.app.world().resource()
}

fn gate(game: &Game, name: &str) -> GateState {
    let mut gates = game.app.world().resource::<Landscape>().gates(status(game));
    gates.find(|it| it.name == name).unwrap().state
}

fn obstacles(game: &mut Game) -> Vec<String> {
    let world = game.app.world_mut();
    world.query::<&PlacedObstacle>().iter(world).map(|it| it.name.clone()).collect()
}

fn told(game: &Game) -> Vec<&str> {
    let is_of_solids =
        |kind: &&str| ["gate.", "barrier.", "obstacle."].iter().any(|it| kind.starts_with(it));
    game.journal.iter().map(|it| it.kind()).filter(is_of_solids).collect()
}

/// Has the server act, and waits until every player has had several turns to notice it.
fn settle(game: &mut Game, actions: &str) {
    let said = game.count("message.said");
    game.send(Please(format!(r#"Do([{actions}, Say(text: "done")])"#)));
    game.until("it is done", |it| it.count("message.said") > said);
    let seconds = |game: &Game| game.app.world().resource::<Playback>().seconds();
    let then = seconds(game);
    game.until("time passes", |it| seconds(it) > then + 1.0);
}

/// Steps that the server had yet to take may move him on, so it asks again now and then.
fn go_to(game: &mut Game, name: &str, (x, z): (i32, i32)) {
    let (mut frames, mut there) = (0, 0);
    game.until("he is there, and stays", |it| {
        let is_there = it.at(name).xz().distance(IVec2::new(x, z).as_vec2()) < 0.01;
        if !is_there && frames % 50 == 0 {
            it.send(Please(format!("Teleport(who: {name:?}, to: Xz({x}, {z}))")));
        }
        (frames, there) = (frames + 1, if is_there { there + 1 } else { 0 });
        there > 20
    });
}

/// Where 0.9 s of running would take her, in frames that are too quick for the server to have a say.
/// Then she stands until the two agree.
fn predicted_run(anna: &mut Game, east: f32) -> f32 {
    let predicted = anna.at_rate(100.0).steer(Control::walking(east, 0.0)).frames(90).at("anna").x;
    anna.steer(Control::default()).app.insert_resource(bevy::time::TimeUpdateStrategy::Automatic);
    let on_server = |it: &mut Game| Vec3::from(it.get::<Pose>("anna").unwrap().position);
    let mut agreed = 0;
    anna.until("the two agree", |it| {
        agreed = if it.at("anna").distance(on_server(it)) < 0.001 { agreed + 1 } else { 0 };
        agreed > 20
    });
    predicted
}

#[test]
fn a_wall_and_a_shut_gate_stop_her_prediction_and_she_opens_the_gate_and_walks_through() {
    // She would open a gate that is only shut by running into it.
    let (_server, mut anna) = start("", &[r#"Gate(name: "near", state: Locked)"#]);
    for z in [30, 20] {
        go_to(&mut anna, "anna", (2, z));
        assert!((3.0..3.8).contains(&predicted_run(&mut anna, 1.0)));
        assert!(anna.at("anna").x < 3.8);
    }
    settle(&mut anna, r#"Gate(name: "near", state: Shut)"#);
    anna.send(PlayerRequest::Open).until("she is at work", |it| {
        it.status()
            .unwrap()
            .work
            .is_some_and(|it| it.kind == Work::Opening && it.seconds_left <= 2.0)
    });
    anna.until("it is open", |it| {
        gate(it, "near") == GateState::Open && it.count("gate.opened") == 1
    });
    assert_eq!(
        anna.journal.iter().find(|it| it.kind() == "gate.opened").unwrap().text("who"),
        Some("anna")
    );
    assert!(predicted_run(&mut anna, 1.0) > 7.0);
    anna.steer(Control::walking(1.0, 0.0)).until("the server has her through", |it| {
        it.get::<Pose>("anna").unwrap().position[0] > 7.0
    });
}

#[test]
fn she_cuts_a_fence_and_her_prediction_takes_her_through_the_gap() {
    let (_server, mut anna) = start("", &[]);
    go_to(&mut anna, "anna", (-3, 24));
    assert!(predicted_run(&mut anna, -1.0) > -4.0);
    anna.send(PlayerRequest::Cut).until("she is at work", |it| {
        it.status()
            .unwrap()
            .work
            .is_some_and(|it| it.kind == Work::Cutting && it.seconds_left < 19.0)
    });
    anna.until("there is a gap", |it| {
        status(it).gaps.len() == 1 && told(it) == ["barrier.breached"]
    });
    assert!(predicted_run(&mut anna, -1.0) < -7.0);
    anna.steer(Control::walking(-1.0, 0.0)).until("the server has her through", |it| {
        it.get::<Pose>("anna").unwrap().position[0] < -7.0
    });
}

#[test]
fn she_is_told_nothing_of_a_gate_that_is_far_or_hidden_until_she_comes_to_it() {
    let (server, mut anna) = start("", &[]);
    let mut ben = Game::join(&server.join("ben"), protocol);
    go_to(&mut ben, "ben", (-995, 20));
    settle(&mut anna, r#"Gate(name: "far", state: Open), Gate(name: "hidden", state: Open)"#);
    assert_eq!((status(&anna), told(&anna)), (&BarrierStatus::default(), vec![]));
    ben.until("he sees the one by him", |it| {
        gate(it, "far") == GateState::Open && told(it) == ["gate.opened"]
    });

    go_to(&mut anna, "anna", (20, 70));
    anna.until("she sees it", |it| gate(it, "hidden") == GateState::Open);
    go_to(&mut anna, "anna", (0, 20));
    settle(&mut anna, r#"Gate(name: "hidden", state: Shut)"#);
    assert_eq!((gate(&anna, "hidden"), told(&anna)), (GateState::Open, vec![]));
}

#[test]
fn from_afar_she_sees_a_gate_open_and_shut_but_not_whether_it_is_locked() {
    let (_server, mut anna) = start("", &[]);
    settle(&mut anna, r#"Gate(name: "in_sight", state: Open)"#);
    assert_eq!(gate(&anna, "in_sight"), GateState::Open);
    settle(&mut anna, r#"Gate(name: "in_sight", state: Locked)"#);
    assert_eq!(
        (gate(&anna, "in_sight"), told(&anna)),
        (GateState::Shut, vec!["gate.opened", "gate.shut"])
    );
    go_to(&mut anna, "anna", (-395, 50));
    anna.until("she is near enough to tell", |it| gate(it, "in_sight") == GateState::Locked);
}

#[test]
fn the_night_hides_a_gate_that_she_sees_by_day() {
    let (_server, mut anna) = start(r#"start_time: "23:30","#, &[]);
    settle(&mut anna, r#"Gate(name: "in_sight", state: Open)"#);
    assert_eq!((gate(&anna, "in_sight"), told(&anna)), (GateState::Shut, vec![]));
}

#[test]
fn she_is_not_told_who_opened_a_gate_unless_she_is_shown_him() {
    // From 400 m she sees a gate, but not a man.
    let guard = r#"SpawnPatrol(name: "guard", at: Xz(-402, 50), size: 1, stay: true)"#;
    let (_server, mut anna) = start("", &[guard]);
    anna.send(Please(r#"Order(who: "guard", order: Patrol([Xz(-390, 50), Xz(-410, 50)]))"#.into()));
    anna.until("it opens", |it| it.count("gate.opened") > 0);
    let opened = anna.journal.iter().find(|it| it.kind() == "gate.opened").unwrap();
    assert_eq!((opened.text("gate"), opened.text("who")), (Some("in_sight"), None));
}

#[test]
fn an_obstacle_at_a_secret_place_is_sent_only_once_she_is_there_and_stays_as_she_left_it() {
    let fields = r#"objectives: [
        (name: "codes", at: [Xz(0, 400)]),
        (name: "safe", at: [Xz(1200, 300)], after: ["codes"])],"#;
    let (_server, mut anna) = start(fields, &[]);
    settle(&mut anna, r#"PlaceObstacle(name: "crate", at: Objective("safe"), size: (1, 1, 1))"#);
    assert_eq!((obstacles(&mut anna).len(), told(&anna).len()), (0, 0));
    go_to(&mut anna, "anna", (1100, 300));
    anna.until("she sees it", |it| obstacles(it) == ["crate"]);
    go_to(&mut anna, "anna", (0, 20));
    settle(&mut anna, r#"Remove("crate")"#);
    assert_eq!((obstacles(&mut anna).len(), told(&anna).len()), (1, 0));
    go_to(&mut anna, "anna", (1100, 300));
    anna.until("she sees that it has gone", |it| obstacles(it).is_empty());
}

#[test]
fn a_spectator_is_told_of_all_and_a_new_round_puts_all_back() {
    let fields = format!(r#"{YARD} until: After(event: "obstacle.removed"),"#);
    let server =
        builder(&fields, &[]).plugin(obliging).admin_token("the-admin-token").start().unwrap();
    let mut anna = Game::join(&server.join("anna"), protocol);
    let join = dragnet::Join::spectator(&server.url(), "the-admin-token");
    let mut watcher = Game::on(dragnet::view::Source::server(&join).unwrap(), protocol);
    let crates = r#"PlaceObstacle(name: "a", at: Xz(0, 25), size: (1, 1, 1)), PlaceObstacle(name: "b", at: Xz(900, 25), size: (1, 1, 1))"#;
    settle(
        &mut anna,
        &format!(r#"Gate(name: "near", state: Open), Gate(name: "far", state: Open), {crates}"#),
    );
    watcher.until("he has all four", |it| status(it).gates.len() == 2 && obstacles(it).len() == 2);
    assert_eq!((status(&anna).gates.len(), obstacles(&mut anna).len()), (1, 1));
    anna.send(Please(r#"Remove("b")"#.into()));
    for game in [&mut anna, &mut watcher] {
        game.until("the next round", |it| status(it).gates.is_empty() && obstacles(it).is_empty());
    }
    go_to(&mut anna, "anna", (2, 20));
    assert!(predicted_run(&mut anna, 1.0) < 3.8);
}
