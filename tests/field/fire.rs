//! Who shoots, what stops a round, and what a hit does.

use dragnet::Life;
use dragnet_map::Building;
use glam::Vec2;

use crate::support::{Rig, flat, straight_road};

const SENTRY: &str = r#"SpawnPatrol(name: "p", at: Xz(0, 300), facing: 90, size: 1, stay: true)"#;
/// The convoy's crews board, and it then creeps along. Its lead starts at x = −912.5, facing east.
const CONVOY: &str = r#"Dispatch(source: "c", from: Xz(-1000, 0), to: Xz(1200, 0))"#;

fn target(rig: &mut Rig, x: f32, z: f32) -> &mut Rig {
    rig.act(&format!(r#"SpawnEscapee(name: "e", at: Xz({x}, {z}))"#)).act(r#"Protect("e")"#)
}

fn bursts(rig: &Rig, who: &str) -> Vec<f64> {
    let all = rig.events("weapon.fired").into_iter();
    all.filter(|event| event.text("who") == Some(who)).map(|event| event.seconds()).collect()
}

#[test]
fn a_rifleman_challenges_reacts_fires_bursts_reloads_and_runs_dry() {
    let mut rig = Rig::new();
    target(rig.act(SENTRY), 100.0, 300.0).seconds(150.0);
    let (seen, fired) = (rig.events("person.seen")[0].seconds(), bursts(&rig, "p/operator"));
    assert!((fired[0] - seen - 3.0 - 1.2).abs() < 0.02, "{seen}, {}", fired[0]);
    assert!((fired[1] - fired[0] - 1.7).abs() < 0.02 && fired[10] - fired[9] > 4.7);
    assert_eq!(
        (fired.len(), rig.count("weapon.reloaded"), rig.count("weapon.emptied")),
        (50, 4, 1)
    );
    assert_eq!((rig.sim.round().rounds_fired, rig.body("p").rounds), (150, Some(0)));
}

#[test]
fn he_opens_fire_only_within_his_weapons_range() {
    for (x, fires) in [(199.0, true), (201.0, false)] {
        let mut rig = Rig::new();
        target(rig.act(SENTRY), x, 300.0).seconds(10.0);
        assert_eq!((rig.count("person.seen"), rig.count("weapon.fired") > 0), (1, fires));
    }
}

#[test]
fn only_those_of_a_group_fire_who_see_him_themselves() {
    let mut blueprint = flat(600.0, 600.0);
    let half_size = Vec2::new(1.0, 5.0);
    blueprint.scenery.buildings =
        vec![Building { centre: Vec2::new(3.0, 7.2), axis: Vec2::X, half_size, height: 3.0 }];
    let mut rig = Rig::on(blueprint.build());
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(0, 0), facing: 90, stay: true)"#);
    target(&mut rig, 100.0, 0.0).seconds(10.0);
    let fired = ["p/soldier1", "p/soldier3", "p/operator"].map(|who| !bursts(&rig, who).is_empty());
    assert_eq!(fired, [true, false, false]);
}

#[test]
fn nobody_fires_through_a_friend_or_towards_one_behind_the_target() {
    for (x, z, fires) in [(50, 300, false), (150, 300, false), (50, 320, true)] {
        let mut rig = Rig::new();
        rig.act(SENTRY).act(&format!(r#"SpawnBackground(name: "b", at: Xz({x}, {z}), size: 1)"#));
        target(&mut rig, 100.0, 300.0).seconds(30.0);
        assert_eq!((rig.count("weapon.fired") > 0, rig.count("person.wounded")), (fires, 0));
    }
}

#[test]
fn a_wreck_stops_the_rounds_that_would_have_hit() {
    let hits = |wreck_z: i32| {
        let mut rig = Rig::new();
        rig.act(r#"SpawnBackground(name: "b", at: Xz(30, 300), size: 1)"#);
        rig.act(&format!("PlaceWreck(at: Xz(20, {wreck_z}), facing: 0)"));
        rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, 300), weapon: "AK74")"#);
        rig.act(r#"Steer(who: "e", control: (fire: (1, -0.02, 0)))"#).seconds(30.0);
        assert!(rig.count("weapon.fired") > 10);
        rig.count("person.wounded")
    };
    assert!(hits(300) == 0 && hits(320) > 0);
}

#[test]
fn hits_wound_then_knock_out_and_a_patrol_takes_him_or_he_comes_round() {
    let shoot = |faint_time: f64| {
        let mut rig = Rig::with(straight_road(), |rules, catalog| {
            catalog.weapons.get_mut("ak74").unwrap().damage = 0.05;
            rules.wounds.faint_time.0 = faint_time;
        });
        rig.act(SENTRY)
            .act(r#"SpawnEscapee(name: "e", at: Xz(30, 300))"#)
            .until_next("person.fainted");
        assert!(rig.count("person.wounded") > 4 && rig.body("e").health < 0.3);
        assert_eq!(rig.body("e").state, "unconscious");
        rig
    };
    let mut rig = shoot(120.0);
    let fired = rig.sim.round().rounds_fired;
    rig.seconds(40.0);
    assert_eq!(
        (rig.sim.round().escapees["e"], rig.sim.round().rounds_fired),
        (Life::Captured, fired)
    );
    assert!(rig.body("p").position[0] < 1.0, "the sentry is back at his post");

    // The sentry still covers him, and would fire as he comes round.
    let mut rig = shoot(1.0);
    rig.act(r#"Protect("e")"#);
    assert_eq!(rig.ticks(59).count("person.woke"), 0);
    assert_eq!(rig.ticks(1).count("person.woke"), 1);
    assert_eq!(rig.sim.round().escapees["e"], Life::Active);
}

#[test]
fn fire_immobilises_and_then_destroys_a_soft_vehicle_and_never_an_armoured_one() {
    for (kind, fates) in [("uaz_pkm", 1), ("bmp1", 0)] {
        let mut rig = Rig::new();
        rig.act(&format!(r#"SpawnVehicle(name: "v", at: Xz(15, 300), kind: "{kind}")"#));
        rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, 300), weapon: true)"#);
        rig.act(r#"Attack(who: "e", target: "v")"#).seconds(90.0);
        assert_eq!([rig.count("vehicle.immobilised"), rig.count("vehicle.destroyed")], [fates; 2]);
    }
}

/// When the lead's gunner first fires at someone square on his right.
fn first_burst(change: impl FnOnce(&mut dragnet_forces::Catalog)) -> Option<f64> {
    let mut rig = Rig::with(straight_road(), |rules, catalog| {
        rules.driving.cruise_speed = 1.0;
        rules.contact.challenge_time.0 = 0.0;
        change(catalog);
    });
    target(rig.act(CONVOY).seconds(8.0), -905.0, 150.0).seconds(25.0);
    bursts(&rig, "c/0/gunner").first().copied()
}

#[test]
fn a_gun_must_slew_onto_its_target_and_stays_within_its_arc() {
    let with = |slew: f32, arc: f32| {
        first_burst(|catalog| {
            let mount = catalog.vehicles.get_mut("uaz_pkm").unwrap().mount.as_mut().unwrap();
            (mount.slew, mount.arc) = (slew, arc);
        })
    };
    assert!(with(10.0, 360.0).unwrap() > with(90.0, 360.0).unwrap() + 6.0);
    assert!(with(90.0, 200.0).is_some() && with(90.0, 160.0).is_none());
}

#[test]
fn a_specialist_is_quicker_and_tighter_and_sees_no_further() {
    let duel = |profile: &str, x: f32| {
        let mut rig = Rig::with(straight_road(), |_, catalog| {
            catalog.weapons.get_mut("ak74").unwrap().damage = 0.001;
            catalog.characters.get_mut("rifleman").unwrap().profile = profile.into();
        });
        rig.act(SENTRY)
            .act(&format!(r#"SpawnEscapee(name: "e", at: Xz({x}, 300))"#))
            .seconds(150.0);
        rig
    };
    let [specialist, ordinary] = ["specialist", "ordinary"].map(|profile| duel(profile, 80.0));
    assert!(bursts(&specialist, "p/operator")[0] < bursts(&ordinary, "p/operator")[0] - 0.6);
    assert!(specialist.count("person.wounded") * 2 > ordinary.count("person.wounded") * 3);
    assert_eq!(duel("specialist", 301.0).count("person.seen"), 0);
}

#[test]
fn a_specialist_sweeps_his_idle_gun_and_an_ordinary_gunner_does_not() {
    let (mut rig, mut widest) = (Rig::under_way(), [0.0_f32; 2]);
    for _ in 0..32 {
        for (widest, name) in widest.iter_mut().zip(["c/0", "c/4"]) {
            let figures = dragnet_sim::probe::figures(&rig.seconds(0.5).sim);
            let gun =
                figures.iter().find(|figure| figure.identity.name == name).unwrap().pose.turret;
            *widest = widest.max(gun.abs().to_degrees());
        }
    }
    assert!(widest[0] == 0.0 && (55.0..=70.0).contains(&widest[1]), "{widest:?}");
}

#[test]
fn nobody_wastes_a_round_on_a_man_behind_armour() {
    for (kind, fires) in [("uaz_pkm", true), ("bmp1", false)] {
        let mut rig = Rig::new();
        rig.act(&format!(r#"SpawnVehicle(name: "v", at: Xz(40, 300), kind: "{kind}")"#));
        target(&mut rig, 40.0, 305.0).act(r#"Enter("e")"#).act(SENTRY).seconds(10.0);
        assert_eq!((rig.count("person.seen"), rig.count("weapon.fired") > 0), (1, fires));
    }
}
