//! Cheap ways to beat the enemy, and what becomes of each.

use crate::support::{Rig, straight_road, walled};

const GUARDS: &str = r#"SpawnPatrol(name: "g", at: Xz(0, -300), size: 6, stay: true)"#;

fn at(hour: f64, seed: u64) -> Rig {
    Rig::alert(straight_road(), hour, seed)
}

#[test]
fn a_rifleman_who_creeps_up_behind_guards_does_not_beat_them() {
    for (seed, hour) in (0..8).zip([12.0, 23.0].into_iter().cycle()) {
        let mut rig = at(hour, seed);
        rig.act(GUARDS)
            .act(r#"SpawnEscapee(name: "e", at: Xz(0, -281), weapon: true)"#)
            .act(r#"Stance(who: "e", stance: Prone)"#)
            .act(r#"Attack(who: "e", target: "g")"#)
            .seconds(90.0);
        assert!(["dead", "captured"].contains(&&*rig.body("e").state), "seed {seed}");
    }
}

#[test]
fn standing_between_two_soldiers_is_no_way_to_be_safe() {
    let mut rig = at(12.0, 1);
    rig.act(r#"SpawnPatrol(name: "g", at: Xz(0, -300), size: 2)"#);
    let [one, other] = ["g/soldier1", "g/operator"].map(|name| rig.body(name).position);
    let (x, z) = (f32::midpoint(one[0], other[0]), f32::midpoint(one[2], other[2]));
    rig.act(&format!(r#"SpawnEscapee(name: "e", at: Xz({x}, {z}))"#))
        .order("g", "MoveTo(Xz(900, -300))")
        .act(r#"Protect("e")"#);
    assert_eq!(rig.seconds(5.0).count("weapon.fired"), 0);
    assert!(rig.seconds(25.0).count("weapon.fired") > 0);
}

#[test]
fn shooting_from_the_dark_shows_where_he_lies() {
    let mut rig = at(23.0, 1);
    rig.act(GUARDS)
        .act(r#"SpawnEscapee(name: "e", at: Xz(0, -130), weapon: true)"#)
        .act(r#"Stance(who: "e", stance: Prone)"#);
    assert_eq!(rig.seconds(30.0).count("person.seen"), 0);
    rig.act(r#"Attack(who: "e", target: "g")"#).seconds(15.0);
    assert!(rig.events("weapon.fired").iter().any(|it| it.text("target") == Some("e")));
}

#[test]
fn a_man_cannot_follow_a_patrol_for_ever() {
    let mut rig = at(12.0, 1);
    rig.act(r#"SpawnPatrol(name: "g", at: Xz(0, -300), size: 1, facing: 90)"#)
        .order("g", "MoveTo(Xz(900, -300))")
        .act(r#"SpawnEscapee(name: "e", at: Xz(-30, -300))"#)
        .act(r#"Steer(who: "e", control: (walk: (0.32, 0)))"#);
    assert_eq!(rig.seconds(20.0).count("person.seen"), 1);
}

#[test]
fn dropping_flat_in_plain_view_is_no_way_to_vanish() {
    let mut rig = at(12.0, 1);
    rig.act(GUARDS).act(r#"SpawnEscapee(name: "e", at: Xz(0, -400))"#).act(r#"Protect("e")"#);
    rig.until_next("person.seen").act(r#"Stance(who: "e", stance: Prone)"#).seconds(20.0);
    let fired = rig.count("weapon.fired");
    assert!(rig.seconds(5.0).count("weapon.fired") > fired);
}

#[test]
fn flickering_between_stances_buys_neither_speed_nor_cover() {
    let mut rig = at(12.0, 1);
    rig.act(GUARDS).act(r#"SpawnEscapee(name: "e", at: Xz(0, -550))"#);
    for stance in ["Prone", "Standing"].into_iter().cycle().take(1200) {
        rig.act(&format!(r#"Steer(who: "e", control: (walk: (1, 0), stance: {stance}))"#)).ticks(1);
    }
    assert!(rig.count("person.seen") == 1 && rig.distance("e", (0.0, -550.0)) < 60.0);
}

#[test]
fn noises_draw_two_guards_off_twice_and_then_nobody() {
    let mut rig = at(23.0, 1);
    rig.act(GUARDS);
    for round in 0..4 {
        rig.act("Noise(at: Xz(-45, -300), metres: 100)").seconds(20.0);
        let away = rig.sim.bodies().iter().filter(|it| it.position[0] < -10.0).count();
        assert_eq!(away, if round < 2 { 2 } else { 0 }, "round {round}");
        rig.seconds(75.0);
    }
}

#[test]
fn a_trail_of_noises_leads_no_guard_far_from_his_post() {
    let mut rig = at(23.0, 1);
    rig.act(r#"SpawnPatrol(name: "g", at: Xz(0, -300), size: 1, stay: true)"#);
    for _ in 0..100 {
        rig.act(r#"Noise(at: Near(who: "g/operator", ahead: 55), metres: 100)"#).seconds(3.0);
        assert!(rig.distance("g", (0.0, -300.0)) < 100.0);
    }
}

#[test]
fn endless_noise_keeps_no_guard_from_looking_round() {
    let mut rig = at(12.0, 1);
    rig.act(r#"SpawnPatrol(name: "g", at: Xz(0, -300), size: 1, stay: true)"#);
    for second in 0..60 {
        if second == 1 {
            rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, -200))"#);
        }
        rig.act("Noise(at: Xz(0, -500), metres: 400)").seconds(1.0);
    }
    assert_eq!(rig.count("person.seen"), 1);
}

#[test]
fn letting_go_of_the_trigger_reloads_no_launcher_sooner() {
    let mut rig = at(12.0, 1);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, -300), weapon: "rpg7")"#);
    for control in ["fire: (1, 0, 0)", ""].into_iter().cycle().take(18) {
        rig.act(&format!(r#"Steer(who: "e", control: ({control}))"#)).seconds(0.5);
    }
    assert_eq!(rig.count("weapon.fired"), 1);
}

/// Has "e" fire one round north every so often.
fn snipe(rig: &mut Rig, rounds: usize, pause: f64) {
    for _ in 0..rounds {
        _ = rig.attempt(r#"Steer(who: "e", control: (fire: (0, 0.005, -1)))"#);
        _ = rig.ticks(1).attempt(r#"Steer(who: "e", control: ())"#);
        rig.seconds(pause);
    }
}

#[test]
fn one_round_now_and_then_from_the_dark_is_answered() {
    let mut rig = at(23.0, 1);
    rig.act(GUARDS)
        .act(r#"SpawnEscapee(name: "e", at: Xz(0, -200), weapon: true)"#)
        .act(r#"Stance(who: "e", stance: Prone)"#)
        .seconds(1.0);
    snipe(&mut rig, 3, 15.0);
    assert!(rig.events("weapon.fired").iter().any(|it| it.text("target") == Some("e")));
}

#[test]
fn stray_rounds_from_beyond_its_range_pin_no_patrol_down() {
    let mut rig = at(12.0, 1);
    rig.act(r#"SpawnPatrol(name: "g", at: Xz(0, -300))"#)
        .act(r#"SpawnEscapee(name: "e", at: Xz(2, -80), weapon: true)"#)
        .act(r#"Protect("e")"#);
    snipe(&mut rig, 40, 1.5);
    assert!(
        rig.events("unit.reacted").iter().any(|it| it.text("reaction") == Some("taking cover"))
    );
    assert!(rig.distance("g", (2.0, -80.0)) < 100.0);
}

#[test]
fn a_man_who_keeps_bobbing_up_behind_a_wall_is_fired_at() {
    let mut rig = Rig::alert(walled(&[((0.0, -251.0), 20.0, 1.3)]), 12.0, 1);
    rig.act(GUARDS).act(r#"SpawnEscapee(name: "e", at: Xz(0, -250))"#).act(r#"Protect("e")"#);
    for _ in 0..8 {
        rig.act(r#"Stance(who: "e", stance: Crouched)"#).seconds(3.0);
        rig.act(r#"Stance(who: "e", stance: Standing)"#).seconds(0.3);
    }
    assert!(rig.count("weapon.fired") > 0);
}

#[test]
fn hopping_in_and_out_of_a_manned_jeep_dodges_no_blow_and_wastes_no_belt() {
    let mut rig = at(12.0, 1);
    rig.spawn_unit("j", "light_supply", 0.0)
        .act(r#"SpawnEscapee(name: "e", at: Near(who: "j/0", right: 3))"#);
    for _ in 0..5 {
        _ = rig.seconds(0.1).attempt(r#"Enter("e")"#);
        _ = rig.seconds(0.8).attempt(r#"Leave("e")"#);
        rig.seconds(0.1);
    }
    assert_eq!(rig.body("e").state, "captured");
    assert!(rig.events("weapon.fired").iter().all(|it| it.text("who") != Some("j/0/gunner")));
}

#[test]
fn a_stone_after_a_shot_hides_the_shot_from_nobody() {
    let mut rig = at(12.0, 1);
    rig.act(GUARDS).act(r#"SpawnEscapee(name: "e", at: Xz(600, -300), weapon: true)"#);
    snipe(&mut rig, 1, 1.0);
    rig.act("Noise(at: Xz(-20, -300), metres: 60)").until_next("belief.new");
    assert!(rig.sim.hq().beliefs[0].at[0] > 400.0);
}

#[test]
fn guards_who_are_lured_out_take_cover_when_they_are_shot_at() {
    let mut rig = at(23.0, 1);
    rig.act(GUARDS).act(r#"Protect("g")"#).act("Noise(at: Xz(0, -350), metres: 100)").seconds(3.0);
    assert_eq!(rig.unit("g").state, "checking");
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, -260), weapon: true)"#);
    snipe(&mut rig, 1, 0.5);
    assert_eq!(rig.unit("g").state, "taking cover");
}

#[test]
fn a_stolen_bmp_lures_no_riflemen_to_it() {
    let mut rig = at(12.0, 1);
    rig.act("Jam(true)")
        .act(r#"SpawnVehicle(name: "bmp", at: Xz(0, 0), kind: "bmp1")"#)
        .act(r#"SpawnEscapee(name: "e", at: Xz(0, 5))"#)
        .act(r#"Enter("e")"#)
        .act(r#"SpawnPatrol(name: "g", at: Xz(0, -250), facing: 180, size: 3)"#)
        .seconds(20.0);
    assert_eq!((rig.count("person.seen"), rig.count("unit.reacted")), (1, 0));
}
