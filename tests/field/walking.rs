//! People on foot.

use std::sync::Arc;

use dragnet::OrderState;
use dragnet_map::{Blueprint, Building, Map, Terrain};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::support::{DISPATCH, Rig, flat, road};

/// Walks from (−100, 0) towards (100, 0), never in deep water or a building, and says where he stopped.
fn walk(map: Map) -> (Vec2, f64) {
    let map = Arc::new(map);
    let (mut rig, mut last) = (Rig::on(map.clone()), Vec2::X * -100.0);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(-100, 0))"#)
        .act(r#"Walk(who: "e", to: Xz(100, 0))"#)
        .until(|rig| {
            let at = Vec3::from(rig.body("e").position);
            assert!(
                map.water_at(at) != dragnet_map::Water::Deep
                    && map.scenery().buildings.iter().all(|wall| wall.distance(at.xz()) > 0.2),
                "at {at}"
            );
            assert!(std::mem::replace(&mut last, at.xz()).distance(at.xz()) < 2.01 / 60.0);
            rig.body("e").state == "standing"
        });
    (last, rig.body("e").odometer)
}

fn river() -> Blueprint {
    Blueprint::new(Terrain::from_fn(Vec2::splat(900.0), |at| (at.x.abs() / 5.0 - 4.0).min(3.0)))
}

#[test]
fn a_walker_goes_round_buildings_and_out_of_a_dead_end() {
    let wall = |x, z, half_x, half_z| Building {
        centre: Vec2::new(x, z),
        axis: Vec2::X,
        half_size: Vec2::new(half_x, half_z),
        height: 3.0,
    };
    let mut blueprint = flat(400.0, 400.0);
    blueprint.scenery.buildings = vec![
        wall(0.0, 0.0, 2.0, 30.0),
        wall(-20.0, 29.0, 20.0, 1.0),
        wall(-20.0, -29.0, 20.0, 1.0),
    ];
    let (end, metres) = walk(blueprint.build());
    assert!(end == Vec2::X * 100.0 && metres < 260.0, "{end} after {metres} m");
}

#[test]
fn a_walker_crosses_a_river_by_its_bridge_and_with_none_stops_in_its_shallows() {
    let ways = vec![
        road(&[(-200.0, 313.0), (-45.0, 313.0)]),
        road(&[(-45.0, 313.0), (45.0, 313.0)]).bridge(),
        road(&[(45.0, 313.0), (200.0, 313.0)]),
    ];
    let (end, metres) = walk(Blueprint { ways, ..river() }.build());
    assert!(end == Vec2::X * 100.0 && (650.0..850.0).contains(&metres), "{end} after {metres} m");
    assert!((-24.0..=-14.0).contains(&walk(river().build()).0.x));
}

