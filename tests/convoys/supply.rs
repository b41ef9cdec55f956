//! Stocks, rearming, and HQ's choice of a base and a way.

use std::sync::Arc;

use dragnet::Reason;
use dragnet_forces::Fault;
use dragnet_map::Blueprint;
use dragnet_sim::probe::hq_state_hash;
use glam::Vec2;

use crate::support::{Rig, flat, road};

const RESUPPLY: &str = r#"Resupply(source: "c", from: Xz(-1200, 0))"#;

/// A road with a loop to the south of it, and two bases at its east end.
fn rig() -> Rig {
    let ways = vec![
        road(&[(-1450.0, 0.0), (-600.0, 0.0), (600.0, 0.0), (1450.0, 0.0)]),
        road(&[(-600.0, 0.0), (-500.0, 700.0), (500.0, 700.0), (600.0, 0.0)]),
    ];
    let mut setup = Rig::setup(Arc::new(Blueprint { ways, ..flat(3000.0, 1600.0) }.build()));
    setup.places.extend(
        [("near", 900.0), ("far", 1300.0)].map(|(name, x)| (name.to_owned(), Vec2::new(x, 20.0))),
    );
    Rig::of(setup)
}

/// Has a garrison fire at a decoy for a time, and then waits for its next status.
fn drain(rig: &mut Rig, base: &str, seconds: f64) {
    rig.act(&format!(
        r#"SpawnPatrol(name: "{base}", at: Place("{base}"), facing: 180, size: 2, stay: true)"#
    ));
    rig.act(&format!(r#"SpawnEscapee(name: "{base}-decoy", at: Near(who: "{base}", ahead: 60))"#));
    rig.act(&format!(r#"Protect("{base}-decoy")"#)).seconds(seconds);
    rig.act(&format!(r#"Teleport(who: "{base}-decoy", to: Xz(-1400, -750))"#)).seconds(100.0);
}

fn chosen(rig: &Rig) -> Vec<&str> {
    rig.events("supply.chosen").iter().filter_map(|event| event.text("base")).collect()
}

fn goes_south(rig: &Rig) -> bool {
    rig.convoy().route.iter().any(|point| point[2] > 300.0)
}

#[test]
fn hq_picks_the_base_in_most_need_and_then_the_other() {
    let mut rig = rig();
    assert_eq!((rig.refusal(RESUPPLY), rig.count("convoy.reserved")), (Reason::NoNeed, 0));
    drain(&mut rig, "near", 30.0);
    drain(&mut rig, "far", 80.0);
    rig.act(RESUPPLY).seconds(40.0).act(&RESUPPLY.replace("\"c\"", "\"d\""));
    assert_eq!(chosen(&rig), ["far", "near"]);
}

#[test]
fn hq_cannot_tell_a_convoy_that_was_blocked_from_one_that_is_jammed() {
    let hashes = [false, true].map(|is_blocked| {
        let mut rig = rig();
        drain(&mut rig, "far", 80.0);
        for x in (-1440..-500).step_by(10).filter(|_| is_blocked) {
            _ = rig.attempt(&format!("PlaceWreck(at: Xz({x}, 1))"));
        }
        assert_eq!(rig.act("Jam(true)").attempt(RESUPPLY).is_err(), is_blocked);
        hq_state_hash(&rig.seconds(20.0).sim)
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_need_that_no_status_has_told_of_is_none() {
    let mut rig = rig();
    drain(rig.act("Jam(true)"), "far", 80.0);
    assert_eq!(rig.refusal(RESUPPLY), Reason::NoNeed);
    rig.act("Jam(false)").seconds(35.0).act(RESUPPLY);
    assert_eq!(
        Some(rig.sim.hq().units[0].small_arms),
        rig.body("far/soldier1").rounds.zip(rig.body("far/operator").rounds).map(|(a, b)| a + b)
    );
}

#[test]
fn the_route_keeps_clear_of_what_was_reported_and_of_nothing_else() {
    let lookout = r#"SpawnPatrol(name: "l", at: Xz(0, -290), facing: 180, size: 1, stay: true)"#;
    for thing in ["PlaceWreck(at: Xz(0, 0))", r#"SpawnEscapee(name: "e", at: Xz(0, -30))"#] {
        for is_seen in [false, true] {
            let mut rig = rig();
            drain(&mut rig, "far", 30.0);
            rig.act(thing);
            if is_seen {
                rig.act(lookout);
            }
            assert_eq!(goes_south(rig.seconds(20.0).act(RESUPPLY)), is_seen, "{thing}");
        }
    }
}

#[test]
fn the_truck_is_unloaded_one_item_at_a_time_and_a_failure_loses_nothing() {
    let mut rig = rig();
    rig.act(r#"Dispatch(source: "c", from: Xz(400, 0), to: Place("near"))"#)
        .until_next("cargo.loaded");
    rig.inject(Fault::Insertion, "");
    let mut before = 0;
    rig.until(|rig| {
        let stored: u32 = rig.sim.round().stocks.values().flat_map(|items| items.values()).sum();
        assert!(stored - std::mem::replace(&mut before, stored) <= 1);
        rig.count("cargo.unloaded") == 1
    });
    let stock = &rig.sim.round().stocks["near"];
    assert_eq!((stock["ak74"], stock["ak74_magazine"]), (8, 48));
    assert!(rig.body("c/1").items.is_empty() && rig.convoy().cargo.magazines == 48);
}

#[test]
fn a_vehicle_that_stands_at_a_base_takes_belts_from_its_stock() {
    let mut rig = rig();
    rig.act(r#"Stock(base: "far", item: "pk_belt", count: 40)"#).act("Jam(true)");
    rig.act(r#"Dispatch(source: "c", from: Xz(-300, 0), to: Place("far"))"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(300, 60))"#).act(r#"Protect("e")"#);
    rig.until(|rig| rig.body("c/0").position[0] > 1100.0);
    assert!(rig.body("c/0").items["pk_belt"] < 5);
    assert_eq!(rig.until_next("convoy.ended").seconds(6.0).body("c/0").items["pk_belt"], 5);
}

#[test]
fn an_escapee_loots_a_truck_only_once_it_has_stopped_and_can_then_fire() {
    let mut rig = Rig::under_way();
    rig.act(r#"SpawnEscapee(name: "e", at: Near(who: "c/1", right: 5))"#).act(r#"Protect("e")"#);
    assert_eq!(rig.refusal(r#"Loot(who: "e", vehicle: "c/1")"#), Reason::Unable);
    assert_eq!(rig.refusal(r#"Attack(who: "e", target: "c/1")"#), Reason::Unable);
    rig.act(r#"Stop("c")"#)
        .seconds(10.0)
        .act(r#"Teleport(who: "e", to: Near(who: "c/1", right: 5))"#);
    assert_eq!(rig.act(r#"Scavenge("e")"#).body("e").rounds, Some(120));
    rig.act(r#"Attack(who: "e", target: "c/1")"#).seconds(8.0);
    assert!(rig.body("e").rounds < Some(120) && rig.body("c/1").items["ak74"] == 7);
}

#[test]
fn an_escapee_takes_what_he_lacks_from_wherever_it_is_and_no_more() {
    let mut rig = rig();
    rig.act(r#"SpawnEscapee(name: "e", at: Place("far"))"#);
    for item in ["ak74_magazine", "ak74"] {
        rig.act(&format!(r#"Stock(base: "far", item: "{item}", count: 9)"#))
            .act(r#"Scavenge("e")"#);
    }
    assert_eq!(
        (rig.body("e").rounds, rig.refusal(r#"Scavenge("e")"#)),
        (Some(120), Reason::OutOfReach)
    );
}
