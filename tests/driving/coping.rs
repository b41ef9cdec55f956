//! What drivers do about wrecks, people and each other, beyond what the `drive-` scenarios can count.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use dragnet::{BodyKind, OrderState, Reason};
use dragnet_map::{Blueprint, Building, Map, proving_ground};
use glam::{Vec2, Vec3};

use crate::support::{DISPATCH, Rig, authored, flat, road};

static GROUND: LazyLock<Arc<Map>> = LazyLock::new(|| Arc::new(proving_ground()));

fn dispatch(source: &str, from: &str, to: &str) -> String {
    format!("Dispatch(source: {source:?}, from: Place({from:?}), to: Place({to:?}))")
}

/// Runs until some convoys have ended, and returns the first word of every state that a vehicle
/// stood in. None may stand as if it were moving for longer than it takes to find itself stuck.
fn reasons_for_standing(rig: &mut Rig, convoys: usize) -> BTreeSet<String> {
    let (mut reasons, mut unexplained) = (BTreeSet::new(), BTreeMap::new());
    rig.until(|rig| {
        for body in rig.sim.bodies().into_iter().filter(|body| body.kind == BodyKind::Vehicle) {
            let claims_to_move =
                ["driving", "passing", "waiting for follower"].contains(&&*body.state);
            let ticks = unexplained.entry(body.name.clone()).or_insert(0);
            *ticks = if body.speed < 0.1 && claims_to_move { *ticks + 1 } else { 0 };
            assert!(*ticks < 6 * 60, "{body:?}");
            if body.speed < 0.1 {
                reasons.extend(body.state.split(' ').next().map(str::to_owned));
            }
        }
        rig.count("convoy.ended") == convoys
    });
    assert_eq!(rig.count("vehicle.collided"), 0);
    reasons
}

#[test]
fn in_a_head_on_meeting_every_standing_vehicle_says_why() {
    let mut rig = Rig::on(GROUND.clone());
    rig.act(&dispatch("a", "lane_west", "lane_east")).act(&dispatch("b", "lane_east", "lane_west"));
    let reasons = reasons_for_standing(&mut rig, 2);
    assert!(["blocked", "keeping", "parked", "yielding"].iter().all(|&it| reasons.contains(it)));
    assert_eq!(rig.count("vehicle.arrived"), 12);
}