#[test]
fn a_patrol_that_cannot_get_there_sweeps_nothing() {
    let mut rig = Rig::on(river().build());
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(-100, 100), facing: 90)"#)
        .act(r#"SpawnEscapee(name: "e", at: Xz(100, 100))"#);
    rig.until_next("person.seen").act(r#"Protect("e")"#).seconds(100.0);
    assert!(
        rig.events("radio.delivered").iter().any(|entry| entry.text("message") == Some("swept"))
    );
    assert_eq!(rig.count("area.swept"), 0);
}

#[test]
fn an_escapee_walks_to_a_vehicle_takes_a_dead_drivers_seat_and_drives_off() {
    let mut rig = Rig::new();
    rig.act("Jam(true)")
        .act(DISPATCH)
        .until_next("convoy.ready")
        .act(r#"Stop("c")"#)
        .act(r#"Kill("c/0")"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Near(who: "c/0", right: 60))"#)
        .act(r#"Protect("e")"#)
        .act(r#"Protect("c/0")"#)
        .act(r#"Board(who: "e", vehicle: "c/0")"#)
        .until_next("person.seated");
    assert!((20.0..40.0).contains(&rig.sim.seconds()) && rig.body("c/0/driver").state == "dead");
    rig.act(r#"Drive(who: "e", to: Xz(0, 0))"#).seconds(120.0);
    assert!(rig.body("c/0").position[0].abs() < 3.0 && rig.body("c/0").state == "parked");
    rig.act(r#"Walk(who: "e", to: Xz(0, 20))"#).seconds(15.0);
    assert_eq!(
        (rig.body("e").position[2], rig.orders()[0]),
        (20.0, OrderState::Released(dragnet::Reason::Stopped))
    );
}

#[test]
fn a_walker_finds_his_way_off_a_strip_too_narrow_for_the_coarse_plan() {
    let is_dry = |at: Vec2| {
        at.y > 70.0
            || at.x > 50.0
            || ((at.x + 100.0).abs() < 5.0 && at.y > -9.0) && at.y < 30.0
            || (at.y - 28.0).abs() < 5.0 && (-104.0..-70.0).contains(&at.x)
            || (at.x + 72.0).abs() < 5.0 && at.y > 24.0
    };
    let map =
        Blueprint::new(Terrain::from_fn(
            Vec2::splat(400.0),
            |at| if is_dry(at) { 0.5 } else { -0.5 },
        ))
        .build();
    assert_eq!(walk(map).0, Vec2::X * 100.0);
}

/// A road along the Z axis that crosses one along the X axis by a bridge.
fn overpass() -> dragnet_map::Map {
    let ways = vec![
        road(&[(-190.0, 0.0), (190.0, 0.0)]),
        road(&[(0.0, -190.0), (0.0, -30.0)]),
        road(&[(0.0, -30.0), (0.0, 30.0)]).bridge(),
        road(&[(0.0, 30.0), (0.0, 190.0)]),
    ];
    Blueprint { ways, ..flat(400.0, 400.0) }.build()
}

#[test]
fn a_walker_gets_to_a_vehicle_on_a_bridge_and_not_under_it() {
    for start in ["60, 12", "-60, -5", "150, 3", "0, -90", "-30, 40", "12, -9", "-8, 14", "25, 70"]
    {
        let mut rig = Rig::on(overpass());
        rig.act(r#"SpawnUnit(name: "u", at: Xz(0, 8), formation: "jeep")"#)
            .seconds(1.0)
            .act(r#"Kill("u/0")"#)
            .act(&format!(r#"SpawnEscapee(name: "e", at: Xz({start}))"#))
            .act(r#"Board(who: "e", vehicle: "u/0")"#)
            .until_next("person.seated");
        assert!(rig.body("e").position[1] > overpass().terrain().height(Vec2::Y * 8.0) + 3.0);
    }
}

#[test]
fn a_walker_passes_under_a_bridge_and_leaves_one_only_by_its_end() {
    assert!(walk(overpass()).1 < 201.0);
    let mut rig = Rig::on(overpass());
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, 0))"#)
        .act(r#"Walk(who: "e", to: Xz(30, 0))"#)
        .until(|rig| {
            assert!(rig.body("e").speed * dragnet_core::TICK_S < 1.2);
            rig.body("e").state == "standing"
        });
    assert!(rig.body("e").position[0] == 30.0 && rig.body("e").odometer > 40.0);
}

#[test]
fn a_garrison_that_finds_no_way_is_given_to_another_patrol() {
    let mut setup = Rig::setup(river().build().into());
    setup.places.insert("radio_station".into(), Vec2::X * 100.0);
    setup.rules.units.idle_radius = 0.0;
    let mut rig = Rig::of(setup);
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(-60, 0))"#).seconds(60.0);
    assert_eq!(
        (rig.sim.hq().units[0].task.clone(), rig.body("p").state.as_str()),
        (None, "standing")
    );
    assert_eq!(
        rig.act(r#"SpawnPatrol(name: "q", at: Xz(300, 0))"#).seconds(150.0).body("q").state,
        "guarding"
    );
}
