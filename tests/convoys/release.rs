//! Every cause of release, and what release leaves.

use dragnet::OrderState::{Arrived, Moving, Released};
use dragnet::{Life, OrderState, Phase, Reason};
use dragnet_core::{SimWorld, StableId};
use dragnet_forces::Seat;
use dragnet_journey::{PullUp, VehicleOrder, is_drivable};
use dragnet_map::{Blueprint, Cover};
use glam::Vec2;

use crate::support::{DISPATCH, Rig, flat, road, straight_road};

#[test]
fn each_cause_releases_its_own_vehicle_with_its_own_reason() {
    let causes = [
        (r#"Destroy("c/3")"#, Reason::Destroyed),
        (r#"Kill("c/3")"#, Reason::CrewDead),
        (r#"Capture("c/3/gunner")"#, Reason::CrewCaptured),
        (r#"Regroup(who: "c/3/gunner", group: "elsewhere")"#, Reason::CrewRegrouped),
        (r#"Regroup(who: "b", group: "c/3")"#, Reason::CrewRegrouped),
    ];
    for (action, reason) in causes {
        let mut rig = Rig::under_way();
        rig.act(r#"SpawnBackground(name: "b", at: Xz(0, 500), size: 1)"#).act(action).ticks(1);
        assert_eq!(rig.orders(), [Moving, Moving, Moving, Released(reason), Moving, Moving]);
        assert_eq!(rig.events("vehicle.released")[0].text("reason"), Some(reason.code()));
        rig.until_next("convoy.ended");
        assert_eq!(
            (rig.count("vehicle.arrived"), rig.count("vehicle.collided")),
            (5, 0),
            "after {action}"
        );
    }
}

#[test]
fn a_vehicle_that_is_removed_is_noticed() {
    let mut rig = Rig::under_way();
    // The troop truck carries no items, whose loss would break the books.
    let vehicle = rig.entity("c/2");
    rig.world().despawn(vehicle);
    assert_eq!(rig.ticks(1).orders()[1..3], [Moving, Released(Reason::Removed)]);
}

#[test]
fn deaths_do_not_break_a_crew_while_one_who_can_drive_lives() {
    let mut rig = Rig::under_way();
    rig.act(r#"Kill("c/0/driver")"#).act(r#"Kill("c/3/gunner")"#).until_next("convoy.ended");
    assert_eq!((rig.orders(), rig.count("vehicle.collided")), (vec![Arrived; 6], 0));
    let crew: Vec<_> = rig.convoy().vehicles[0]
        .crew
        .iter()
        .map(|member| (member.life, member.seat.clone().unwrap()))
        .collect();
    assert_eq!(crew, [(Life::Dead, "gunner".into()), (Life::Active, "driver".into())]);
}

#[test]
fn a_survivor_who_cannot_drive_does_not_keep_the_order() {
    let mut rig = Rig::with(straight_road(), |_, catalog| {
        catalog.characters.get_mut("crewman").unwrap().can_drive = false
    });
    rig.act(DISPATCH).seconds(10.0).act(r#"Kill("c/0/driver")"#).ticks(1);
    assert_eq!(rig.orders()[..2], [Released(Reason::CrewDead), Moving]);
}

#[test]
fn a_player_in_any_vehicle_or_crew_releases_the_whole_task() {
    let mut rig = Rig::new();
    rig.act(DISPATCH).until_next("convoy.ready");
    rig.act(r#"SpawnEscapee(name: "e", at: Near(who: "c/3", right: 4))"#);
    assert_eq!(rig.ticks(1).orders(), [Moving; 6]);
    rig.act(r#"Board(who: "e", vehicle: "c/3")"#).ticks(1);
    assert_eq!(rig.orders(), [Released(Reason::PlayerEntered); 6]);

    let mut rig = Rig::new();
    rig.act(DISPATCH).act(r#"TakeOver("c/2/infantry8")"#).ticks(1);
    assert_eq!(rig.orders(), [Released(Reason::PlayerTookOver); 6]);
}

#[test]
fn stop_takes_away_orders_and_nothing_else() {
    let mut rig = Rig::under_way();
    let held = |rig: &Rig| {
        let crews: Vec<_> = rig.convoy().vehicles.into_iter().map(|vehicle| vehicle.crew).collect();
        (
            crews,
            rig.sim.ledger(),
            rig.sim.bodies().into_iter().map(|body| (body.name, body.items)).collect::<Vec<_>>(),
        )
    };
    let before = held(&rig);
    assert_eq!(rig.act(r#"Stop("c")"#).orders(), [Released(Reason::Stopped); 6]);
    assert_eq!(held(rig.seconds(60.0)), before);
    assert!(rig.sim.bodies().iter().all(|body| body.speed < 0.01));
    assert_eq!(
        (rig.convoy().phase, rig.count("convoy.ended"), rig.count("vehicle.collided")),
        (Phase::Ended, 1, 0)
    );
    assert_eq!(rig.refusal(r#"Stop("c")"#), Reason::Unable);
}

#[test]
fn immobilising_harms_nobody_and_protection_keeps_from_harm() {
    let mut rig = Rig::under_way();
    rig.act(r#"Immobilise("c/0")"#).act(r#"Protect("c/3/gunner")"#).act(r#"Protect("c/4")"#);
    for action in [r#"Kill("c/3/gunner")"#, r#"Capture("c/3/gunner")"#, r#"Destroy("c/4")"#] {
        assert_eq!(rig.refusal(action), Reason::Unable);
    }
    assert_eq!(rig.act(r#"Destroy("c/3")"#).events("person.killed").len(), 1);
    assert_eq!(rig.refusal(r#"Teleport(who: "c/0", to: Xz(0, 0))"#), Reason::Unable);
}

/// A jeep, `u/0`, on its way down the road.
fn jeep_under_way() -> Rig {
    let mut rig = Rig::new();
    rig.spawn_unit("u", "jeep", -1000.0).order("u", "MoveTo(Xz(1000, 0))").seconds(10.0);
    rig
}

fn order_of_jeep(rig: &mut Rig) -> (OrderState, bool) {
    let world = rig.world();
    let (_, order) = world.each::<VehicleOrder>().last().unwrap();
    (order.state, is_drivable(&*world, order))
}

#[test]
fn a_units_vehicle_loses_its_order_once_none_of_its_own_can_drive_it() {
    assert_eq!(order_of_jeep(&mut jeep_under_way()), (Moving, true));
    for action in [r#"Immobilise("u/0")"#, r#"Kill("u/0")"#, r#"TakeOver("u/0/gunner")"#] {
        let order = order_of_jeep(jeep_under_way().act(action).ticks(1));
        assert_eq!(order, (Released(Reason::Unable), false), "after {action}");
    }
}

#[test]
fn a_vehicle_that_is_pulled_up_ends_its_order() {
    let mut rig = jeep_under_way();
    let jeep = rig.entity("u/0");
    rig.world().trigger(PullUp(jeep));
    rig.world().flush();
    assert_eq!(order_of_jeep(&mut rig), (Arrived, true));
}

#[test]
fn strangers_aboard_do_not_make_a_vehicle_drivable() {
    let mut rig = jeep_under_way();
    let (jeep, mut order) = (rig.entity("u/0"), VehicleOrder::new("other".into(), 0.0));
    (order.vehicle, order.crew) = (rig.world().id_of(jeep), vec![(StableId(9999), Seat(0))]);
    assert!(!is_drivable(&*rig.world(), &order));
}

#[test]
fn a_units_vehicle_has_arrived_where_it_parks_however_far_that_is_from_its_point() {
    let mut blueprint =
        Blueprint { ways: vec![road(&[(-500.0, 0.0), (500.0, 0.0)])], ..flat(1200.0, 1200.0) };
    blueprint.terrain.cover_strip(
        Vec2::new(-700.0, 320.0),
        Vec2::new(700.0, 320.0),
        300.0,
        Cover::Wood,
    );
    let mut rig = Rig::on(blueprint.build());
    rig.spawn_unit("u", "jeep", -200.0).order("u", "MoveTo(Xz(0, 300))").seconds(60.0);
    assert_eq!(order_of_jeep(&mut rig).0, Arrived);
}
