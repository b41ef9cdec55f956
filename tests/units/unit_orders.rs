//! What each order has a unit do, and which orders are refused.

use dragnet::Reason;
use dragnet_map::{Blueprint, Cover};
use glam::Vec2;

use crate::support::{DISPATCH, Rig, flat, road};

fn jeep() -> Rig {
    let mut rig = Rig::new();
    rig.spawn_unit("u", "jeep", 0.0);
    rig
}

fn patrol() -> Rig {
    let mut rig = Rig::new();
    rig.act(r#"SpawnPatrol(name: "u", at: Xz(0, 20))"#);
    rig
}

fn arrivals(rig: &Rig) -> Vec<f64> {
    rig.events("unit.arrived").iter().map(|it| it.get("x").unwrap().as_f64().unwrap()).collect()
}

#[test]
fn a_patrol_and_a_jeep_take_the_same_orders() {
    for (order, state, is_on_foot) in [
        ("MoveTo", "waiting", false),
        ("Search", "searching", true),
        ("Watch", "watching", true),
        ("Garrison", "guarding", true),
        ("Block", "blocking", true),
        ("Pursue", "searching", true),
    ] {
        for (mut rig, man, walks) in
            [(patrol(), "u/soldier1", true), (jeep(), "u/0/passenger1", is_on_foot)]
        {
            rig.order("u", &format!("{order}(Xz(150, 0))"))
                .until(|rig| rig.unit("u").state == state);
            assert_eq!(arrivals(&rig), [150.0], "{order}");
            assert!(rig.distance(man, (150.0, 0.0)) < 40.0, "{order}");
            assert_eq!(rig.body(man).state, if walks { state } else { "riding" }, "{order}");
        }
    }
}

#[test]
fn a_new_order_replaces_the_old_on_the_move_whichever_way_it_leads() {
    for (formation, x) in
        [("jeep", 600.0), ("jeep", -300.0), ("reaction", -300.0), ("supply", -300.0)]
    {
        let mut rig = Rig::new();
        rig.spawn_unit("u", formation, 0.0).order("u", "MoveTo(Xz(1200, 0))").seconds(20.0);
        assert!(rig.body("u/0").speed > 8.0);
        rig.order("u", &format!("MoveTo(Xz({x}, 0))")).until_next("unit.arrived");
        assert_eq!((arrivals(&rig), rig.count("vehicle.collided")), (vec![f64::from(x)], 0));
        assert!(rig.unit("u").vehicles.iter().all(|it| rig.distance(it, (x, 0.0)) < 70.0));
    }
}

#[test]
fn a_loop_is_gone_round_in_order_again_and_again() {
    for mut rig in [patrol(), jeep()] {
        rig.order("u", "Patrol([Xz(80, 0), Xz(160, 0), Xz(0, 0)])")
            .until(|rig| rig.count("unit.arrived") == 5);
        assert_eq!(arrivals(&rig), [80.0, 160.0, 0.0, 80.0, 160.0]);
    }
}

#[test]
fn a_search_is_made_once_and_a_garrison_stays() {
    let mut rig = patrol();
    assert_eq!(rig.order("u", "Search(Xz(40, 20))").seconds(45.0).unit("u").standing_order, None);
    rig.order("u", "Garrison(Xz(300, 20))").seconds(600.0);
    assert!(rig.unit("u").state == "guarding" && rig.distance("u", (300.0, 20.0)) < 1.0);
}

#[test]
fn watchers_face_their_area() {
    let mut rig = patrol();
    rig.order("u", "WatchFrom(Xz(50, 20), Xz(50, 400))").until_next("unit.arrived");
    assert!(rig.sim.bodies().iter().all(|man| man.heading[1] > 0.8));
}

#[test]
fn pursuers_run_and_follow_only_a_man_whom_they_see() {
    let chase = |z: f32| {
        let mut rig = Rig::new();
        rig.act(r#"SpawnPatrol(name: "u", at: Xz(0, 20), facing: 90, stay: true)"#);
        rig.act(&format!(r#"SpawnEscapee(name: "e", at: Xz(150, {z}))"#)).act(r#"Protect("e")"#);
        rig.act(&format!(r#"Walk(who: "e", to: Xz(900, {z}))"#)).order("u", "Pursue(Xz(100, 20))");
        rig.seconds(100.0).body("u").position[0]
    };
    assert!(chase(20.0) > 250.0);
    assert!(chase(500.0) < 101.0);
}

#[test]
fn an_order_that_cannot_be_carried_out_is_refused_with_the_cause_and_changes_nothing() {
    let mut blueprint =
        Blueprint { ways: vec![road(&[(-1400.0, 0.0), (1400.0, 0.0)])], ..flat(3000.0, 1200.0) };
    blueprint.terrain.cover_strip(
        Vec2::new(-1600.0, 300.0),
        Vec2::new(1600.0, 300.0),
        90.0,
        Cover::Water,
    );
    let mut rig = Rig::on(blueprint.build());
    rig.act(DISPATCH).spawn_unit("u", "jeep", 500.0).order("u", "Garrison(Xz(600, 0))");
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(1400, -500))"#);
    for (who, order, reason, words) in [
        ("u", "MoveTo(Xz(0, 300))", Reason::BadGround, "under water"),
        ("u", "Patrol([Xz(0, 0), Xz(0, 300)])", Reason::BadGround, "(0, 300)"),
        ("u", "Block(Xz(0, -101))", Reason::NoRoad, "no road is within 100 m"),
        ("u", "Patrol([])", Reason::Invalid, "2 to 64 points"),
        ("u", "MoveTo(Xz(9000, 0))", Reason::Invalid, "off the map"),
        ("c", "Free", Reason::Unable, "under way"),
        ("e", "Free", Reason::Unable, "not a unit"),
        ("u/0", "Free", Reason::Unable, "not a unit"),
        ("nobody", "Free", Reason::UnknownName, "nobody"),
    ] {
        let refusal = rig.attempt(&format!("Order(who: {who:?}, order: {order})")).unwrap_err();
        assert!(refusal.reason == reason && refusal.detail.contains(words), "{refusal}");
    }
    assert_eq!(rig.unit("u").order.unwrap().points, [[600.0, 0.0]]);

    let refused =
        rig.order("u", "MoveTo(Xz(500, 500))").until_next("action.refused").journal.last().unwrap();
    assert!(
        refused.text("detail").unwrap().starts_with("u found no way to (500, 500)"),
        "{refused:?}"
    );
    assert_eq!((rig.count("unit.arrived"), rig.unit("u").standing_order), (0, None));
    assert_eq!(rig.act(r#"Kill("u")"#).refusal(r#"Order(who: "u", order: Free)"#), Reason::Unable);
}

#[test]
fn a_save_at_any_step_of_an_order_goes_on_to_the_same_end() {
    let end = |reloads: bool| {
        let mut rig = Rig::new();
        rig.spawn_unit("u", "reaction", 0.0);
        for order in ["Search(Xz(200, 90))", "Block(Xz(-100, 0))", "MoveTo(Xz(100, 0))"] {
            rig.order("u", order);
            for _ in 0..20 {
                rig.seconds(7.3);
                if reloads {
                    dragnet_sim::Engine::reload(&mut rig.sim).unwrap();
                }
            }
        }
        assert_eq!(rig.count("block.set"), 1);
        rig.sim.state_hash()
    };
    assert_eq!(end(true), end(false));
}
