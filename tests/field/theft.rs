//! Getting into the enemy's vehicles, and stopping those that are stolen.

use dragnet::Reason;

use crate::support::{DISPATCH, Rig, straight_road};

fn day(seed: u64) -> Rig {
    Rig::alert(straight_road(), 12.0, seed)
}

fn beside(rig: &mut Rig, vehicle: &str, weapon: &str) {
    rig.act(&format!(
        r#"SpawnEscapee(name: "e", at: Near(who: {vehicle:?}, right: 4), weapon: {weapon})"#
    ));
}

fn fired(rig: &Rig, weapon: &str) -> usize {
    rig.events("weapon.fired").iter().filter(|it| it.text("weapon") == Some(weapon)).count()
}

#[test]
fn nobody_boards_a_vehicle_that_outruns_him() {
    for (speed, boards) in [(4.7, true), (5.1, false)] {
        let mut rig = day(1);
        rig.act(DISPATCH).until(|rig| rig.sim.body("c/0").is_some_and(|it| it.speed > speed));
        beside(&mut rig, "c/0", "false");
        assert_eq!(rig.attempt(r#"Enter("e")"#).is_ok(), boards);
    }
}

#[test]
fn armour_is_shut_while_any_of_its_crew_is_up() {
    let mut rig = day(1);
    rig.spawn_unit("a", "armour", 0.0);
    beside(&mut rig, "a/0", "false");
    assert_eq!(rig.refusal(r#"Enter("e")"#), Reason::Unable);
    rig.act(r#"Kill("a/0")"#).act(r#"Enter("e")"#);
}

#[test]
fn a_crew_overpowers_an_intruder_and_reports_him() {
    for weapon in ["false", "true"] {
        let mut rig = day(1);
        rig.spawn_unit("j", "reaction", 0.0);
        beside(&mut rig, "j/1", weapon);
        rig.act(r#"Enter("e")"#).seconds(10.0);
        let reports = rig.events("radio.delivered");
        assert_eq!(rig.body("e").state, "captured");
        assert!(reports.iter().any(|it| it.text("message") == Some("stopped")));
        assert_eq!(
            rig.events("person.wounded")
                .iter()
                .find(|it| it.text("who") == Some("e"))
                .unwrap()
                .text("by"),
            Some("j/1/driver")
        );
    }
}

#[test]
fn soldiers_drag_out_a_man_who_sits_beside_one_of_theirs_in_a_players_hands() {
    for (is_patrolled, state) in [(true, "captured"), (false, "riding")] {
        let mut rig = day(1);
        rig.spawn_unit("j", "jeep", 0.0);
        rig.act(r#"TakeOver("j/0/driver")"#);
        for seat in ["gunner", "passenger1", "passenger2"] {
            rig.act(&format!(r#"Kill("j/0/{seat}")"#)).act(&format!(r#"Remove("j/0/{seat}")"#));
        }
        beside(&mut rig, "j/0", "false");
        rig.act(r#"Enter("e")"#);
        if is_patrolled {
            rig.act(r#"SpawnPatrol(name: "p", at: Near(who: "j/0", right: -30))"#);
            rig.act(r#"Order(who: "p", order: MoveTo(Near(who: "j/0", right: 200)))"#);
        }
        rig.seconds(90.0);
        assert_eq!(rig.body("e").state, state);
        assert_eq!(rig.count("weapon.fired"), 0);
        assert_eq!(rig.body("j/0/driver").state, "riding");
    }
}

#[test]
fn a_man_who_drives_in_circles_beside_a_soldier_keeps_no_patrol_from_its_goal() {
    let mut rig = day(1);
    rig.spawn_unit("j", "jeep", 0.0);
    rig.act(r#"TakeOver("j/0/passenger2")"#);
    for seat in ["driver", "gunner", "passenger1"] {
        rig.act(&format!(r#"Kill("j/0/{seat}")"#)).act(&format!(r#"Remove("j/0/{seat}")"#));
    }
    beside(&mut rig, "j/0", "false");
    rig.act(r#"Enter("e")"#)
        .act(r#"Steer(who: "e", control: (throttle: 0.3, brake: 0, steer: 0.6))"#);
    rig.seconds(5.0).act(r#"SpawnPatrol(name: "p", at: Near(who: "j/0", right: -60))"#);
    rig.act(r#"Order(who: "p", order: MoveTo(Near(who: "j/0", ahead: 60, right: -60)))"#);
    rig.seconds(120.0);
    assert!(rig.body("j/0").speed > 1.0);
    assert!(rig.events("person.seen").iter().any(|it| it.text("by") == Some("p")));
    assert!(rig.events("unit.reacted").iter().all(|it| it.text("who") != Some("p")));
    assert!(rig.events("unit.arrived").iter().any(|it| it.text("who") == Some("p")));
    assert_eq!(rig.count("weapon.fired"), 0);
}

#[test]
fn an_armed_man_beats_a_lone_driver_and_an_unarmed_one_does_not() {
    for (weapon, state) in [("true", "riding"), ("false", "captured")] {
        let mut rig = Rig::under_way();
        rig.act(r#"Stop("c")"#).seconds(15.0);
        beside(&mut rig, "c/1", weapon);
        for escort in [0, 2, 3, 4, 5] {
            rig.act(&format!(r#"Kill("c/{escort}")"#));
        }
        assert_eq!(rig.act(r#"Enter("e")"#).seconds(10.0).body("e").state, state);
        assert!(rig.count("belief.new") > 0 || state == "riding");
    }
}

#[test]
fn a_cannon_or_a_squads_launcher_stops_a_stolen_bmp_and_rifles_do_not() {
    let hunters = [
        (r#"SpawnUnit(name: "h", at: Xz(400, 0), formation: "armour", facing: 270)"#, "2a28"),
        (r#"SpawnPatrol(name: "h", at: Xz(0, -80), facing: 180, stay: true)"#, "rpg7"),
        (r#"SpawnPatrol(name: "h", at: Xz(0, -80), facing: 180, stay: true, size: 3)"#, ""),
    ];
    for (hunter, weapon) in hunters {
        let mut rig = day(1);
        rig.act(r#"SpawnVehicle(name: "bmp", at: Xz(0, 0), kind: "bmp1")"#);
        beside(&mut rig, "bmp", "false");
        rig.act(r#"Enter("e")"#).act(hunter).seconds(90.0);
        assert_eq!(
            (rig.body("bmp").health <= 0.5, fired(&rig, weapon) > 0),
            (!weapon.is_empty(), !weapon.is_empty()),
            "{hunter}"
        );
        assert!(fired(&rig, "rpg7") <= 2);
    }
}

#[test]
fn an_escapee_takes_a_fallen_squads_launcher_and_saves_it_for_armour() {
    let mut rig = day(1);
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(0, -60), stay: true)"#).act(r#"Kill("p")"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(-1, -60))"#)
        .act(r#"Scavenge("e")"#)
        .act(r#"Protect("e")"#);
    rig.act(r#"Steer(who: "e", control: (fire: (0, 0, -1)))"#).seconds(4.0);
    assert_eq!((fired(&rig, "ak74"), rig.body("e").items.get("pg7_rocket")), (1, Some(&2)));
    rig.act(r#"Steer(who: "e", control: ())"#)
        .act(r#"SpawnUnit(name: "a", at: Xz(0, 0), formation: "armour", stay: true)"#);
    rig.act(r#"Attack(who: "e", target: "a/0")"#).seconds(60.0);
    assert!(rig.body("a/0").health <= 0.5 && fired(&rig, "rpg7") <= 2 && fired(&rig, "2a28") == 0);
}
