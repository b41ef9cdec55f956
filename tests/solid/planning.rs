//! Bots, guards, patrols and `check` go by the real way.

use dragnet_map::Cover;
use dragnet_sim::{Errand, Footpaths, Means};
use glam::Vec2;

use super::{gated_pen, line, on, pen, warnings};
use crate::support::{Play, at_once, flat, straight_road};

fn bot(name: &str, (x, z): (i32, i32)) -> String {
    at_once(&[&format!("SpawnEscapee(name: {name:?}, at: Xz({x}, {z}), bot: true)")])
}

fn escape_at(sites: &str) -> String {
    format!(r#"objectives: [(name: "out", at: [{sites}], radius: 5, ends: "escape")],"#)
}

#[test]
fn a_bot_cuts_a_fence_only_when_that_is_his_best_way() {
    for (end, cuts) in [(20, 0), (900, 1)] {
        let fence = format!("barriers: [(kind: Fence, along: [Xz(-{end}, 200), Xz({end}, 200)])],");
        let mut play = Play::new(&(fence + &escape_at("Xz(0, 300)")), &bot("b", (0, 100)));
        assert_eq!((play.outcome().as_str(), play.count("barrier.breached")), ("escape", cuts));
    }
}

#[test]
fn bots_choose_a_place_that_they_can_reach_on_any_seed() {
    let fields = pen("Wall") + &escape_at("Xz(0, 200), Xz(150, 100), Xz(5, 205)");
    let scenario = Play::parse(straight_road(), &fields, &bot("b", (0, 100))).unwrap();
    (1..=6).for_each(|seed| assert_eq!(Play::of(scenario.with_seed(seed)).outcome(), "escape"));
}

#[test]
fn bots_go_on_without_one_who_is_shut_in_and_he_follows_once_he_can() {
    let bots = bot("a", (30, 200)) + &bot("b", (0, 200));
    let mut play = Play::new(&(pen("Hedge") + &escape_at("Xz(400, 200)")), &bots);
    assert!(play.outcome() == "escape" && play.body("b").odometer < 1.0);
    let door = at_once(&[r#"PlaceObstacle(name: "door", at: Xz(20, 200), size: (1, 3, 8))"#]);
    let mut play = Play::new(
        &(gated_pen("Wall", "Open") + &escape_at("Xz(100, 200)")),
        &(door + &bot("b", (0, 200))),
    );
    assert_eq!(play.seconds(100.0).act(r#"Remove("door")"#).outcome(), "escape");
}

#[test]
fn a_goal_or_a_start_that_is_shut_in_is_found_out_in_a_few_steps_however_large_the_map() {
    let footpaths =
        Footpaths::new(Play::parse(straight_road(), &pen("Wall"), "").unwrap().setup().map.clone());
    let (inside, outside) = (Vec2::new(0.0, 200.0), Vec2::new(-1300.0, 0.0));
    for (from, to) in [(outside, inside), (inside, outside)] {
        let errand =
            Errand { within: 10.0, ..Errand::new(footpaths.map().on_top(from), to, Means::Force) };
        assert!(!footpaths.way(errand, 2_000).unwrap().arrives);
    }
}

#[test]
fn a_guard_leaves_for_a_noise_behind_a_wall_only_if_the_way_round_is_short() {
    for (end, leaves) in [(10, true), (200, false)] {
        let mut play = Play::new(
            &format!("barriers: [(kind: Wall, along: [Xz(-{end}, 200), Xz({end}, 200)])],"),
            "",
        );
        play.act(r#"SpawnPatrol(name: "p", at: Xz(0, 180), size: 2, stay: true)"#).seconds(2.0);
        play.act("Noise(at: Xz(0, 230), metres: 200)").seconds(30.0);
        assert_eq!((play.count("sound.heard"), play.count("unit.reacted") > 0), (1, leaves));
    }
}

#[test]
fn a_patrol_walks_the_rest_of_its_loop_while_a_point_is_shut_and_all_of_it_again_after() {
    let mut play = Play::new(&gated_pen("Wall", "Open"), "");
    play.act(r#"PlaceObstacle(name: "door", at: Xz(20, 200), size: (1, 3, 8))"#);
    play.act(r#"SpawnPatrol(name: "p", at: Xz(60, 160), size: 2, stay: true)"#);
    play.act(r#"Order(who: "p", order: Patrol([Xz(60, 160), Xz(0, 200), Xz(60, 240)]))"#)
        .seconds(500.0);
    let inside = |play: &Play| {
        play.events("unit.arrived")
            .filter(|it| matches!(it.event(), Some(dragnet::GameEvent::UnitArrived { x: 0.0, .. })))
            .count()
    };
    assert!(
        play.count("unit.blocked") >= 2 && play.count("unit.arrived") >= 4 && inside(&play) == 0
    );
    assert!(inside(play.act(r#"Remove("door")"#).seconds(300.0)) > 0);
}

#[test]
fn a_walker_finds_the_one_gap_in_a_long_barrier_and_the_way_through_a_maze() {
    let gap = r#"gates: [(name: "far", at: Xz(700, 270), width: 1.5)],"#;
    let mut play = Play::new(&(line("Hedge") + gap), "");
    play.escapee("e", (0.0, 150.0)).act(r#"Walk(who: "e", to: Xz(0, 250))"#).seconds(800.0);
    assert!(
        play.xz("e") == Vec2::new(0.0, 250.0) && play.body("e").odometer < 1550.0,
        "{}",
        play.body("e").odometer
    );
    let turns = (0..40).map(|it| Vec2::from_angle(it as f32 * 0.7) * (6.0 + 0.45 * it as f32));
    let spiral: String = turns.map(|at| format!("Xz({}, {}),", at.x, at.y)).collect();
    let mut play = on(
        flat(200.0, 200.0).build(),
        &format!("barriers: [(kind: Wall, along: [{spiral}])],"),
        "",
    );
    play.escapee("e", (60.0, 60.0)).act(r#"Walk(who: "e", to: Xz(0, 0))"#).seconds(400.0);
    assert!(play.xz("e") == Vec2::ZERO && play.body("e").odometer > 300.0);
}

#[test]
fn check_says_what_cannot_be_reached_and_why() {
    let warned = |fields: String, actions: &[&str]| {
        warnings(&(fields + &escape_at("Xz(0, 200)")), &(bot("b", (0, 100)) + &at_once(actions)))
    };
    assert!(warned(pen("Wall"), &[]).contains(r#"objective "out", at (0, 200), is out of reach"#));
    assert!(warned(pen("Fence"), &[]).contains("only by cutting a fence"));
    assert!(
        warned(gated_pen("Wall", "Locked"), &[]).contains(r#"only through the locked gate "east""#)
    );
    let (door, open) = (
        r#"PlaceObstacle(name: "door", at: Xz(20, 200), size: (1, 3, 8))"#,
        r#"Gate(name: "east", state: Open)"#,
    );
    assert!(warned(gated_pen("Wall", "Shut"), &[door]).contains("out of reach"));
    assert_eq!(warned(gated_pen("Wall", "Shut"), &[door, r#"Remove("door")"#]), "");
    assert_eq!(warned(gated_pen("Wall", "Locked"), &[open]) + &warned(pen("LowWall"), &[]), "");
    let mut moat = flat(800.0, 800.0);
    moat.terrain.cover_strip(Vec2::new(-400.0, 150.0), Vec2::new(400.0, 150.0), 15.0, Cover::Water);
    let scenario = Play::parse(moat.build().into(), &escape_at("Xz(0, 200)"), &bot("b", (0, 100)));
    assert!(scenario.unwrap().warnings().join("").contains("out of reach"));
}
