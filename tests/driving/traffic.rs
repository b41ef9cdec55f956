//! How columns share the road.

use std::f32::consts::TAU;

use dragnet_map::{Blueprint, Direction, Way};
use glam::Vec2;

use crate::support::{Rig, flat, road};

type Point = (f32, f32);

fn on_roads(ways: Vec<Way>) -> Rig {
    Rig::with(Blueprint { ways, ..flat(2400.0, 1600.0) }.build(), |rules, _| {
        (rules.convoy.limit, rules.budget.bodies, rules.budget.formations) = (8, 8 * 19, 8 * 6);
    })
}

/// Sends a convoy on each trip at once. All must arrive untouched.
fn drive(rig: &mut Rig, trips: &[(Point, Point)]) {
    let before = rig.count("convoy.ended");
    for (number, (from, to)) in (before..).zip(trips) {
        rig.act(&format!(r#"Dispatch(source: "c{number}", from: Xz{from:?}, to: Xz{to:?})"#));
    }
    let all = before + trips.len();
    rig.until(|rig| rig.count("convoy.ended") == all);
    assert_eq!((rig.count("vehicle.arrived"), rig.count("vehicle.collided")), (6 * all, 0));
}

#[test]
fn four_columns_go_through_a_roundabout_without_touching() {
    let on_ring = |step: u8, radius: f32| -> Point {
        let (sin, cos) = libm::sincosf(-TAU * f32::from(step % 16) / 16.0);
        (Vec2::new(cos, sin) * radius).round().into()
    };
    let ring: Vec<_> = (0..=16).map(|step| on_ring(step, 16.0)).collect();
    let mut ways = vec![Way { one_way: Some(Direction::Forward), ..road(&ring) }];
    ways.extend([0, 4, 8, 12].map(|step| road(&[on_ring(step, 16.0), on_ring(step, 750.0)])));
    let trips = [0, 4, 8, 12].map(|step| (on_ring(step, 300.0), on_ring(step + 12, 600.0)));
    drive(&mut on_roads(ways), &trips);
}

#[test]
fn a_column_parks_at_the_edge_of_a_narrow_road_and_others_pass_it_in_turns() {
    let mut rig = on_roads(vec![Way { width: 5.0, ..road(&[(-1100.0, 0.0), (1100.0, 0.0)]) }]);
    drive(&mut rig, &[((-400.0, 0.0), (40.0, 0.0))]);
    assert!(rig.sim.bodies().iter().all(|body| body.position[2] > 1.4), "{:?}", rig.sim.bodies());
    let (east, west) = (((-400.0, 0.0), (900.0, 0.0)), ((400.0, 0.0), (-900.0, 0.0)));
    drive(&mut rig, &[east, west, ((-650.0, 0.0), (700.0, 0.0)), ((650.0, 0.0), (-700.0, 0.0))]);
}

#[test]
fn a_parked_column_leaves_a_side_road_open() {
    let main = road(&[(-1100.0, 0.0), (0.0, 0.0), (1100.0, 0.0)]);
    let mut rig = on_roads(vec![main, road(&[(0.0, 0.0), (0.0, 700.0)])]);
    drive(&mut rig, &[((-400.0, 0.0), (10.0, 0.0))]);
    assert!(rig.sim.bodies().iter().all(|body| body.position[0].abs() > 11.0));
    drive(&mut rig, &[((0.0, 300.0), (-500.0, 0.0))]);
}

#[test]
fn a_column_parks_short_of_a_hairpin() {
    let hairpin = [(-1000.0, 0.0), (0.0, 0.0), (10.0, 10.0), (0.0, 20.0), (-400.0, 120.0)];
    let mut rig = on_roads(vec![road(&hairpin)]);
    drive(&mut rig, &[((-600.0, 0.0), (10.0, 10.0))]);
    assert!(rig.sim.bodies().iter().all(|body| body.position[0] < -3.0), "{:?}", rig.sim.bodies());
}
