//! What soldiers do of their own accord.

use dragnet::Stance;
use dragnet_core::SimWorld;

use crate::support::{DISPATCH, Rig, straight_road, walled};

fn day(seed: u64) -> Rig {
    Rig::alert(straight_road(), 12.0, seed)
}

#[test]
fn a_lone_guard_sees_to_every_side_within_20_seconds() {
    for seed in 0..16_u8 {
        let (mut rig, at) =
            (day(seed.into()), glam::Vec2::from_angle(f32::from(seed) * 0.4) * 100.0);
        rig.act(r#"SpawnPatrol(name: "g", at: Xz(0, -300), size: 1, stay: true)"#)
            .act(&format!(r#"SpawnEscapee(name: "e", at: Xz({}, {}))"#, at.x, at.y - 300.0))
            .seconds(20.0);
        assert_eq!(rig.count("person.seen"), 1, "seed {seed}");
    }
}

#[test]
fn deaf_men_turn_when_one_beside_them_is_hit() {
    for seed in 0..10 {
        let mut rig = Rig::with(straight_road(), |_, _| {});
        rig.act(r#"SpawnPatrol(name: "g", at: Xz(0, -300), size: 6, stay: true)"#)
            .act(&format!(r#"SpawnEscapee(name: "e", at: Xz({seed}, -280), weapon: true)"#))
            .act(r#"Attack(who: "e", target: "g/operator")"#)
            .until_next("weapon.fired")
            .seconds(2.0);
        assert_eq!(rig.count("person.seen"), 1, "from {seed} m aside");
    }
}

#[test]
fn men_under_fire_drop_or_run_behind_a_wall_and_go_back_to_their_posts() {
    let mut rig = Rig::alert(walled(&[((-6.0, -299.0), 5.0, 1.2)]), 12.0, 1);
    rig.act(r#"SpawnPatrol(name: "g", at: Xz(0, -300), size: 1, stay: true)"#)
        .act(r#"SpawnPatrol(name: "h", at: Xz(25, -300), size: 1, stay: true)"#)
        .act(r#"SpawnEscapee(name: "e", at: Xz(0, -240), weapon: true)"#);
    for who in ["g", "h", "e"] {
        rig.act(&format!("Protect({who:?})"));
    }
    rig.act(r#"Attack(who: "e", target: "g")"#).seconds(8.0);
    let [x, _, z] = rig.body("g").position;
    assert!((-8.5..-3.5).contains(&x) && z < -299.0, "{x} {z}");
    assert_eq!(
        (rig.body("h").stance, &*rig.unit("h").state),
        (Some(Stance::Prone), "taking cover")
    );
    rig.act(r#"Teleport(who: "e", to: Xz(1400, 500))"#).seconds(150.0);
    assert!(
        rig.distance("g", (0.0, -300.0)) < 0.1 && rig.body("h").stance == Some(Stance::Standing)
    );
}

#[test]
fn a_patrol_closes_on_a_man_without_any_radio_and_a_guard_holds_its_post() {
    for (stay, range) in [(false, 40.0..65.0), (true, 270.0..290.0)] {
        let mut rig = day(1);
        rig.act("Jam(true)")
            .act(&format!(r#"SpawnPatrol(name: "g", at: Xz(0, -100), stay: {stay})"#))
            .act(r#"SpawnEscapee(name: "e", at: Xz(0, -380))"#)
            .act(r#"Protect("e")"#)
            .seconds(80.0);
        assert!(range.contains(&rig.distance("g", (0.0, -380.0))), "{:?}", rig.unit("g"));
    }
}

#[test]
fn a_patrol_that_has_lost_its_man_goes_where_it_saw_him_and_then_on_its_way() {
    let mut rig = day(1);
    rig.act("Jam(true)")
        .act(r#"SpawnPatrol(name: "g", at: Xz(0, -100), size: 2)"#)
        .order("g", "MoveTo(Xz(400, -100))")
        .act(r#"SpawnEscapee(name: "e", at: Xz(200, -250))"#)
        .until_next("unit.reacted")
        .act(r#"Teleport(who: "e", to: Xz(-1400, 500))"#)
        .until(|rig| rig.distance("g", (200.0, -250.0)) < 5.0)
        .until_next("unit.arrived");
    assert!(rig.distance("g", (400.0, -100.0)) < 5.0);
}

#[test]
fn a_convoys_infantry_fetch_the_man_whom_they_have_downed() {
    let mut rig = day(1);
    rig.act(r#"Dispatch(source: "c", from: Xz(-1000, 0), to: Xz(600, 0), tactics: Dismount)"#)
        .seconds(20.0)
        .act(r#"SpawnEscapee(name: "e", at: Near(who: "c/0", ahead: 100, right: 280))"#);
    let man = rig.entity("e");
    rig.world().entity_mut(man).insert(dragnet_forces::Protected);
    rig.until_next("team.dismounted").seconds(2.0);
    rig.world().entity_mut(man).remove::<dragnet_forces::Protected>();
    rig.world().act(dragnet_forces::Wound { person: man, damage: 0.8, by: Some(man) });
    rig.until_next("convoy.ended");
    assert_eq!((&*rig.body("e").state, rig.count("vehicle.arrived")), ("captured", 6));
}

#[test]
fn another_of_the_crew_takes_a_dead_gunners_place_but_never_the_driver() {
    let mut rig = day(1);
    rig.act(DISPATCH).seconds(20.0).act(r#"Kill("c/4/gunner")"#).act(r#"Kill("c/0/gunner")"#);
    let seated = rig.count("person.seated");
    assert_eq!(rig.seconds(4.9).count("person.seated"), seated);
    let relief = rig.seconds(20.0).events("person.seated").split_off(seated);
    let relief: Vec<_> = relief.iter().map(|it| (it.text("who"), it.text("seat"))).collect();
    assert_eq!(relief, [(Some("c/4/commander"), Some("gunner"))]);
    rig.act(r#"SpawnEscapee(name: "e", at: Near(who: "c/4", ahead: 100, right: 100))"#)
        .act(r#"Protect("e")"#);
    assert!(
        rig.seconds(15.0)
            .events("weapon.fired")
            .iter()
            .any(|it| it.text("who") == Some("c/4/commander"))
    );
}
