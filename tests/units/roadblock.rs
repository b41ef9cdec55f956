//! Where a roadblock stands, and whom it opens for.

use dragnet_map::{Blueprint, Building};
use glam::Vec2;

use crate::support::{Rig, flat, road};

/// A road that runs between walls from x = 25 to 65.
fn walled() -> Rig {
    let mut blueprint =
        Blueprint { ways: vec![road(&[(-1400.0, 0.0), (1400.0, 0.0)])], ..flat(3000.0, 600.0) };
    let wall = |z| Building {
        centre: Vec2::new(45.0, z),
        axis: Vec2::X,
        half_size: Vec2::new(20.0, 0.5),
        height: 1.5,
    };
    blueprint.scenery.buildings = vec![wall(-7.0), wall(7.0)];
    Rig::on(blueprint.build())
}

fn block(mut rig: Rig, formation: &str) -> Rig {
    rig.act(&format!(
        r#"SpawnUnit(name: "b", at: Xz(-150, 0), formation: {formation:?}, facing: 90, stay: true)"#
    ));
    rig.order("b", "Block(Xz(0, 0))").until_next("block.set");
    rig
}

fn is_across(rig: &Rig) -> bool {
    let body = rig.body("b/0");
    body.heading[0].abs() < 0.35 && body.position[2].abs() < 0.8 && body.state == "blocking"
}

#[test]
fn the_lead_stands_across_the_road_with_the_riders_out_beside_it() {
    for formation in ["jeep", "jeeps", "reaction", "armour"] {
        let rig = block(Rig::new(), formation);
        assert!(is_across(&rig) && rig.distance("b/0", (0.0, 0.0)) < 10.0, "{:?}", rig.body("b/0"));
        let riders: Vec<_> = rig
            .sim
            .bodies()
            .into_iter()
            .filter(|it| it.kind == dragnet::BodyKind::Person)
            .collect();
        assert!(riders.len() >= 2 && riders.iter().all(|it| it.position[2].abs() > 6.0));
        assert!(riders.iter().all(|it| rig.distance(&it.name, (0.0, 0.0)) < 25.0));
    }
}

#[test]
fn it_moves_along_the_road_to_where_that_is_hard_to_leave() {
    let rig = block(walled(), "jeep");
    assert!(
        is_across(&rig) && (12.0..65.0).contains(&rig.body("b/0").position[0]),
        "{:?}",
        rig.body("b/0")
    );
}

#[test]
fn it_opens_for_its_own_side_from_either_direction_and_closes_again() {
    let mut rig = block(Rig::new(), "reaction");
    for (name, x) in [("east", -600.0), ("west", 700.0)] {
        let spawn = format!(
            r#"SpawnUnit(name: {name:?}, at: Xz({x}, 0), formation: "armour", facing: {}, stay: true)"#,
            if x < 0.0 { 90 } else { 270 }
        );
        rig.act(&spawn)
            .order(name, &format!("MoveTo(Xz({}, 0))", -x * 0.7))
            .until_next("block.lifted");
        assert!(rig.distance(name, (0.0, 0.0)) > 200.0);
        assert!(is_across(rig.until_next("block.set")) && rig.body(name).position[0] * x < 0.0);
    }
    assert_eq!(["block.lifted", "vehicle.collided"].map(|kind| rig.count(kind)), [2, 0]);
}

#[test]
fn it_stays_shut_for_an_escapee() {
    let mut rig = block(Rig::new(), "jeep");
    rig.act(r#"SpawnVehicle(name: "car", at: Xz(500, -1.5), facing: 270, kind: "uaz_pkm")"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(500, 3))"#).act(r#"Board(who: "e", vehicle: "car")"#);
    rig.act(r#"Drive(who: "e", to: Xz(-300, 0))"#).seconds(90.0);
    assert!(is_across(&rig) && rig.count("block.lifted") == 0 && rig.body("car").position[0] > 0.0);
}

#[test]
fn another_order_lifts_it() {
    let mut rig = block(Rig::new(), "jeeps");
    assert_eq!(rig.order("b", "MoveTo(Xz(-500, 0))").count("block.lifted"), 1);
    assert!(rig.until_next("unit.arrived").distance("b/0", (-500.0, 0.0)) < 20.0);
    assert_eq!(rig.count("vehicle.collided"), 0);
}
