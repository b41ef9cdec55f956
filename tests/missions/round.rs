//! The escape: bots, the call, the helicopter and the outcomes.

use dragnet::Stage;
use dragnet_map::Building;
use glam::Vec2;

use crate::support::{Rig, flat};

fn rig() -> Rig {
    let mut blueprint = flat(2000.0, 2000.0);
    let barn = Building {
        centre: Vec2::new(-500.0, 30.0),
        axis: Vec2::X,
        half_size: Vec2::splat(8.0),
        height: 5.0,
    };
    blueprint.scenery.buildings = vec![barn];
    let mut setup = Rig::setup(blueprint.build().into());
    let places = [("radio_station", Vec2::ZERO), ("helipad", Vec2::new(0.0, 400.0))];
    setup.places.extend(places.map(|(name, at)| (name.to_owned(), at)));
    setup.rules.round.time_limit.0 = 900.0;
    Rig::of(setup)
}

fn outcome(rig: &mut Rig) -> String {
    rig.until_next("round.ended").seconds(2.0);
    assert_eq!(rig.count("round.ended"), 1);
    rig.events("round.ended")[0].text("outcome").unwrap().to_owned()
}

#[test]
fn a_bot_calls_waits_for_the_helicopter_and_escapes() {
    let mut rig = rig();
    assert_eq!(outcome(rig.act(r#"SpawnEscapee(name: "b", at: Xz(500, 0), bot: true)"#)), "escape");
    let times =
        ["round.called", "round.helicopter", "round.ended"].map(|kind| rig.events(kind)[0].tick());
    assert_eq!(
        (rig.refusal(r#"Kill("b")"#), &*rig.body("b").state),
        (dragnet::Reason::Unable, "escaped")
    );
    assert_eq!([times[1] - times[0], times[2] - times[1]], [300 * 60, 615]);
}

#[test]
fn the_helipad_is_no_use_before_the_call_and_a_broken_off_call_is_none() {
    let mut rig = rig();
    rig.act(r#"SpawnEscapee(name: "e", at: Place("radio_station"))"#).seconds(14.5);
    rig.act(r#"Teleport(who: "e", to: Place("helipad"))"#).seconds(1.0);
    rig.act(r#"Teleport(who: "e", to: Place("radio_station"))"#).seconds(14.5);
    assert_eq!(rig.sim.round().stage, Stage::Breakout);
    assert_eq!(outcome(rig.act(r#"Teleport(who: "e", to: Place("helipad"))"#)), "time");
}

#[test]
fn it_ends_in_death_or_capture_only_when_nobody_is_at_large() {
    for (fate, word) in [("Kill", "death"), ("Capture", "capture")] {
        let mut rig = rig();
        for name in ["a", "b"] {
            rig.act(&format!(r#"SpawnEscapee(name: "{name}", at: Xz(500, 0))"#));
        }
        assert_eq!(rig.act(&format!(r#"{fate}("a")"#)).seconds(5.0).count("round.ended"), 0);
        assert_eq!(outcome(rig.act(r#"Kill("b")"#)), word);
    }
}

#[test]
fn a_bot_who_sees_a_patrol_gets_out_of_its_sight_and_ignores_one_that_he_cannot_see() {
    let after = |patrol_x: i32| {
        let mut rig = rig();
        rig.act(r#"SpawnEscapee(name: "b", at: Xz(-520, 0), facing: 90, bot: true)"#);
        rig.act(&format!(
            r#"SpawnPatrol(name: "p", at: Xz({patrol_x}, 0), facing: 270, stay: true)"#
        ));
        rig.seconds(15.0).body("b")
    };
    let hidden = after(-240);
    assert!(hidden.state == "hiding" && hidden.speed == 0.0, "{hidden:?}");
    assert_eq!(after(300), after(900));
}

#[test]
fn an_unarmed_bot_takes_a_rifle_from_a_body() {
    let mut rig = rig();
    rig.act(r#"SpawnBackground(name: "dead", at: Xz(450, 20), size: 1)"#).act(r#"Kill("dead")"#);
    rig.act(r#"SpawnEscapee(name: "b", at: Xz(500, 0), bot: true)"#).until_next("cargo.looted");
    assert_eq!(rig.body("b").rounds, Some(120));
}

#[test]
fn bots_who_stand_on_one_spot_spread_out_and_all_fire() {
    let mut rig = rig();
    for name in ["a", "b", "c"] {
        rig.act(&format!(
            r#"SpawnEscapee(name: "{name}", at: Place("radio_station"), weapon: true, bot: true)"#
        ));
    }
    rig.act(r#"SpawnBackground(name: "guard", at: Xz(60, 0), size: 1)"#)
        .act(r#"Protect("guard")"#)
        .seconds(12.0);
    assert!(["a", "b", "c"].iter().all(|name| rig.body(name).rounds < Some(120)));
    assert_eq!(rig.count("person.wounded"), 0);
}
