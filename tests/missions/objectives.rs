//! Objectives, help, respawning and the helicopter, with escapees whom the test moves.

use std::collections::BTreeSet;

use dragnet::{BodyKind, Life, ObjectiveState, Stage};
use glam::{Vec2, Vec3};

use crate::support::{Play, at_once, straight_road};

const RUNNER: &str = r#"SpawnEscapee(name: "e", at: Xz(0, 300), weapon: true)"#;
const MATE: &str = r#"SpawnEscapee(name: "m", at: Xz(0, 400))"#;

fn mission(objectives: &str, actions: &[&str]) -> Play {
    Play::new(&format!("objectives: [{objectives}],"), &at_once(actions))
}

#[test]
fn objectives_open_in_order_and_in_their_time_and_any_of_their_places_will_do() {
    let objectives = r#"
        (name: "boat", at: [Xz(900, 300)], after: ["call"], opens_in: 30, stay: 10, ends: "escape"),
        (name: "codes", at: [Xz(100, 300)], stay: 20),
        (name: "call", at: [Xz(300, 300), Xz(500, 300)], after: ["codes"], stay: 15)"#;
    let mut play = mission(objectives, &[RUNNER]);
    for early in [(900, 300), (500, 300)] {
        play.teleport("e", early).seconds(20.0);
    }
    play.teleport("e", (100, 300)).seconds(25.0).teleport("e", (500, 315)).seconds(20.0);
    assert_eq!(play.teleport("e", (900, 300)).outcome(), "escape");
    assert_eq!(play.texts("objective.done", "objective"), ["codes", "call", "boat"]);
    assert_eq!(play.texts("objective.done", "who"), ["e"; 3]);
    assert_eq!(play.times("objective.done"), [60.25, 80.25, 120.5]);
    assert_eq!(play.times("objective.opened"), [0.25, 60.25, 110.25]);
    assert_eq!(play.body("e").state, "escaped");
}

#[test]
fn only_the_place_that_the_seed_picks_counts_and_players_learn_it_once_it_is_next() {
    let fields = r#"objectives: [(name: "a", at: [Xz(0, 0)]),
        (name: "b", at: [Xz(-300, 0), Xz(300, 0)], pick: true, after: ["a"], ends: "victory")],"#;
    let scenario = Play::parse(straight_road(), fields, &at_once(&[RUNNER])).unwrap();
    let picks = (0..8).map(|seed| {
        let mut play = Play::of(scenario.with_seed(seed));
        let places = |play: &Play| play.run.simulation().mission().objectives[1].places.clone();
        assert_eq!(places(play.seconds(1.0)).len(), 2);
        let [[x, _]] = places(play.teleport("e", (0, 0)).seconds(1.0))[..] else { panic!() };
        play.teleport("e", (-x as i32, 0)).seconds(2.0);
        assert_eq!(play.run.simulation().stage(), Stage::Breakout);
        assert_eq!(play.teleport("e", (x as i32, 0)).outcome(), "victory");
        assert_eq!(play.texts("round.ended", "outcome"), ["victory"]);
        x as i32
    });
    assert_eq!(picks.collect::<BTreeSet<_>>(), [-300, 300].into());
}

