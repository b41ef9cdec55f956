//! The search helicopter.

use dragnet::{LIBRARY, Reason};
use dragnet_map::{Blueprint, Terrain};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::{RngExt, SeedableRng};

use super::{assert_survives_a_save, at_hour, looks, night, put_man, spot};
use crate::support::Rig;

const HAWK: &str = r#"SpawnHelicopter(name: "h", at: Xz(-1000, 400), stay: true)"#;

fn position(rig: &Rig) -> Vec3 {
    rig.body("h").position.into()
}

#[test]
fn it_flies_by_bounded_acceleration_and_keeps_clear_of_hills_and_cliffs() {
    let cliffs = Terrain::from_fn(Vec2::splat(3000.0), |at| {
        if (at.x + at.y).rem_euclid(900.0) < 300.0 { 260.0 } else { 10.0 }
    });
    let maps = [
        (LIBRARY.map("island".as_ref()).unwrap(), 0.9),
        (Blueprint::new(cliffs).build().into(), 0.0),
    ];
    for (map, least_share) in maps {
        let (mut rig, mut draws) =
            (Rig::alert(map.clone(), 23.0, 1), rand_chacha::ChaCha8Rng::seed_from_u64(1));
        let base = map.places().get("hq").copied().unwrap_or(Vec2::new(100.0, 0.0));
        rig.act(&format!(
            r#"SpawnHelicopter(name: "h", at: Xz({}, {}), stay: true)"#,
            base.x, base.y
        ));
        let (mut path, mut heights) = (vec![position(&rig); 2], Vec::new());
        for second in 0..600 {
            if second % 40 == 0 {
                let [x, z] = [(); 2].map(|()| draws.random_range(-1400..1400));
                rig.order("h", &format!("Patrol([Xz({x}, {z}), Xz({z}, {})])", -x));
            }
            let at = position(rig.seconds(1.0));
            let change = at - 2.0 * path[path.len() - 1] + path[path.len() - 2];
            assert!(change.xz().length() < 4.05 && change.y.abs() < 4.05, "{change} at {second} s");
            heights.extend((second > 20).then(|| at.y - map.terrain().height(at.xz()).max(0.0)));
            path.push(at);
        }
        let within = heights.iter().filter(|it| (60.0..=100.0).contains(*it)).count() as f32;
        assert!(
            heights.iter().all(|&it| it > 30.0) && within >= least_share * heights.len() as f32,
            "{heights:?}"
        );
        assert!(rig.body("h").odometer > 5000.0);
    }
}

#[test]
fn it_goes_home_before_its_fuel_runs_out_and_takes_its_order_up_again_when_it_is_full() {
    let mut rig = night(&[HAWK]);
    let landed = rig.order("h", "Watch(Xz(1000, 400))").until_next("aircraft.landed").sim.seconds();
    assert!(
        (800.0..900.0).contains(&landed) && spot(&rig, "h").distance([-1000.0, 400.0].into()) < 5.0,
        "{landed}"
    );
    assert_eq!(
        (rig.seconds(5.0).body("h").state.as_str(), looks(&rig, "h").has_light),
        ("refuelling", false)
    );
    let grounded = rig.until_next("aircraft.took_off").sim.seconds() - landed;
    assert!((270.0..300.0).contains(&grounded), "{grounded}");
}

#[test]
fn its_light_finds_a_man_in_the_open_but_not_one_under_trees_or_off_its_path() {
    for (z, aside, is_seen) in [(400.0, 40.0, true), (400.0, 110.0, false), (-750.0, 40.0, false)] {
        let mut rig =
            night(&[&format!(r#"SpawnHelicopter(name: "h", at: Xz(-1000, {z}), stay: true)"#)]);
        put_man(&mut rig, (300.0, z + aside))
            .order("h", &format!("Search(Xz(1200, {z}))"))
            .seconds(100.0);
        assert_eq!(rig.count("person.seen"), usize::from(is_seen), "{z} {aside}");
        assert_eq!(rig.sim.hq().beliefs.len(), usize::from(is_seen));
        // It stays over him.
        assert_eq!(spot(&rig, "h").distance(spot(&rig, "man")) < 120.0, is_seen);
    }
}

#[test]
fn soldiers_do_not_report_their_own_helicopter_as_a_sound() {
    let mut rig = night(&[HAWK, r#"SpawnPatrol(name: "p", at: Xz(-800, 400))"#]);
    assert_eq!(rig.order("h", "Watch(Xz(-800, 400))").seconds(40.0).count("sound.heard"), 0);
}

#[test]
fn rifle_fire_forces_it_down_and_a_rocket_destroys_it() {
    for (weapon, state, crew) in [("true", "forced down", 2), (r#""rpg7""#, "destroyed", 0)] {
        let mut rig = at_hour(12.0, &[HAWK]);
        rig.order("h", "Watch(Xz(0, 400))").until_next("unit.arrived");
        rig.act(&format!(r#"Do([SpawnEscapee(name: "man", at: Xz(0, 400), weapon: {weapon}), Attack(who: "man", target: "h")])"#));
        rig.until(|it| it.body("h").state == state)
            .act(r#"Kill("man")"#)
            .until_next("aircraft.landed")
            .seconds(40.0);
        assert_eq!(
            (rig.body("h").state.as_str(), rig.unit("h").strength, position(&rig).y),
            (state, crew, 10.0)
        );
        assert!(crew == 0 || rig.sim.hq().units.iter().all(|it| !it.is_available));
    }
}

#[test]
fn it_falls_when_its_pilot_dies_and_can_be_removed_in_flight() {
    let mut rig = night(&[HAWK]);
    rig.order("h", "Watch(Xz(0, 400))").seconds(30.0).act(r#"Kill("h/pilot")"#).seconds(10.0);
    assert_eq!(
        (rig.body("h").state.as_str(), rig.body("h/observer").state.as_str()),
        ("destroyed", "dead")
    );

    let mut rig = night(&[HAWK]);
    rig.order("h", "Watch(Xz(0, 400))").seconds(30.0).act(r#"Remove("h")"#).seconds(10.0);
    assert!(rig.sim.bodies().is_empty() && rig.sim.ledger().bodies == 0);
}

#[test]
fn it_is_on_the_ledger_and_needs_dry_ground() {
    let mut rig = night(&[HAWK]);
    assert_eq!(rig.sim.ledger().bodies, 2);
    assert_eq!(rig.refusal(HAWK), Reason::NameTaken);
    assert_eq!(
        rig.refusal(r#"SpawnHelicopter(name: "wet", at: Xz(-600, -300))"#),
        Reason::BadGround
    );
}

#[test]
fn it_flies_on_from_a_save() {
    assert_survives_a_save(|| {
        let mut rig = night(&[HAWK]);
        put_man(&mut rig, (-300.0, 400.0)).order("h", "Watch(Xz(0, 400))").seconds(25.0);
        rig
    });
}

#[test]
fn a_tight_loop_floods_nothing_and_its_crew_stay_its_crew() {
    let mut rig = night(&[HAWK, r#"SpawnPatrol(name: "p", at: Xz(0, 400))"#]);
    rig.order("h", "Patrol([Xz(-1000, 420), Xz(-990, 420)])").seconds(60.0);
    assert!((2..=8).contains(&rig.count("unit.arrived")));
    for (who, group) in [("h/pilot", "p"), ("p/soldier1", "h")] {
        assert_eq!(
            rig.refusal(&format!(r#"Regroup(who: "{who}", group: "{group}")"#)),
            Reason::Unable
        );
    }
    assert_eq!(rig.act(r#"Immobilise("h")"#).seconds(5.0).count("wreck.found"), 0);
}
