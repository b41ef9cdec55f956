//! What each kind of barrier does to people, sight and rounds, and how one is written.

use dragnet::Reason;

use super::{line, on, pen, warnings};
use crate::support::{Play, at_once, walled};

#[test]
fn each_kind_stops_a_player_or_lets_him_climb_in_two_seconds() {
    let headway = |fields: &str| {
        let mut play = Play::new(fields, "");
        play.escapee("e", (0.0, 190.0)).steer("e", "walk: (-0.0995, 0.995)").seconds(10.0).xz("e").y
            - 190.0
    };
    for kind in ["Wall", "Fence", "Hedge"] {
        assert!((8.5..9.7).contains(&headway(&line(kind))), "{kind}");
    }
    let (open, climbed) = (headway(""), headway(&line("LowWall")));
    let lost = (open - climbed) / (open / 10.0);
    assert!((1.6..2.1).contains(&lost), "{lost} s");
}

#[test]
fn each_kind_hides_a_man_or_does_not() {
    let is_seen = |kind: &str, stance: &str| {
        let mut play = Play::new(&line(kind), "");
        play.escapee("e", (0.0, 201.2))
            .act(&format!(r#"Stance(who: "e", stance: {stance})"#))
            .seconds(2.0);
        play.act(r#"SpawnPatrol(name: "p", at: Xz(0, 170), facing: 180, size: 1, stay: true)"#);
        play.seconds(6.0).count("person.seen") > 0
    };
    assert_eq!(
        ["Wall", "LowWall", "Fence", "Hedge"].map(|it| is_seen(it, "Standing")),
        [false, true, true, false]
    );
    assert_eq!(["LowWall", "Fence"].map(|it| is_seen(it, "Crouched")), [false, true]);
}

#[test]
fn each_kind_stops_rounds_or_does_not() {
    let hits = |kind: &str, stance: &str| {
        let mut play = Play::new(&line(kind), "");
        play.act(r#"SpawnVehicle(name: "v", at: Xz(0, 204), facing: 90, kind: "uaz_pkm")"#);
        play.act(r#"SpawnEscapee(name: "e", at: Xz(0, 195), weapon: true)"#);
        play.steer("e", &format!("stance: {stance}"))
            .seconds(2.0)
            .steer("e", "fire: (0, 0, 1)")
            .seconds(3.0);
        assert!(play.count("weapon.fired") > 0);
        play.body("v").health < 1.0
    };
    assert_eq!(
        ["Wall", "LowWall", "Fence", "Hedge"].map(|it| hits(it, "Standing")),
        [false, true, true, true]
    );
    assert!(!hits("LowWall", "Crouched"));
}

#[test]
fn a_cut_takes_twenty_seconds_and_leaves_a_gap() {
    let mut play = Play::new(&pen("Fence"), "");
    play.escapee("e", (3.0, 184.0));
    assert_eq!(play.refusal(r#"Cut("e")"#), Some(Reason::OutOfReach));
    play.teleport("e", (3, 181)).act(r#"Cut("e")"#).seconds(10.0).act(r#"Cut("e")"#).seconds(11.0);
    assert!((play.times("barrier.breached")[0] - 20.0).abs() < 0.1);
    assert_eq!(play.texts("barrier.breached", "who"), ["e"]);
    play.act(r#"Walk(who: "e", to: Xz(0, 150))"#).seconds(30.0);
    assert_eq!(play.xz("e"), [0.0, 150.0].into());
}

#[test]
fn a_cut_that_is_left_comes_to_nothing_and_only_a_fence_can_be_cut() {
    let mut play = Play::new(&pen("Fence"), "");
    play.escapee("e", (3.0, 181.0))
        .act(r#"Cut("e")"#)
        .seconds(15.0)
        .steer("e", "walk: (0, 1)")
        .seconds(20.0);
    assert_eq!(play.count("barrier.breached"), 0);
    for kind in ["Wall", "LowWall", "Hedge"] {
        let refusal = Play::new(&pen(kind), "").escapee("e", (3.0, 181.0)).refusal(r#"Cut("e")"#);
        assert_eq!(refusal, Some(Reason::OutOfReach));
    }
}

#[test]
fn a_cut_is_heard_for_thirty_metres() {
    let is_heard = |away: i32| {
        let mut play = Play::new(&format!("visibility: 5, {}", pen("Fence")), "");
        play.act(&format!(
            r#"SpawnPatrol(name: "p", at: Xz(3, {}), size: 1, stay: true)"#,
            181 - away
        ));
        play.escapee("e", (3.0, 181.0)).act(r#"Cut("e")"#).seconds(21.0).count("sound.heard") > 0
    };
    assert_eq!([28, 32].map(is_heard), [true, false]);
}

#[test]
fn a_patrol_that_sees_a_new_gap_reports_it_once_and_hq_learns_of_it_only_then() {
    let mut play = Play::new(&pen("Fence"), "");
    play.escapee("e", (3.0, 181.0)).act(r#"Cut("e")"#).seconds(21.0).teleport("e", (-1400, 500));
    play.act(r#"SpawnPatrol(name: "p", at: Xz(300, 160), facing: 270, size: 2, stay: true)"#)
        .seconds(30.0);
    assert_eq!(["barrier.breached", "gap.found", "belief.new"].map(|it| play.count(it)), [1, 0, 0]);
    play.act(r#"Order(who: "p", order: Patrol([Xz(-60, 160), Xz(60, 160)]))"#).seconds(500.0);
    assert_eq!(play.texts("gap.found", "by"), ["p"]);
    assert!(
        play.texts("radio.delivered", "message").contains(&"gap") && play.count("belief.new") == 1
    );
}

#[test]
fn a_barrier_that_is_wrongly_written_is_refused_with_its_position() {
    let fault = |fields: &str| Play::fault(&format!("barriers: [(kind: Wall, {fields})],"), "");
    assert!(fault("along: [Xz(0, 0), Xz(0, 700)]").contains("(0, 700) is off the map"));
    assert!(fault("along: [Xz(0, 0)]").contains("2 points or more"));
    assert!(fault("along: []").contains("2 points or more"));
    assert!(fault("along: [Xz(0, 0), Xz(5, 0)], closed: true").contains("3 points or more"));
    assert!(fault("along: [Xz(4, 9), Xz(4, 9)]").contains("all its points are at (4, 9)"));
    assert!(fault("along: [Xz(0, 0), Xz(5, 0)], height: NaN").contains("height"));
    assert!(fault("along: [Xz(0, 0), RandomRoad]").contains("Xz, LonLat or Place"));
    let tangle = fault(&format!("along: [{}]", "Xz(1, 70), Xz(30, 71),".repeat(40)));
    assert!(tangle.contains("too much barrier round ("), "{tangle}");
    let endless = fault(&format!("along: [{}]", "Xz(-1400, 50), Xz(1400, 50),".repeat(20)));
    assert!(endless.contains("from (-1400, 50) is 109 km long"), "{endless}");
}

#[test]
fn a_barrier_across_a_building_gets_a_warning_and_one_that_ends_against_it_does_not() {
    let mut blueprint = crate::support::flat(400.0, 400.0);
    let (centre, half_size) = ([50.0, 60.0].into(), [6.0, 4.0].into());
    blueprint.scenery.buildings.push(dragnet_map::Building {
        centre,
        axis: glam::Vec2::X,
        half_size,
        height: 5.0,
    });
    let map = std::sync::Arc::new(blueprint.build());
    let warned = |east: i32| {
        let fields = format!("barriers: [(kind: Fence, along: [Xz(0, 60), Xz({east}, 60)])],");
        Play::parse(map.clone(), &fields, "").unwrap().warnings().join("\n")
    };
    assert!(
        warned(90).contains("runs across a building at (45, 60)")
            && !warned(44).contains("building")
    );
    assert_eq!(warnings(&pen("Wall"), ""), "");
}

#[test]
fn a_man_walks_through_a_slit_between_a_fence_and_a_building() {
    let fence = "barriers: [(kind: Fence, along: [Xz(50.9, 101), Xz(1500, 101)]), (kind: Hedge, along: [Xz(-1500, 101), Xz(-50, 101)])],";
    let lines = at_once(&[
        r#"SpawnEscapee(name: "e", at: Xz(0, 80))"#,
        r#"Walk(who: "e", to: Xz(0, 120))"#,
    ]);
    assert_eq!(
        on(walled(&[((0.0, 101.0), 100.0, 3.0)]), fence, &lines).seconds(80.0).xz("e"),
        [0.0, 120.0].into()
    );
}
