//! Tunnels, and the testing, mending and closing of roads.

use std::sync::Arc;

use dragnet::{Reason, Run};
use dragnet_map::{Blueprint, Closure, Map, STEEPEST_ROAD, Terrain, TestVehicle, Woods};
use dragnet_physics::{Obstacle, Space};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::support::{Rig, fixture, flat, road, straight_road};

const THROUGH: &str = r#"Dispatch(source: "c", from: Xz(-550, 0), to: Xz(550, 0))"#;

fn on_ground(height: fn(Vec2) -> f32) -> Blueprint {
    Blueprint::new(Terrain::from_fn(Vec2::new(1600.0, 600.0), height))
}

fn through_a_tunnel(ground: Blueprint) -> Map {
    let [west, bore, east] = [(-750.0, -200.0), (-200.0, 200.0), (200.0, 750.0)]
        .map(|(from, to)| road(&[(from, 0.0), (to, 0.0)]));
    let across = road(&[(0.0, -250.0), (0.0, 250.0)]);
    let built = Blueprint { ways: vec![west, bore.tunnel(), east, across], ..ground }.build();
    Map::read(built.to_bytes().unwrap()).unwrap()
}

fn ridge() -> Blueprint {
    on_ground(|at| 10.0 + (100.0 - at.x.abs() / 2.0).max(0.0))
}

fn drives(map: impl Into<Arc<Map>>, dispatch: &str) {
    let mut rig = Rig::on(map);
    rig.act(dispatch).until_next("convoy.ended");
    assert_eq!((rig.count("vehicle.arrived"), rig.count("vehicle.collided")), (6, 0));
}

#[test]
fn a_convoy_drives_through_a_tunnel_under_a_hill_or_a_plain() {
    for (ground, depth) in [(ridge(), 80.0), (flat(1600.0, 600.0), 5.0)] {
        let map = through_a_tunnel(ground);
        let floor = |(spot, _)| map.road_point(spot).at.y;
        let lowest = map.spots_near(Vec2::ZERO, 1.0).map(floor).fold(f32::MAX, f32::min);
        assert!(
            map.terrain().height(Vec2::ZERO) - lowest > depth && map.network().junctions() == 0
        );
        drives(map, THROUGH);
    }
}

#[test]
fn sight_and_shots_pass_along_a_tunnel_and_not_through_its_walls() {
    let map = Arc::new(through_a_tunnel(ridge()));
    let eyes = |x: f32| map.ground_below(Vec3::new(x, 13.5, 0.0)) + Vec3::Y * 1.6;
    let (outside, inside, woods) =
        (eyes(-260.0), eyes(-100.0), Woods { height: 10.0, depth: 20.0 });
    assert!(
        inside.y < 15.0 && map.solids().is_clear(dragnet_map::Passer::Eye(woods), outside, inside),
        "{inside}"
    );
    assert!(!map.solids().is_clear(
        dragnet_map::Passer::Eye(woods),
        map.on_top(inside.xz()) + Vec3::Y,
        inside
    ));
    let mut rig = Rig::on(map.clone());
    let space = rig.world().resource::<Space>();
    assert_eq!(space.first_among(outside, (inside - outside).normalize(), 160.0, |_| true), None);
    for (direction, metres) in [(Vec3::Z, 5.25), (Vec3::Y, 3.4)] {
        let (what, away) = space.first_among(inside, direction, 50.0, |_| true).unwrap();
        assert!(what == Obstacle::Ground && (away - metres).abs() < 0.1, "{away}");
    }
}

#[test]
fn roads_are_tested_with_the_shapes_of_the_built_in_vehicles() {
    for kind in Rig::setup(straight_road()).catalog.vehicles.values() {
        let (spec, axles) = (&kind.chassis, &kind.chassis.axles);
        let wheelbase = ((axles[0].ahead - axles[axles.len() - 1].ahead) * 100.0).round() / 100.0;
        let (length, width, gauge, ground_clearance) =
            (spec.length, spec.width, spec.gauge, spec.ground_clearance);
        let shape = TestVehicle { length, width, wheelbase, gauge, ground_clearance };
        assert!(TestVehicle::USUAL.contains(&shape), "{shape:?}");
    }
}

