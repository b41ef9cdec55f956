//! One stranded vehicle does not close a road.

use dragnet_map::{Blueprint, Cover, Map, Way};
use glam::Vec2;

use crate::support::{Rig, flat, road};

const EASTWARDS: &str = r#"Dispatch(source: "east", from: Xz(-350, 0), to: Xz(600, 0))"#;
const WESTWARDS: &str = r#"Dispatch(source: "west", from: Xz(350, 0), to: Xz(-600, 0))"#;

/// A road whose middle 60 m have some width, and may be a bridge over a river.
fn road_with(width: f32, is_bridge: bool) -> Map {
    let middle = Way { width, ..road(&[(-30.0, 0.0), (30.0, 0.0)]) };
    let [west, east] = [-1.0, 1.0].map(|side| road(&[(side * 30.0, 0.0), (side * 900.0, 0.0)]));
    let ways = vec![west, if is_bridge { middle.bridge() } else { middle }, east];
    let mut plan = Blueprint { ways, ..flat(2000.0, 400.0) };
    if is_bridge {
        plan.terrain.cover_strip(Vec2::Y * -200.0, Vec2::Y * 200.0, 18.0, Cover::Water);
    }
    plan.build()
}

fn with_wreck(map: Map, kind: &str, facing: u16) -> Rig {
    let mut rig = Rig::on(map);
    rig.act("Jam(true)")
        .act(&format!("PlaceWreck(at: Xz(0, 0), facing: {facing}, kind: {kind:?})"));
    rig
}

/// Every vehicle arrives, and touches nothing but the wreck.
fn drive(rig: &mut Rig, convoys: &[&str]) {
    convoys.iter().for_each(|dispatch| _ = rig.act(dispatch));
    rig.until(|rig| rig.count("convoy.ended") == convoys.len());
    assert_eq!(
        rig.count("vehicle.arrived"),
        6 * convoys.len(),
        "{:#?}",
        rig.events("vehicle.released")
    );
    for touch in rig.events("vehicle.collided") {
        assert!([touch.text("who"), touch.text("with")].contains(&Some("wreck/w1")), "{touch:?}");
    }
    assert_eq!(rig.count("vehicle.overturned"), 0);
}

fn who_began(rig: &Rig, manoeuvre: &str) -> Vec<String> {
    let events = rig.events("vehicle.manoeuvred").into_iter();
    let begun = events.filter(|event| event.text("manoeuvre") == Some(manoeuvre));
    begun.filter_map(|event| event.text("who").map(str::to_owned)).collect()
}

#[test]
fn on_a_narrow_bridge_the_jeep_makes_way_and_the_truck_pushes_the_wreck_aside() {
    let mut rig = with_wreck(road_with(3.5, true), "ural_troops", 90);
    drive(&mut rig, &[EASTWARDS]);
    assert_eq!(
        [&*who_began(&rig, "make_way")[0], &*who_began(&rig, "push")[0]],
        ["east/0", "east/1"]
    );
    let wreck = rig.body("wreck/w1");
    assert!(wreck.position[2].abs() > 1.0 && wreck.speed < 0.01, "{wreck:?}");
    let bank = rig.body("east/0").position[1];
    assert!(
        wreck.upright > 0.95 && wreck.position[1] > bank - 0.5,
        "it is in the river: {wreck:?}"
    );
}

#[test]
fn convoys_from_both_sides_get_past_a_wreck_that_lies_askew_on_a_bridge() {
    for (kind, facing) in [("ural_troops", 120), ("bmp1", 60), ("uaz_pkm", 0)] {
        drive(&mut with_wreck(road_with(3.5, true), kind, facing), &[EASTWARDS, WESTWARDS]);
    }
}

#[test]
fn busy_traffic_files_over_a_firm_verge_and_leaves_the_wreck_alone() {
    let mut rig = with_wreck(road_with(3.5, false), "ural_troops", 90);
    drive(&mut rig, &[EASTWARDS, WESTWARDS]);
    assert_eq!(rig.count("vehicle.collided"), 0);
    assert!(who_began(&rig, "go_round").len() <= 6, "the first column does not stop to plan");
}

#[test]
fn a_unit_keeps_its_vehicles_and_pushes_where_there_is_no_other_road() {
    let mut rig = with_wreck(road_with(3.5, true), "ural_troops", 90);
    rig.spawn_unit("u", "reaction", -300.0).order("u", "MoveTo(Xz(700, 0))");
    rig.until_next("unit.arrived");
    assert!(["u/0", "u/1"].iter().all(|vehicle| rig.distance(vehicle, (700.0, 0.0)) < 40.0));
}

#[test]
fn a_jeep_does_not_push_a_truck() {
    let mut rig = with_wreck(road_with(3.5, true), "ural_troops", 0);
    rig.spawn_unit("u", "jeep", -300.0).order("u", "MoveTo(Xz(700, 0))").seconds(200.0);
    assert_eq!((who_began(&rig, "push").len(), rig.count("vehicle.collided")), (0, 0));
}

#[test]
fn a_truck_whose_driver_is_killed_on_a_narrow_bridge_is_pushed_aside() {
    let mut rig = Rig::on(road_with(3.5, true));
    rig.act("Jam(true)").act(EASTWARDS).until(|rig| rig.body("east/1").position[0] > -25.0);
    rig.act(r#"Immobilise("east/1")"#).act(r#"Kill("east/1")"#).until_next("convoy.ended");
    assert_eq!(rig.count("vehicle.arrived"), 5);
}

#[test]
fn a_unit_that_queues_for_longer_than_it_would_stand_stalled_keeps_its_vehicle() {
    let mut rig = Rig::with(road_with(3.5, false), |rules, _| rules.units.stall_time.0 = 30.0);
    rig.act("Jam(true)").act("PlaceWreck(at: Xz(0, 0), facing: 90)").act(WESTWARDS).seconds(15.0);
    rig.spawn_unit("u", "jeep", -250.0).order("u", "MoveTo(Xz(700, 0))").until_next("unit.arrived");
    assert!(rig.count("vehicle.yielded") > 0 && rig.distance("u/0", (700.0, 0.0)) < 40.0);
}
