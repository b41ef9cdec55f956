//! Who opens a gate, and who shuts it.

use dragnet::Reason;
use dragnet_sim::{Engine, Simulation};

use super::{gated_pen, on, pen};
use crate::support::{DISPATCH, Play, at_once, road, straight_road};

const ACROSS_THE_ROAD: &str = r#"
    barriers: [(kind: Wall, along: [Xz(-600, -600), Xz(-600, 600)])],
    gates: [(name: "road", at: Xz(-600, 0), width: 9, state: Locked)],"#;

#[test]
fn an_escapee_opens_a_shut_gate_in_two_seconds_whether_he_is_sent_or_steered() {
    for action in [
        r#"Walk(who: "e", to: Xz(30, 200))"#,
        r#"Steer(who: "e", control: (walk: (1, 0)))"#,
        r#"Open("e")"#,
    ] {
        let mut play = Play::new(&gated_pen("Wall", "Shut"), "");
        play.escapee("e", (19.0, 200.5)).act(action).seconds(1.9);
        assert!(play.count("gate.opened") == 0 && play.xz("e").x < 20.0, "{action}");
        play.seconds(15.0);
        assert!(play.times("gate.opened")[0] < 3.5 && play.count("gate.shut") == 0, "{action}");
        assert_eq!(
            [play.texts("gate.opened", "gate"), play.texts("gate.opened", "who")],
            [["east"], ["e"]]
        );
        assert!(play.xz("e").x > 25.0 || action.starts_with("Open"), "{action}");
    }
}

