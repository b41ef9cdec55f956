//! A soldier who goes to a downed man acts only on what he sees.

use dragnet_core::SimWorld;
use dragnet_forces::Wound;
use dragnet_map::Building;
use glam::Vec2;

use crate::support::{Rig, flat};

/// A man is down at the origin. A shed stands 30 m north of him.
fn rig() -> Rig {
    let mut blueprint = flat(2000.0, 2000.0);
    let shed = Building {
        centre: Vec2::Y * -30.0,
        axis: Vec2::X,
        half_size: Vec2::new(20.0, 4.0),
        height: 5.0,
    };
    blueprint.scenery.buildings.push(shed);
    let mut rig = Rig::on(blueprint.build());
    rig.act(r#"SpawnEscapee(name: "r", at: Xz(0, 0))"#);
    let man = rig.entity("r");
    rig.world().act(Wound { person: man, damage: 0.8, by: Some(man) });
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(0, 200), size: 1, stay: true)"#);
    rig
}

#[test]
fn he_turns_back_when_he_sees_the_man_taken() {
    let mut rig = rig();
    rig.seconds(10.0).act(r#"Capture("r")"#).seconds(20.0);
    assert!(rig.distance("p", (0.0, 0.0)) > 180.0);
}

#[test]
fn he_goes_all_the_way_when_the_man_dies_out_of_his_sight() {
    let mut rig = rig();
    rig.seconds(10.0).act(r#"Teleport(who: "r", to: Xz(0, -40))"#).act(r#"Kill("r")"#);
    rig.until(|rig| rig.distance("p", (0.0, 0.0)) < 3.0);
    assert!(rig.seconds(60.0).distance("p", (0.0, 0.0)) > 80.0);
}

#[test]
fn each_patrol_that_sees_him_sends_one_man() {
    let mut rig = rig();
    rig.act(r#"SpawnPatrol(name: "q", at: Xz(200, 0), facing: 270, size: 3, stay: true)"#)
        .seconds(10.0);
    let walking = rig.sim.bodies().into_iter().filter(|body| body.state == "walking");
    assert_eq!(walking.map(|body| body.name[..1].to_owned()).collect::<Vec<_>>(), ["p", "q"]);
}