#[test]
fn with_no_way_through_each_release_names_the_wreck_and_nothing_leaves_the_world() {
    let mut rig = Rig::with(GROUND.clone(), |rules, _| rules.convoy.leg_deadline.0 = 120.0);
    rig.act(r#"PlaceWreck(at: Place("lane"))"#).act(&dispatch("c", "lane_west", "lane_east"));
    reasons_for_standing(&mut rig, 1);
    assert_eq!(rig.orders(), [OrderState::Released(Reason::LegTimeout); 6]);
    for release in rig.events("vehicle.released") {
        assert!(release.text("detail").unwrap().ends_with("blocked by wreck/w1"), "{release:?}");
    }
    assert_eq!(rig.sim.bodies().len(), 7);
}

#[test]
fn a_wreck_changes_nothing_until_it_can_be_seen() {
    let hall = Building {
        centre: Vec2::new(-57.0, 57.0),
        axis: Vec2::X,
        half_size: Vec2::splat(46.0),
        height: 8.0,
    };
    let where_it_tells = |buildings: Vec<Building>| {
        let mut blueprint = Blueprint {
            ways: vec![road(&[(-700.0, 0.0), (0.0, 0.0), (0.0, 400.0)])],
            ..flat(1600.0, 1000.0)
        };
        blueprint.scenery.buildings = buildings;
        let map = Arc::new(blueprint.build());
        let [mut clear, mut blocked] = [(); 2].map(|()| Rig::on(map.clone()));
        for (rig, z) in [(&mut clear, 450), (&mut blocked, 30)] {
            rig.act(&format!("PlaceWreck(at: Xz(0, {z}), facing: 90)"));
            rig.act(r#"Dispatch(source: "c", from: Xz(-600, 0), to: Xz(0, 300))"#);
        }
        let told = |rig: &Rig| (rig.body("c/0").position, rig.body("c/0").state);
        while told(clear.ticks(1)) == told(blocked.ticks(1)) {}
        blocked.body("c/0").position[0]
    };
    let (in_the_open, behind_the_hall) = (where_it_tells(vec![]), where_it_tells(vec![hall]));
    assert!(in_the_open < -25.0 && behind_the_hall > -20.0, "{in_the_open}, {behind_the_hall}");
}

#[test]
fn a_truck_that_cannot_make_a_hairpin_in_one_backs_up_in_it() {
    let mut rig = Rig::with(GROUND.clone(), |_, catalog| {
        catalog.vehicles.get_mut("ural_troops").unwrap().chassis.turning_radius = 18.0;
    });
    reasons_for_standing(rig.act(&dispatch("c", "hairpins_start", "hairpins_end")), 1);
    assert_eq!(rig.orders(), [OrderState::Arrived; 6]);
    let manoeuvres = rig.events("vehicle.manoeuvred");
    assert!(manoeuvres.iter().all(|event| event.text("who") == Some("c/2")));
    assert!(manoeuvres.iter().any(|event| event.text("manoeuvre") == Some("back_up")));
}

#[test]
fn a_hill_start_does_not_roll_back() {
    let mut rig = Rig::on(GROUND.clone());
    rig.act(&dispatch("c", "hill_west", "hill_east"));
    rig.until(|rig| rig.body("c/0").position[0] > -480.0).act(r#"Kill("c/0/driver")"#);
    let mut highest = [f32::MIN; 6];
    rig.until(|rig| {
        for (index, highest) in highest.iter_mut().enumerate() {
            *highest = highest.max(rig.body(&format!("c/{index}")).position[0]);
            assert!(rig.body(&format!("c/{index}")).position[0] > *highest - 0.15, "c/{index}");
        }
        highest[5] > -400.0
    });
}

#[test]
fn the_column_goes_on_without_an_immobilised_vehicle() {
    let mut rig = Rig::under_way();
    rig.seconds(20.0).act(r#"Immobilise("c/2")"#).until(|rig| rig.count("vehicle.arrived") == 5);
    assert!(rig.sim.tick() < 180 * 60 && rig.count("vehicle.collided") == 0);
}

#[test]
fn people_who_stand_in_the_road_or_walk_along_or_across_it_are_given_room() {
    let mut rig = Rig::new();
    let walks = [
        ((-700.0, 1.5), (-700.0, 1.5)),
        ((-650.0, 1.5), (-100.0, 1.5)),
        ((-100.0, 0.0), (-600.0, 1.0)),
    ];
    let crossings =
        (0..8_u8).map(f32::from).map(|n| ((-850.0 + n, 20.0 + 7.0 * n), (-850.0 + n, -30.0)));
    for (index, ((x, z), (to_x, to_z))) in walks.into_iter().chain(crossings).enumerate() {
        rig.act(&format!(r#"SpawnEscapee(name: "p{index}", at: Xz({x}, {z}))"#));
        rig.act(&format!(r#"Protect("p{index}")"#));
        rig.act(&format!(r#"Walk(who: "p{index}", to: Xz({to_x}, {to_z}))"#));
    }
    rig.act("Jam(true)").act(DISPATCH);
    reasons_for_standing(&mut rig, 1);
    assert_eq!(rig.orders(), [OrderState::Arrived; 6]);
}

#[test]
fn a_driver_waits_for_a_person_whom_he_cannot_pass() {
    let mut rig = Rig::on(GROUND.clone());
    rig.act("Jam(true)")
        .act(r#"SpawnEscapee(name: "e", at: Place("narrow_bridge"))"#)
        .act(r#"Protect("e")"#);
    rig.act(&dispatch("c", "river_west", "river_east")).seconds(150.0);
    assert_eq!((&*rig.body("c/1").state, rig.count("vehicle.rerouted")), ("blocked by e", 0));
    reasons_for_standing(rig.act(r#"Teleport(who: "e", to: Xz(0, -400))"#), 1);
    assert_eq!(rig.orders(), [OrderState::Arrived; 6]);
}

#[test]
fn a_player_at_the_wheel_can_run_someone_down() {
    let mut rig = Rig::new();
    rig.act(r#"SpawnVehicle(name: "truck", at: Xz(0, 0), facing: 90)"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, 4))"#).act(r#"Enter("e")"#);
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(60, 0), size: 1, stay: true)"#);
    rig.act(r#"Steer(who: "e", control: (throttle: 1, brake: 0))"#).seconds(12.0);
    assert_eq!((rig.count("vehicle.collided"), rig.count("person.killed")), (1, 1));
}

#[test]
fn over_open_ground_a_column_goes_round_a_building() {
    let mut blueprint = flat(1000.0, 400.0);
    blueprint.scenery.buildings = vec![Building {
        centre: Vec2::new(100.0, 0.0),
        axis: Vec2::X,
        half_size: Vec2::new(8.0, 6.0),
        height: 5.0,
    }];
    let mut rig = Rig::on(blueprint.build());
    reasons_for_standing(rig.act(&authored("c", (0.0, 0.0), &[(300.0, 0.0)])), 1);
    assert_eq!(rig.orders(), [OrderState::Arrived; 6]);
}

#[test]
fn a_detour_keeps_the_count_of_waypoints_and_ends_at_the_destination() {
    let mut rig = Rig::on(GROUND.clone());
    rig.act(r#"PlaceWreck(at: Place("narrow_bridge"))"#).act(&dispatch(
        "c",
        "river_west",
        "river_east",
    ));
    reasons_for_standing(&mut rig, 1);
    assert_eq!(rig.count("waypoint.reached"), 6 * rig.convoy().route.len());
    for index in 0..6 {
        let at = Vec3::from(rig.body(&format!("c/{index}")).position);
        assert!(at.distance(Vec3::new(900.0, 10.0, 0.0)) < 40.0, "c/{index} is at {at}");
    }
}

#[test]
fn an_authored_route_out_and_back_turns_round_in_the_road_even_from_a_narrow_lane() {
    let mut rig = Rig::on(GROUND.clone());
    reasons_for_standing(
        rig.act(&authored("c", (-900.0, 801.5), &[(-640.0, 800.0), (-1400.0, 800.0)])),
        1,
    );
    assert_eq!((rig.orders(), rig.count("waypoint.reached")), (vec![OrderState::Arrived; 6], 12));
    assert!(rig.body("c/0").position[2] < 799.0, "it ends in the right-hand lane");
}

#[test]
fn with_no_other_road_a_column_goes_wide_round_a_long_barrier() {
    let mut rig = Rig::new();
    for z in [-8, 0, 8] {
        rig.act(&format!("PlaceWreck(at: Xz(-600, {z}), facing: 0)"));
    }
    reasons_for_standing(rig.act(DISPATCH), 1);
    assert_eq!(rig.orders(), [OrderState::Arrived; 6]);
}
