//! Vehicles against barriers, water and the map's edge.

use dragnet_map::{Blueprint, Cover};
use glam::Vec2;

use super::{line, on};
use crate::support::{DISPATCH, Play, at_once, flat, road};

#[test]
fn each_kind_stops_a_vehicle_or_is_broken_through() {
    let passes = |kind: &str, vehicle: &str| {
        let mut play = Play::new(&line(kind), "");
        let is_through = play.drive(vehicle, (0.0, 120.0), 180).seconds(20.0).xz("v").y
            > 205.0 + play.xz("v").x / 10.0;
        assert_eq!(play.count("barrier.breached") > 0, is_through, "{kind} {vehicle}");
        is_through
    };
    let table = ["Wall", "LowWall", "Fence", "Hedge"]
        .map(|kind| ["uaz_pkm", "ural_troops", "bmp1"].map(|it| passes(kind, it)));
    assert_eq!(table, [[false; 3], [false; 3], [false, true, true], [false, false, true]]);
}

#[test]
fn a_jeep_follows_a_truck_through_its_gap() {
    let mut play = Play::new(&line("Fence"), "");
    play.drive("ural_troops", (0.0, 170.0), 180).seconds(15.0).act(r#"Remove("v")"#);
    play.act(r#"SpawnVehicle(name: "jeep", at: Xz(0, 180), facing: 180, kind: "uaz_pkm")"#);
    play.teleport("e", (3, 180))
        .act(r#"Enter("e")"#)
        .steer("e", "throttle: 1, brake: 0")
        .seconds(8.0);
    assert!(play.xz("jeep").y > 210.0 && play.count("vehicle.collided") == 0);
}

#[test]
fn a_wall_across_even_one_lane_closes_a_road_and_a_convoy_goes_round() {
    let ways = vec![
        road(&[(-1400.0, 0.0), (1400.0, 0.0)]),
        road(&[(-700.0, 0.0), (-650.0, 150.0), (-450.0, 150.0), (-400.0, 0.0)]),
    ];
    let wall = "barriers: [(kind: Wall, along: [Xz(-550, 1), Xz(-550, 30)])],";
    let mut play =
        on(Blueprint { ways, ..flat(3000.0, 1200.0) }.build(), wall, &at_once(&[DISPATCH]));
    play.until(|it| it.count("convoy.ended") > 0);
    assert_eq!(["vehicle.arrived", "vehicle.collided"].map(|it| play.count(it)), [6, 0]);
}

#[test]
fn deep_water_drowns_an_engine_and_a_stream_does_not() {
    for (radius, drowns) in [(3.0, false), (40.0, true)] {
        let mut blueprint = flat(600.0, 600.0);
        blueprint.terrain.cover_strip(
            Vec2::new(-300.0, 1.0),
            Vec2::new(300.0, 1.0),
            radius,
            Cover::Water,
        );
        let mut play = on(blueprint.build(), "", "");
        play.drive("uaz_pkm", (0.0, -70.0), 180)
            .steer("e", "throttle: 0.4, brake: 0")
            .seconds(25.0);
        assert_eq!(
            (play.count("vehicle.immobilised") == 1, play.xz("v").y < 0.0),
            (drowns, drowns)
        );
        if drowns {
            // He gets back to the bank that he came from, and cannot swim on.
            let sunk = play.act(r#"Leave("e")"#).xz("e");
            assert!(play.steer("e", "walk: (0, 1)").seconds(10.0).xz("e").y < sunk.y + 0.5);
            assert_eq!(
                play.act(r#"Walk(who: "e", to: Xz(0, -60))"#).seconds(60.0).xz("e"),
                Vec2::new(0.0, -60.0)
            );
        }
    }
}

#[test]
fn nothing_is_driven_or_walked_off_the_map() {
    for (kind, facing) in [("uaz_pkm", 45), ("bmp1", 200), ("ural_troops", 270)] {
        let mut play = on(flat(500.0, 500.0).build(), "", "");
        play.drive(kind, (0.0, 0.0), facing)
            .escapee("f", (230.0, -230.0))
            .steer("f", "walk: (1, -0.3)")
            .until(|it| {
                assert!(
                    it.xz("v").abs().max(it.xz("f").abs()).max_element() <= 250.0,
                    "{kind} at {}",
                    it.xz("v")
                );
                it.run.simulation().seconds() > 70.0
            });
        assert!(play.xz("v").abs().max_element() > 245.0 && play.count("vehicle.overturned") == 0);
    }
}
