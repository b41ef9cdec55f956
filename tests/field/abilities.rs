//! A character's own speed, sight and hearing.

use dragnet_forces::Character;

use crate::support::{Rig, straight_road};

/// One rifleman at the origin, who faces north.
fn post(change: impl FnOnce(&mut Character)) -> Rig {
    let mut rig = Rig::with(straight_road(), |rules, catalog| {
        rules.hearing.keenness = 1.0;
        change(catalog.characters.get_mut("rifleman").unwrap());
    });
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(0, 0), size: 1, stay: true)"#);
    rig
}

#[test]
fn sight_multiplies_the_range_at_which_he_sees_but_not_that_of_his_rifle() {
    let sees = |(sight, away): (f32, i32)| {
        let mut rig = post(|it| it.sight = sight);
        rig.act(&format!(r#"SpawnEscapee(name: "e", at: Xz(0, -{away}))"#)).seconds(10.0);
        assert!(away < 400 || rig.count("weapon.fired") == 0);
        rig.count("person.seen")
    };
    assert_eq!(
        [(0.5, 149), (0.5, 151), (1.6, 479), (1.6, 481), (0.0, 10)].map(sees),
        [1, 0, 1, 0, 0]
    );
}

#[test]
fn hearing_multiplies_the_range_at_which_he_hears() {
    let hears = |(hearing, away): (f32, i32)| {
        let mut rig = post(|it| it.hearing = hearing);
        rig.act(&format!("Noise(at: Xz({away}, 0), metres: 100)")).seconds(1.0).count("sound.heard")
    };
    assert_eq!([(3.0, 299), (3.0, 301), (0.0, 1)].map(hears), [1, 0, 0]);
}

#[test]
fn speed_multiplies_his_pace() {
    let walked = |speed: f32| {
        let mut rig = post(|it| it.speed = speed);
        rig.order("p", "MoveTo(Xz(900, 0))").seconds(30.0).distance("p", (0.0, 0.0))
    };
    assert!((walked(2.5) / walked(1.0) - 2.5).abs() < 0.01);
}
