//! Waypoints, legs and parking.

use dragnet::{OrderState, Phase, Reason};
use dragnet_forces::Fault;
use dragnet_journey::{RoutePoint, is_reached};
use dragnet_map::Blueprint;
use glam::{Vec2, Vec3};

use crate::support::{DISPATCH, Rig, authored, flat, road, straight_road};

#[test]
fn a_waypoint_is_reached_at_35_m_and_not_from_another_leg() {
    let point = RoutePoint { at: Vec3::X * 100.0, progress: 100.0 };
    assert!(is_reached(point, (Vec3::X * 65.0, 65.0), 35.0));
    assert!(!is_reached(point, (Vec3::X * 64.99, 64.99), 35.0));
    assert!(!is_reached(point, (Vec3::new(100.0, 0.0, 20.0), 0.0), 35.0));
}

#[test]
fn the_drivers_own_position_decides() {
    let mut rig = Rig::under_way();
    let waypoint = Vec3::from(rig.convoy().route[0]);
    rig.until(|rig| rig.convoy().vehicles[1].route_index == 1);
    let away = |name| Vec3::from(rig.body(name).position).with_y(waypoint.y).distance(waypoint);
    // He goes on for up to two ticks between passing the mark and our look.
    assert!((34.5..=35.0).contains(&away("c/1/driver")) && away("c/1") > 35.5);
}

#[test]
fn each_waypoint_is_reached_once_in_order_and_the_last_only_at_rest() {
    let mut rig = Rig::under_way();
    for arrived in 1..=6 {
        rig.until(|rig| rig.count("vehicle.arrived") >= arrived);
        let body = rig.body(rig.events("vehicle.arrived")[arrived - 1].text("who").unwrap());
        assert!(body.speed < 0.1 && (body.position[0] - 200.0).abs() < 80.0, "{body:?}");
        assert_eq!(rig.convoy().phase == Phase::Ended, rig.count("vehicle.arrived") == 6);
    }
    for name in (0..6).map(|index| format!("c/{index}")) {
        let own = rig
            .events("waypoint.reached")
            .into_iter()
            .filter(|entry| entry.text("who") == Some(&name));
        assert_eq!(
            own.map(|entry| entry.get("index").unwrap().clone()).collect::<Vec<_>>(),
            [0, 1, 2]
        );
    }
    assert_eq!((rig.seconds(60.0).count("convoy.ended"), rig.count("waypoint.reached")), (1, 18));
}

#[test]
fn a_waypoint_on_the_far_leg_of_a_hairpin_waits_for_the_bend() {
    let hairpin =
        road(&[(-400.0, 0.0), (300.0, 0.0), (312.0, 12.0), (300.0, 24.0), (-400.0, 24.0)]);
    let mut rig = Rig::on(Blueprint { ways: vec![hairpin], ..flat(1000.0, 200.0) }.build());
    rig.act(&authored("c", (-100.0, 1.5), &[(0.0, 24.0), (-200.0, 24.0)]))
        .until_next("waypoint.reached");
    assert!(rig.body("c/0").odometer > 650.0);
    assert_eq!(rig.until_next("convoy.ended").count("vehicle.arrived"), 6);
}

#[test]
fn a_route_may_cross_itself() {
    let mut rig = Rig::on(flat(900.0, 700.0).build());
    let figure = [(200.0, 0.0), (200.0, 150.0), (60.0, 150.0), (60.0, -200.0)];
    rig.act(&authored("c", (0.0, 0.0), &figure)).until_next("convoy.ended");
    assert_eq!((rig.count("vehicle.arrived"), rig.count("vehicle.collided")), (6, 0));
    assert!(rig.body("c/0").odometer > 780.0);
}

#[test]
fn with_no_destination_the_convoy_parks_at_the_roads_end() {
    let mut rig = Rig::on(
        Blueprint {
            ways: vec![road(&[(-300.0, 0.0), (290.0, 0.0), (300.0, 1.0)])],
            ..flat(800.0, 200.0)
        }
        .build(),
    );
    rig.act(r#"Dispatch(source: "c", from: Xz(-200, 0))"#).until_next("convoy.ended");
    assert_eq!(rig.orders(), [OrderState::Arrived; 6]);
    assert!((290.0..300.0).contains(&rig.body("c/0").position[0]));
}

#[test]
fn a_leg_of_ten_minutes_releases_that_order_alone_and_says_why() {
    let mut rig = Rig::new();
    rig.act(DISPATCH).until_next("convoy.ready").act(r#"Immobilise("c/5")"#);
    // The tick of admission is the leg's first.
    assert_eq!(rig.ticks(35_998).orders()[4..], [OrderState::Arrived, OrderState::Moving]);
    assert_eq!(rig.convoy().phase, Phase::Travelling);
    assert_eq!(rig.ticks(1).orders()[5], OrderState::Released(Reason::LegTimeout));
    let short = rig.convoy().route[0][0] - rig.body("c/5").position[0];
    let detail = rig.events("vehicle.released")[0].text("detail").unwrap();
    assert!(
        detail.ends_with(&format!("{short:.0} m short of its waypoint: immobilised")),
        "{detail}"
    );
    assert_eq!(rig.convoy().phase, Phase::Ended);
}

#[test]
fn each_leg_has_its_own_clock() {
    let mut rig = Rig::with(straight_road(), |rules, _| rules.convoy.leg_deadline.0 = 70.0);
    rig.act(DISPATCH).until_next("convoy.ended");
    assert!(rig.sim.seconds() > 100.0);
    assert_eq!(rig.orders(), [OrderState::Arrived; 6]);
}

#[test]
fn a_waypoint_that_cannot_be_made_releases_its_order() {
    let mut rig = Rig::under_way();
    rig.inject(Fault::Waypoint, "c/5").until_next("convoy.ended");
    assert_eq!(
        rig.orders()[4..],
        [OrderState::Arrived, OrderState::Released(Reason::WaypointFailed)]
    );
    assert_eq!(rig.convoy().vehicles[5].route_index, 1);
}

#[test]
fn a_second_convoy_finds_room_at_the_same_destination() {
    let mut rig = Rig::under_way();
    rig.act(r#"Dispatch(source: "d", from: Xz(-1300, 0), to: Xz(200, 0))"#)
        .until(|rig| rig.count("convoy.ended") == 2);
    assert_eq!((rig.count("vehicle.arrived"), rig.count("vehicle.collided")), (12, 0));
    assert!(
        rig.sim
            .bodies()
            .iter()
            .all(|body| Vec2::new(body.position[0] - 200.0, body.position[2]).length() <= 80.0)
    );
}

#[test]
fn a_column_that_is_blocked_short_of_its_places_parks_where_it_can_and_has_arrived() {
    let mut rig = Rig::with(straight_road(), |rules, _| {
        (rules.convoy.reach_radius, rules.convoy.leg_deadline.0) = (5.0, 300.0)
    });
    rig.act(r#"Dispatch(source: "c", from: Xz(-1000, 0), to: Xz(-700, 0))"#);
    let place = rig.convoy().route[0][0];
    rig.act(&format!("PlaceWreck(at: Xz({place}, 0), facing: 0)")).until_next("convoy.ended");
    assert_eq!(rig.orders(), [OrderState::Arrived; 6]);
    assert!((6.0..30.0).contains(&(place - rig.body("c/0").position[0])), "{:?}", rig.body("c/0"));
    assert!(rig.sim.seconds() < 200.0, "it waited for the deadline");
}