#[test]
fn a_short_ramp_is_mended_and_a_long_one_is_closed() {
    let ways = vec![road(&[(-750.0, 0.0), (750.0, 0.0)])];
    let step = on_ground(|at| 10.0 + at.x.clamp(0.0, 40.0) * 2.5);
    let (map, report) = Blueprint { ways: ways.clone(), ..step }.build_with_report();
    assert!(!report.roads_mended.is_empty() && report.roads_closed.is_empty(), "{report:?}");
    drives(map, THROUGH);

    let cliff = on_ground(|at| 10.0 + (at.x + 150.0).clamp(0.0, 300.0) * 3.0);
    let (map, report) = Blueprint { ways, ..cliff }.build_with_report();
    let links = map.network().links();
    assert!(
        !report.roads_closed.is_empty()
            && links.iter().any(|it| it.closure == Some(Closure::Undrivable))
    );
    for road in
        map.network().roads().iter().filter(|road| road.is_open && road.line.length() > 20.0)
    {
        let heights: Vec<f32> =
            road.line.steps(4.0).map(|it| map.on_top(road.line.point_at(it)).y).collect();
        let inner = &heights[2..heights.len() - 2];
        assert!(
            inner.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= 4.0 * STEEPEST_ROAD + 0.01)
        );
    }
}

#[test]
fn a_long_climb_gets_terraces_to_start_on() {
    let climb = |cuts_terraces| {
        let ways = vec![road(&[(-1450.0, 0.0), (1450.0, 0.0)])];
        let slope = Terrain::from_fn(Vec2::new(3000.0, 200.0), |at| 200.0 + at.x * 0.11);
        Blueprint { ways, cuts_terraces, ..Blueprint::new(slope) }.build()
    };
    let dispatch = |from: i32, to: i32| {
        format!(r#"Dispatch(source: "c", from: Xz({from}, 0), to: Xz({to}, 0))"#)
    };
    assert_eq!(Rig::on(climb(false)).refusal(&dispatch(0, 1300)), Reason::BadGround);
    let terraced = Arc::new(climb(true));
    for (from, to) in (-1400..=1400).step_by(200).flat_map(|from| [(from, -1380), (from, 1380)]) {
        if i32::abs_diff(from, to) > 900 {
            Rig::on(terraced.clone()).act(&dispatch(from, to));
        }
    }
}

#[test]
fn a_run_that_waits_for_a_convoy_ends_at_once_when_it_is_refused() {
    let script = |more: &str| {
        let text = format!(
            r#"Scenario(version: 2, name: "t", map: {:?}, time_limit: 20, until: After(event: "convoy.ended"),
                script: [(when: At(0), then: Dispatch(source: "a", from: RandomRoad, to: RandomRoadBeyond(9000))), {more}])"#,
            fixture("v1.map")
        );
        Run::new(dragnet::parse_scenario(&text, &Default::default()).unwrap()).finish()
    };
    let (alone, followed) =
        (script(""), script(r#"(when: At(5), then: Dispatch(source: "b", from: RandomRoad))"#));
    assert_eq!((alone.passed, alone.sim_seconds, followed.sim_seconds), (false, 0.0, 20.0));
}

#[test]
fn a_column_squeezes_past_a_wreck_in_the_bend_of_a_viaduct_and_stays_on_it() {
    let valley = on_ground(|at| if at.x.abs() < 150.0 { 10.0 } else { 16.0 });
    let deck =
        road(&[(-180.0, 0.0), (-30.0, 0.0), (0.0, 15.0), (30.0, 0.0), (180.0, 0.0)]).bridge();
    let [west, east] = [-1.0, 1.0].map(|side| road(&[(side * 180.0, 0.0), (side * 750.0, 0.0)]));
    let map = Arc::new(Blueprint { ways: vec![west, deck, east], ..valley }.build());
    // The first leaves room at the very brink. The second leaves none for a truck, and is pushed aside.
    for (z, is_pushed) in [(13.2, false), (14.6, true)] {
        let mut rig = Rig::on(map.clone());
        rig.act(r#"Dispatch(source: "c", from: Xz(-400, 0), to: Xz(400, 0))"#);
        rig.act(&format!("PlaceWreck(at: Xz(0, {z}), facing: 90)"));
        let deck = rig.body("wreck/w1").position[1];
        rig.until_next("convoy.ended");
        let touches = rig.events("vehicle.collided");
        assert!(touches.iter().all(|it| it.text("with") == Some("wreck/w1")), "{touches:?}");
        assert_eq!((rig.count("vehicle.arrived"), !touches.is_empty()), (6, is_pushed), "{z}");
        assert!(rig.body("wreck/w1").position[1] > deck - 0.5, "the wreck stays on it too");
    }
}