#[test]
fn a_charge_wrecks_its_target_after_the_fuse_and_any_other_end_of_a_target_counts_too() {
    let objective =
        r#"(name: "fuel", at: [Xz(200, 300)], destroy: ["t1", "t2"], stay: 10, ends: "done")"#;
    let trucks = [1, 2].map(|it| format!(r#"SpawnVehicle(name: "t{it}", at: Xz({it}00, 300))"#));
    let mut play = mission(objective, &[RUNNER, &trucks[0], &trucks[1]]);
    play.teleport("e", (104, 300)).seconds(9.0).teleport("e", (150, 300)).seconds(1.0);
    play.teleport("e", (104, 300)).seconds(11.0).teleport("e", (0, 300)).seconds(19.0);
    assert_eq!(
        (play.times("charge.set"), play.times("vehicle.destroyed")),
        (vec![20.25], vec![35.25])
    );
    assert_eq!(play.times("objective.done"), [0.0; 0]);
    assert_eq!(play.act(r#"Destroy("t2")"#).outcome(), "done");
}

#[test]
fn what_is_carried_lies_where_its_carrier_falls_until_another_takes_it_up() {
    let objective = r#"(name: "papers", at: [Xz(100, 300)], carry_to: [Xz(900, 300)], stay: 2, ends: "escape")"#;
    let mut play = mission(objective, &[RUNNER, MATE]);
    play.teleport("m", (900, 300)).teleport("e", (100, 300)).seconds(3.0);
    play.teleport("e", (500, 300)).seconds(1.0).act(r#"Kill("e")"#).seconds(5.0);
    assert_eq!(play.run.simulation().mission().objectives[0].places, [[500.0, 300.0]]);
    play.teleport("m", (502, 300)).seconds(1.0);
    assert_eq!(play.teleport("m", (900, 300)).outcome(), "escape");
    assert_eq!(play.texts("objective.taken", "who"), ["e", "m"]);
    assert_eq!(play.texts("objective.dropped", "who"), ["e"]);
}

const RESCUE: &str = r#"(name: "cell", at: [Xz(0, 400)], free: ["m"], stay: 5),
    (name: "out", at: [Xz(900, 300)], after: ["cell"], bring: ["m"], ends: "escape")"#;

#[test]
fn a_captive_starts_no_round_and_once_freed_must_be_brought_along() {
    let mut play = mission(RESCUE, &[MATE]);
    assert_eq!(play.seconds(2.0).run.simulation().stage(), Stage::Idle);
    assert_eq!(play.body("m").state, "captured");
    play.act(RUNNER).teleport("e", (2, 400)).seconds(6.0).teleport("e", (900, 300)).seconds(5.0);
    assert_eq!((play.texts("person.freed", "by"), play.times("round.ended").len()), (vec!["e"], 0));
    assert_eq!(play.teleport("m", (905, 300)).outcome(), "escape");
    assert_eq!(play.events("round.ended").next().unwrap().get("escaped").unwrap(), 2);
}

#[test]
fn the_round_fails_at_once_when_the_man_whom_it_needs_is_dead() {
    let mut play = mission(RESCUE, &[RUNNER, MATE]);
    assert_eq!(play.seconds(1.0).act(r#"Kill("m")"#).outcome(), "failed");
    let states = play.run.simulation().mission().objectives.into_iter().map(|it| it.state);
    assert_eq!(states.collect::<Vec<_>>(), [ObjectiveState::Failed; 2]);
    assert_eq!(play.times("round.ended"), [1.25]);
}

#[test]
fn guards_who_have_seen_a_prisoner_see_him_anew_once_he_is_free() {
    let guards = r#"SpawnPatrol(name: "p", at: Xz(0, 520), stay: true)"#;
    let mut play = mission(RESCUE, &[MATE, guards, r#"SpawnEscapee(name: "e", at: Xz(900, 0))"#]);
    assert!(play.seconds(20.0).texts("radio.sent", "message").contains(&"stopped"));
    play.act(r#"Do([Protect("e"), Protect("m")])"#).teleport("e", (0, 398)).seconds(10.0);
    assert!(play.texts("person.seen", "who").contains(&"m"));
}

#[test]
fn a_comrade_who_stays_beside_him_revives_the_unconscious_but_not_in_version_1() {
    let revived = |rules: &str| {
        let shooter = r#"SpawnPatrol(name: "p", at: Xz(0, 260), size: 1, facing: 180, stay: true)"#;
        let rules = format!(
            "rules: ({rules} contact: (first_error: 0), wounds: (faint_below: 1, faint_time: 900)),"
        );
        let mut play = Play::new(
            &rules,
            &at_once(&[RUNNER, r#"SpawnEscapee(name: "m", at: Xz(900, 0))"#, shooter]),
        );
        play.until(|play| play.body("e").state != "standing").act(r#"Kill("p")"#);
        assert_eq!(play.body("e").state, "unconscious");
        play.teleport("m", (2, 300)).seconds(6.0).teleport("m", (9, 300)).seconds(1.0);
        play.teleport("m", (2, 300)).seconds(6.0);
        assert_eq!(play.body("e").state, "unconscious", "a break starts it anew");
        play.seconds(3.0).texts("person.revived", "by") == ["m"]
            && play.body("e").state == "standing"
    };
    assert!(revived("") && !revived("version: 1,"));
}

#[test]
fn nobody_is_freed_from_under_a_soldiers_hand() {
    let guard = r#"SpawnBackground(name: "g", at: Xz(0, 404), size: 1)"#;
    let mut play = Play::new("", &at_once(&[RUNNER, MATE, guard, r#"Capture("m")"#]));
    assert_eq!(play.teleport("e", (2, 400)).seconds(20.0).body("m").state, "captured");
    assert_eq!(play.act(r#"Kill("g")"#).seconds(9.0).body("m").state, "standing");
}

#[test]
fn a_player_respawns_as_often_as_the_mission_allows_and_the_round_waits_for_him() {
    let mut play =
        Play::new("respawn: (after: 10, times: 1, at: Xz(700, 100)),", &at_once(&[RUNNER]));
    play.act(r#"Steer(who: "e", control: (fire: (1, 0, 0)))"#)
        .seconds(12.0)
        .act(r#"Kill("e")"#)
        .seconds(5.0);
    let own = play.run.simulation().mission().team.remove(0);
    assert_eq!((own.life, own.respawns_in), (Life::Dead, Some(5.25)));
    let back = play.seconds(6.0).body("e");
    assert_eq!((back.position[0], back.health, back.items["ak74_magazine"]), (700.0, 1.0, 3));
    assert_eq!(play.act(r#"Kill("e")"#).outcome(), "death");
    assert_eq!((play.times("person.respawned"), play.run.report().failures), (vec![22.25], vec![]));
}

#[test]
fn the_helicopter_flies_its_path_lands_on_time_and_leaves_without_a_jump() {
    let objective = r#"(name: "out", at: [Xz(0, 300)], opens_in: 120, stay: 20, ends: "escape",
        helicopter: true, flight_path: [Xz(-1400, -500), Xz(0, -500)])"#;
    let (mut play, mut track) = (mission(objective, &[RUNNER]), Vec::new());
    while play.run.simulation().seconds() < 240.0 {
        track.extend(play.seconds(0.5).run.simulation().body("helicopter"));
    }
    let points: Vec<Vec3> = track.iter().map(|body| body.position.into()).collect();
    assert!(points.windows(2).all(|pair| pair[0].distance(pair[1]) < 27.0));
    let passes =
        |at: Vec2| points.iter().filter(|it| at.distance(Vec2::new(it.x, it.z)) < 14.0).count();
    assert!(passes(Vec2::new(-1380.0, -500.0)) >= 2 && passes(Vec2::new(0.0, -500.0)) >= 2);
    let landed: Vec<_> = track.iter().filter(|body| body.state == "landed").collect();
    assert!(
        (44..=46).contains(&landed.len())
            && landed.iter().all(|it| it.position == [0.0, 10.0, 300.0])
    );
    assert_eq!((track[0].kind, play.times("round.helicopter")), (BodyKind::Aircraft, vec![120.25]));
    assert_eq!(play.run.simulation().body("helicopter"), None);
}

#[test]
fn objectives_that_could_never_work_are_bad_input() {
    let faults = [
        (
            r#"(name: "a", at: [Xz(0, 0)], after: ["codez"])"#,
            r#"after.0: unknown objective "codez""#,
        ),
        (r#"(name: "a", at: [Place("depto")])"#, r#"at.0: unknown place "depto""#),
        (r#"(name: "a", at: [])"#, "at: expected a list of 1"),
        (r#"(name: "a", at: [RandomRoad])"#, "allowed here: Xz"),
        (
            r#"(name: "a", at: [Xz(0, 0)], after: ["b"]), (name: "b", at: [Xz(0, 0)], after: ["a"])"#,
            "after itself",
        ),
        (
            r#"(name: "a", at: [Xz(0, 0)]), (name: "a", at: [Xz(0, 0)])"#,
            "another objective is named",
        ),
        (r#"(name: "a", at: [Xz(0, 0)], destroy: ["e"])"#, r#"unknown vehicle or soldier "e""#),
        (r#"(name: "a", at: [Xz(0, 0)], free: ["x"])"#, r#"unknown escapee "x"; allowed: "e""#),
        (r#"(name: "a", at: [Xz(0, 0)], free: ["e"], carry_to: [Xz(1, 1)])"#, "only one of"),
        (r#"(name: "a", at: [Xz(0, 0), Xz(9, 9)], helicopter: true)"#, "pick: true"),
        (r#"(name: "a", at: [Xz(0, 0)], stay: -1)"#, "stay: -1 is out of range"),
    ];
    for (objectives, words) in faults {
        let fault = Play::fault(&format!("objectives: [{objectives}],"), &at_once(&[RUNNER]));
        assert!(fault.contains(words), "{fault}");
    }
}