#[test]
fn a_locked_gate_holds_an_escapee_until_the_script_opens_it() {
    let mut play = Play::new(&gated_pen("Fence", "Locked"), "");
    play.escapee("sent", (0.0, 200.0)).act(r#"Walk(who: "sent", to: Xz(40, 200))"#);
    play.escapee("steered", (10.0, 201.0)).steer("steered", "walk: (1, 0)").seconds(60.0);
    assert!(
        play.xz("sent").x < 20.0 && play.xz("steered").x < 20.0 && play.count("gate.opened") == 0
    );
    play.act(r#"Gate(name: "east", state: Open)"#)
        .act(r#"Walk(who: "sent", to: Xz(40, 200))"#)
        .seconds(20.0);
    assert!(play.xz("sent").x == 40.0 && play.xz("steered").x > 40.0);
    assert!(play.count("gate.opened") == 1 && play.texts("gate.opened", "who").is_empty());
}

#[test]
fn forcing_a_lock_takes_thirty_noisy_seconds_and_he_can_shut_the_gate_again() {
    let mut play = Play::new(&format!("visibility: 5, {}", gated_pen("Wall", "Locked")), "");
    play.act(r#"SpawnPatrol(name: "p", at: Xz(110, 200), size: 1, stay: true)"#);
    play.escapee("e", (19.0, 200.0)).act(r#"Open("e")"#).seconds(31.0);
    assert!((play.times("gate.opened")[0] - 30.0).abs() < 0.1 && play.count("sound.heard") > 0);
    assert_eq!(play.act(r#"Open("e")"#).seconds(3.0).texts("gate.shut", "who"), ["e"]);
    assert_eq!(play.teleport("e", (0, 200)).refusal(r#"Open("e")"#), Some(Reason::OutOfReach));
}

#[test]
fn a_patrol_opens_a_locked_gate_and_locks_it_behind_its_last_man() {
    let mut play = Play::new(&gated_pen("Wall", "Locked"), "");
    play.act(r#"SpawnPatrol(name: "p", at: Xz(-60, 170), size: 6, stay: true)"#);
    play.act(r#"Order(who: "p", order: MoveTo(Xz(-12, 200)))"#).seconds(150.0);
    assert_eq!(["gate.opened", "gate.shut", "unit.arrived"].map(|it| play.count(it)), [1; 3]);
    assert!(play.xz("p/operator").distance([0.0, 200.0].into()) < 19.0);
    play.act(r#"Kill("p")"#).escapee("e", (15.0, 200.0)).steer("e", "walk: (1, 0)").seconds(10.0);
    assert!(play.xz("e").x < 20.0);
}

#[test]
fn a_locked_gate_of_any_width_and_angle_opens_for_a_convoy_and_shuts_behind_it() {
    let narrow = ACROSS_THE_ROAD.replace("width: 9", "width: 2");
    let askew = ACROSS_THE_ROAD
        .replace("width: 9,", "")
        .replace("Xz(-600, -600), Xz(-600, 600)", "Xz(-700, -100), Xz(-500, 100)");
    for fields in
        [ACROSS_THE_ROAD, &narrow, &askew, &narrow.replace("Xz(-600, 0)", "Xz(-600, -2.5)")]
    {
        let mut play = Play::new(fields, &at_once(&[DISPATCH]));
        play.until(|it| it.count("convoy.ended") > 0);
        assert_eq!(
            ["vehicle.arrived", "vehicle.collided"].map(|it| play.count(it)),
            [6, 0],
            "{fields}"
        );
        assert!(
            play.count("gate.opened") > 0 && play.count("gate.opened") == play.count("gate.shut")
        );
    }
}

#[test]
fn an_escapee_who_is_sent_to_drive_stops_for_a_locked_gate_and_passes_a_shut_one() {
    for (state, passes) in [("Locked", false), ("Shut", true)] {
        let mut play = Play::new(&ACROSS_THE_ROAD.replace("Locked", state), "");
        play.act(r#"SpawnVehicle(name: "v", at: Xz(-900, 1.5), facing: 90, kind: "uaz_pkm")"#);
        play.escapee("e", (-900.0, 4.0))
            .act(r#"Enter("e")"#)
            .act(r#"Drive(who: "e", to: Xz(-400, 0))"#)
            .seconds(70.0);
        assert_eq!((play.xz("v").x > -600.0, play.count("vehicle.collided")), (passes, 0));
    }
}

#[test]
fn a_gate_that_shuts_in_a_walkers_face_stops_him() {
    let mut play = Play::new(&gated_pen("Wall", "Open"), "");
    play.escapee("e", (0.0, 200.0))
        .act(r#"Walk(who: "e", to: Xz(40, 200))"#)
        .until(|it| it.xz("e").x > 18.5);
    assert!(play.act(r#"Gate(name: "east", state: Locked)"#).seconds(30.0).xz("e").x < 20.0);
}

#[test]
fn a_gate_that_is_wrongly_written_is_refused() {
    let fault = |gates: &str| Play::fault(&format!("{} gates: [{gates}],", pen("Wall")), "");
    assert!(
        fault(r#"(name: "g", at: Xz(0, 200))"#).contains("no barrier is within 3 m of (0, 200)")
    );
    assert!(fault(r#"(name: "g", at: Xz(20, 200), width: 0.2)"#).contains("1.5 to 50"));
    assert!(
        fault(r#"(name: "g", at: Xz(20, 200)), (name: "g", at: Xz(-20, 200))"#)
            .contains("another gate")
    );
    let line = at_once(&[r#"Gate(name: "west", state: Open)"#]);
    assert!(
        Play::fault(&gated_pen("Wall", "Shut"), &line)
            .contains(r#"unknown gate "west"; allowed: "east""#)
    );
}

#[test]
fn a_run_with_gates_and_gaps_is_the_same_when_it_is_saved_again_and_again() {
    let fields = r#"compounds: [(name: "c", at: Xz(0, 200), kind: Fence)],"#;
    let setup = Play::parse(straight_road(), fields, "").unwrap().setup().clone();
    let script = [
        (0, r#"SpawnPatrol(name: "p", at: Xz(30, 170), size: 2, stay: true)"#),
        (0, r#"Order(who: "p", order: Patrol([Xz(0, 200), Xz(40, 230)]))"#),
        (0, r#"SpawnEscapee(name: "e", at: Xz(-21, 200))"#),
        (0, r#"Protect("e")"#),
        (1, r#"Cut("e")"#),
        (5, r#"SpawnVehicle(name: "v", at: Xz(5, 240), facing: 0)"#),
        (5, r#"SpawnEscapee(name: "d", at: Xz(8, 240))"#),
        (5, r#"Protect("d")"#),
        (6, r#"Enter("d")"#),
        (300, r#"Steer(who: "d", control: (throttle: 0.4, brake: 0))"#),
        (1290, r#"Walk(who: "e", to: Xz(0, 195))"#),
        (1500, r#"Gate(name: "c/gate", state: Open)"#),
        (1800, r#"Gate(name: "c/gate", state: Shut)"#),
    ];
    let ends = [false, true].map(|reloads| {
        let mut sim = Simulation::new(setup.clone());
        for tick in 0..2400 {
            let due = script.iter().filter(|line| line.0 == tick);
            due.for_each(|line| sim.apply(&dragnet::parse_action(line.1).unwrap()).unwrap());
            (reloads && tick % 60 < 2).then(|| sim.reload().unwrap());
            sim.step();
        }
        (
            sim.state_hash(),
            sim.take_journal().iter().filter(|it| it.kind() == "barrier.breached").count(),
        )
    });
    assert!(ends[0] == ends[1] && ends[0].1 >= 2, "{ends:?}");
}

#[test]
fn a_walker_takes_the_gate_before_him_and_not_the_way_round_a_short_wall() {
    let fields = r#"barriers: [(kind: Wall, along: [Xz(3, 205), Xz(27, 205)])], gates: [(name: "g", at: Xz(15, 205))],"#;
    let mut play = Play::new(fields, "");
    play.escapee("e", (15.0, 200.0)).act(r#"Walk(who: "e", to: Xz(15, 210))"#).seconds(10.0);
    assert!(play.xz("e").y == 210.0 && play.body("e").odometer < 11.0);
}

#[test]
fn a_fence_across_a_bridge_bars_its_deck_and_its_gate_opens_there() {
    let fence = r#"barriers: [(kind: Fence, along: [Xz(0, -30), Xz(0, 30)])], gates: [(name: "g", at: Xz(0, 0), width: 8, state: Locked)],"#;
    let ways = vec![
        road(&[(-190.0, 0.0), (-30.0, 0.0)]),
        road(&[(-30.0, 0.0), (30.0, 0.0)]).bridge(),
        road(&[(30.0, 0.0), (190.0, 0.0)]),
    ];
    let gorge =
        dragnet_map::Terrain::from_fn([400.0; 2].into(), |at| 10.0 + (at.x.abs() / 2.0).min(9.0));
    let mut play = on(
        dragnet_map::Blueprint { ways, ..dragnet_map::Blueprint::new(gorge) }.build(),
        fence,
        "",
    );
    assert!(
        play.escapee("e", (-20.0, 1.0)).steer("e", "walk: (1, 0)").seconds(15.0).xz("e").x < 0.0
    );
    assert!(play.body("e").position[1] > 15.0);
    assert!(play.act(r#"Gate(name: "g", state: Shut)"#).seconds(8.0).xz("e").x > 5.0);
    assert!(
        play.act(r#"Gate(name: "g", state: Shut)"#)
            .act(r#"Walk(who: "e", to: Xz(-20, 1))"#)
            .seconds(40.0)
            .body("e")
            .position[1]
            > 15.0
    );
}

#[test]
fn a_soldier_opens_a_gate_again_that_a_player_has_shut_in_his_face() {
    let mut play = Play::new(
        &format!(
            "rules: (sight: (range: 0.1, close_range: 0.1), hearing: (keenness: 0)), {}",
            gated_pen("Wall", "Locked")
        ),
        "",
    );
    play.act(r#"SpawnPatrol(name: "first", at: Xz(22, 201.5), size: 1, stay: true)"#);
    play.act(r#"Order(who: "first", order: MoveTo(Xz(0, 201.5)))"#).escapee("e", (18.5, 198.0));
    play.until(|it| it.count("gate.opened") > 0)
        .act(r#"Open("e")"#)
        .until(|it| it.count("gate.shut") > 0);
    play.act(r#"SpawnPatrol(name: "second", at: Xz(21, 201), size: 1, stay: true)"#);
    play.act(r#"Order(who: "second", order: MoveTo(Xz(0, 201)))"#).seconds(30.0);
    assert_eq!((play.texts("gate.shut", "who")[0], play.xz("second").x), ("e", 0.0));
}
