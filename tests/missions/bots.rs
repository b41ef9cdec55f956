//! Bots: any mission, keeping low, cars, and one another.

use dragnet::Stance;

use crate::support::{Play, at_once};

const FAR_EAST: &str = r#"objectives: [(name: "out", at: [Xz(1300, 100)], ends: "escape")],"#;

fn bot(name: &str, (x, z): (i32, i32)) -> String {
    format!("SpawnEscapee(name: {name:?}, at: Xz({x}, {z}), facing: 90, weapon: true, bot: true)")
}

#[test]
fn bots_do_every_kind_of_objective_in_order_and_pass_by_traps_and_what_is_optional() {
    let fields = r#"objectives: [
        (name: "trap", at: [Xz(0, 500)], ends: "capture"),
        (name: "extra", at: [Xz(-900, 500)], optional: true),
        (name: "out", at: [Xz(500, 300)], after: ["papers"], bring: ["pilot"], opens_in: 30, stay: 5, ends: "escape"),
        (name: "targets", at: [Xz(150, 200)], destroy: ["truck", "boss/soldier1"], stay: 5),
        (name: "cell", at: [Xz(300, 100), Xz(300, 300)], pick: true, free: ["pilot"], after: ["targets"], stay: 5),
        (name: "papers", at: [Xz(400, 200)], carry_to: [Xz(500, 100)], after: ["cell"], stay: 5)],"#;
    let cast = [
        &bot("a", (0, 200)),
        &bot("b", (0, 205)),
        r#"SpawnEscapee(name: "pilot", at: Objective("cell"), bot: true)"#,
        r#"SpawnVehicle(name: "truck", at: Xz(170, 210))"#,
        r#"SpawnBackground(name: "boss", at: Xz(150, 150), size: 1)"#,
    ];
    let mut play = Play::new(fields, &at_once(&cast));
    assert_eq!(play.outcome(), "escape");
    assert_eq!(play.texts("objective.done", "objective"), ["targets", "cell", "papers", "out"]);
}

#[test]
fn bots_share_a_car_for_a_long_way_and_get_out_short_of_their_goal() {
    let seconds = |rules: &str| {
        let car = r#"SpawnVehicle(name: "car", at: Xz(-1200, 2), facing: 90, kind: "uaz_pkm")"#;
        let cast = [car, &bot("a", (-1260, 20)), &bot("b", (-1290, 30))];
        let mut play = Play::new(&format!("{rules} {FAR_EAST}"), &at_once(&cast));
        assert_eq!(play.outcome(), "escape");
        (
            play.run.simulation().seconds(),
            play.texts("person.seated", "who").len(),
            play.body("car").position[0],
        )
    };
    let (driven, walked) = (seconds(""), seconds("rules: (round: (bots_drive: false)),"));
    assert!(driven.0 < walked.0 / 2.0 && (driven.1, walked.1) == (2, 0), "{driven:?} {walked:?}");
    assert!((850.0..1000.0).contains(&driven.2), "{driven:?}");
}

#[test]
fn a_bot_keeps_low_by_day_and_walks_on_upright_at_night() {
    let stance = |time: &str, guard_x: i32| {
        let guard =
            format!(r#"SpawnPatrol(name: "p", at: Xz({guard_x}, 100), facing: 90, stay: true)"#);
        let fields =
            format!("start_time: {time:?}, rules: (infantry: (look_round_time: 0)), {FAR_EAST}");
        let body =
            Play::new(&fields, &at_once(&[&bot("a", (0, 100)), &guard])).seconds(2.0).body("a");
        (body.stance.unwrap(), body.speed > 0.0)
    };
    assert_eq!(stance("12:00", 290), (Stance::Crouched, true));
    assert_eq!(stance("12:00", 200), (Stance::Prone, false));
    assert_eq!(stance("23:00", 200), (Stance::Standing, true));
}

#[test]
fn a_bot_heeds_what_a_comrade_sees_and_nothing_that_nobody_does() {
    // The guard is behind `a`, who is on the move, and ahead of `b`.
    let state = |b_x: i32| {
        let guard = r#"(when: At(2), then: SpawnPatrol(name: "p", at: Xz(-180, 100), facing: 270, stay: true))"#;
        let fields = format!("rules: (infantry: (look_round_time: 0)), {FAR_EAST}");
        let lines = at_once(&[&bot("a", (0, 100)), &bot("b", (b_x, 100))]) + guard;
        Play::new(&fields, &lines).seconds(2.6).body("a").state
    };
    assert_eq!(state(-400), "hiding");
    assert_eq!(state(-900), "walking");
}

#[test]
fn a_bot_goes_back_to_free_a_comrade() {
    let cast = [&bot("a", (0, 100)), &bot("b", (-80, 100)), r#"Capture("b")"#];
    assert_eq!(
        Play::new(FAR_EAST, &at_once(&cast)).seconds(45.0).texts("person.freed", "by"),
        ["a"]
    );
}

#[test]
fn bots_wait_a_while_for_a_player_before_they_leave() {
    let ended = |player_comes: bool| {
        let cast = [&bot("a", (1300, 100)), r#"SpawnEscapee(name: "player", at: Xz(0, 0))"#];
        let mut play = Play::new(FAR_EAST, &at_once(&cast));
        play.seconds(60.0)
            .teleport("player", if player_comes { (1300, 105) } else { (9, 9) })
            .outcome();
        (play.times("round.ended")[0], play.body("player").state)
    };
    assert_eq!(
        [ended(true), ended(false)],
        [(60.25, "escaped".into()), (180.25, "standing".into())]
    );
}

#[test]
fn bots_who_stand_in_each_others_way_at_a_wall_all_get_to_fire() {
    let map = crate::support::walled(&[((0.0, 101.0), 60.0, 4.0)]);
    let guard = [r#"SpawnBackground(name: "g", at: Xz(60, 100), size: 1)"#, r#"Protect("g")"#];
    let bots = ["a", "b", "c"].map(|name| bot(name, (0, 100)));
    let cast: Vec<&str> = guard.into_iter().chain(bots.iter().map(String::as_str)).collect();
    let mut play = Play::of(Play::parse(map, FAR_EAST, &at_once(&cast)).unwrap());
    let shooters = play.seconds(12.0).texts("weapon.fired", "who");
    assert!(["a", "b", "c"].iter().all(|name| shooters.contains(name)), "{shooters:?}");
}

#[test]
fn a_bot_does_not_hide_for_ever_from_a_post_that_is_too_near_his_goal_to_go_round() {
    let post = r#"SpawnBackground(name: "g", at: Xz(1100, 100), size: 1)"#;
    assert_eq!(Play::new(FAR_EAST, &at_once(&[&bot("a", (700, 100)), post])).outcome(), "escape");
}
