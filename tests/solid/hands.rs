//! Nothing is done through a barrier that can be done as far off with none between.

use super::line;
use crate::support::{Play, at_once};

/// The escapee "e" is 1 m north of where the barrier runs, and what he is after is south of it.
#[track_caller]
fn is_stopped(fields: &str, actions: &[&str], event: &str) {
    let counts = ["", &line("Fence"), &line("Wall")].map(|barrier| {
        let lines = at_once(&[&[r#"SpawnEscapee(name: "e", at: Xz(0, 199))"#], actions].concat());
        let lines = lines.replace("(when: At(0),", "(when: At(0), optional: true,");
        Play::new(&format!("{barrier}{fields}"), &lines).seconds(20.0).count(event).min(1)
    });
    assert_eq!(counts, [1, 0, 0], "{event}");
}

const TRUCK: &str = r#"SpawnVehicle(name: "v", at: Xz(0, 202.5), facing: 90)"#;

#[test]
fn no_objective_is_done_or_taken_up_through_one() {
    is_stopped(r#"objectives: [(name: "o", at: [Xz(2, 204)], stay: 2)],"#, &[], "objective.done");
    is_stopped(
        r#"objectives: [(name: "o", at: [Xz(2, 204)], carry_to: [Xz(0, 0)])],"#,
        &[],
        "objective.taken",
    );
}

#[test]
fn no_charge_is_set_through_one() {
    is_stopped(
        r#"objectives: [(name: "o", at: [Xz(0, 203)], destroy: ["v"], stay: 2)],"#,
        &[TRUCK],
        "charge.set",
    );
}

#[test]
fn nothing_is_looted_through_one() {
    is_stopped("", &[TRUCK, r#"Loot(who: "e", vehicle: "v")"#], "cargo.looted");
    let stock = [r#"Stock(base: "store", item: "ak74", count: 1)"#, r#"Scavenge("e")"#];
    is_stopped(r#"places: {"store": Xz(0, 202)},"#, &stock, "cargo.looted");
    let body =
        [r#"SpawnPatrol(name: "p", at: Xz(0, 202), size: 1)"#, r#"Kill("p")"#, r#"Scavenge("e")"#];
    is_stopped("", &body, "cargo.looted");
}

#[test]
fn nobody_is_freed_revived_or_taken_through_one() {
    let comrade = r#"SpawnEscapee(name: "f", at: Xz(0, 201))"#;
    is_stopped("", &[comrade, r#"Capture("f")"#], "person.freed");
    is_stopped("", &[comrade, r#"Damage(who: "f", amount: 0.85)"#], "person.revived");
    let guard = r#"SpawnPatrol(name: "p", at: Xz(0, 200.8), facing: 180, size: 1, stay: true)"#;
    let blind = "rules: (sight: (range: 0.1, close_range: 0.1)),";
    is_stopped(blind, &[guard, r#"Surrender("e")"#], "person.captured");
}

#[test]
fn nobody_boards_through_one() {
    is_stopped("", &[TRUCK, r#"Enter("e")"#], "person.seated");
    is_stopped("", &[TRUCK, r#"Board(who: "e", vehicle: "v")"#], "person.seated");
}

#[test]
fn a_stone_is_lobbed_over_a_wall_from_a_distance_and_not_through_it_from_its_foot() {
    let landing = |from: f32| {
        let scenario = Play::parse(crate::support::straight_road(), &line("Wall"), "").unwrap();
        let map = &scenario.setup().map;
        map.solids()
            .landing(map.on_top([0.0, from].into()), map.on_top([0.0, from + 24.0].into()))
            .z
    };
    assert!(landing(188.0) == 212.0 && landing(199.0) < 199.8 && landing(177.0) < 199.8);
}

#[test]
fn whoever_is_within_an_extraction_leaves_though_he_is_seated() {
    let mut play =
        Play::new(r#"objectives: [(name: "o", at: [Xz(0, 200)], stay: 3, ends: "escape")],"#, "");
    play.act(TRUCK)
        .escapee("e", (0.0, 199.0))
        .escapee("f", (0.0, 199.5))
        .act(r#"Enter("f")"#)
        .outcome();
    assert_eq!([play.body("e").state, play.body("f").state], ["escaped"; 2]);
}

#[test]
fn a_scavenge_that_a_wall_stops_is_in_the_journal_and_does_not_fail_the_run() {
    let failures = |z: i32| {
        let fields = format!(r#"{} places: {{"store": Xz(0, {z})}},"#, line("Wall"));
        let actions = [
            r#"SpawnEscapee(name: "e", at: Xz(0, 199))"#,
            r#"Stock(base: "store", item: "ak74", count: 1)"#,
            r#"Scavenge("e")"#,
        ];
        let mut play = Play::new(&fields, &at_once(&actions));
        (play.count("action.refused"), play.seconds(1.0).run.report().failures.len())
    };
    assert_eq!([202, 300].map(failures), [(1, 0), (1, 1)]);
}
