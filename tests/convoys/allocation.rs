//! The pool, receipts, the ledger and the budget.

use dragnet::{OrderState, Reason, Tactics};
use dragnet_convoy::{Pool, Receipt, dispatch, reserve};
use dragnet_core::Directory;
use dragnet_forces::{Fault, GroupTemplate};
use dragnet_journey::plan_by_road;
use dragnet_sim::Setup;
use glam::Vec2;

use crate::support::{DISPATCH, Rig, authored, straight_road, supply};

fn background(name: &str, size: usize) -> String {
    format!("SpawnBackground(name: {name:?}, at: Xz(0, 200), size: {size})")
}

fn spend(rig: &mut Rig, receipt: Receipt) -> Result<(), Reason> {
    let plan = plan_by_road(rig.world(), &supply(), Vec2::ZERO, None).unwrap();
    dispatch(rig.world(), receipt, (&supply(), Tactics::default()), plan)
        .map(|_| ())
        .map_err(|refused| refused.1.reason)
}

#[test]
fn the_pool_gives_four_convoys_and_no_fifth() {
    let mut rig = Rig::with(straight_road(), |rules, _| rules.budget.bodies = 1000);
    rig.act(r#"Reserve("a")"#).act(r#"Reserve("b")"#).act(DISPATCH).act(r#"Reserve("d")"#);
    assert_eq!(rig.refusal(r#"Reserve("e")"#), Reason::ConvoyLimit);
}

#[test]
fn a_source_is_reserved_once_and_dispatched_once() {
    let mut rig = Rig::new();
    assert_eq!(rig.act(r#"Reserve("c")"#).refusal(r#"Reserve("c")"#), Reason::SourceUsed);
    assert_eq!(rig.act(DISPATCH).refusal(DISPATCH), Reason::SourceUsed);
    assert_eq!((rig.count("convoy.refused"), rig.sim.ledger().bodies), (2, 19));
}

#[test]
fn a_forged_foreign_or_used_receipt_is_refused() {
    let (mut rig, mut other) = (Rig::new(), Rig::new());
    let mut other = Rig::of(Setup { seed: 2, ..other.world().resource::<Setup>().clone() });
    let (real, foreign) = (
        reserve(rig.world(), "c", &supply()).unwrap(),
        reserve(other.world(), "c", &supply()).unwrap(),
    );
    let copy = serde_json::from_value(serde_json::json!(real)).unwrap();
    let forged = serde_json::from_str(r#"{"source": "c", "token": 0}"#).unwrap();
    assert_eq!(spend(&mut rig, forged), Err(Reason::BadReceipt));
    assert_eq!(spend(&mut rig, foreign), Err(Reason::BadReceipt));
    assert_eq!(spend(&mut rig, real), Ok(()));
    assert_eq!(spend(&mut rig, copy), Err(Reason::SourceUsed));
}

#[test]
fn losing_a_convoy_frees_neither_its_source_nor_its_place() {
    let mut rig = Rig::with(straight_road(), |rules, _| rules.convoy.limit = 1);
    rig.act(DISPATCH).until_next("convoy.ready");
    for index in 0..6 {
        rig.act(&format!(r#"Destroy("c/{index}")"#));
    }
    assert_eq!(rig.until_next("convoy.ended").sim.ledger().bodies, 0);
    assert_eq!(rig.refusal(r#"Reserve("c")"#), Reason::SourceUsed);
    assert_eq!(rig.refusal(r#"Reserve("d")"#), Reason::ConvoyLimit);
}

#[test]
fn a_convoy_is_six_vehicles_and_nineteen_people_in_six_records() {
    let rig = Rig::under_way();
    let vehicles = rig.convoy().vehicles;
    let kinds: Vec<_> = vehicles.iter().map(|vehicle| vehicle.model.clone().unwrap()).collect();
    assert_eq!(kinds, ["uaz_pkm", "ural_ammunition", "ural_troops", "uaz_pkm", "bmp1", "uaz_pkm"]);
    for member in vehicles.iter().flat_map(|vehicle| &vehicle.crew) {
        assert_eq!(member.name.rsplit('/').next(), member.seat.as_deref());
    }
    let records: Vec<_> = rig
        .sim
        .ledger()
        .records
        .iter()
        .map(|record| (record.kind.clone(), record.living))
        .collect();
    assert_eq!(records, [2, 1, 9, 2, 3, 2].map(|living| ("convoy".to_owned(), living)));
}

#[test]
fn a_faction_with_no_catalog_is_refused() {
    let mut rig = Rig::new();
    assert_eq!(
        rig.refusal(r#"Dispatch(source: "c", from: Xz(0, 0), faction: "US")"#),
        Reason::UnknownFaction
    );
    assert_eq!(rig.sim.ledger().bodies, 0);
}

#[test]
fn forty_one_bodies_leave_room_for_a_convoy_and_forty_two_do_not() {
    assert_eq!(Rig::new().act(&background("b", 41)).act(DISPATCH).sim.ledger().bodies, 60);
    let mut rig = Rig::new();
    assert_eq!(rig.act(&background("b", 42)).refusal(DISPATCH), Reason::Budget);
    assert!(rig.sim.convoys().is_empty());
    assert_eq!(rig.act(r#"Capture("b/soldier1")"#).refusal(DISPATCH), Reason::Budget);
    rig.act(r#"Kill("b/soldier1")"#).act(DISPATCH);
}

#[test]
fn promised_bodies_count_and_escapees_do_not() {
    let mut rig = Rig::new();
    rig.act(r#"Reserve("c")"#).act(r#"SpawnEscapee(name: "e", at: Xz(0, 100))"#);
    assert_eq!(rig.refusal(&background("b", 42)), Reason::Budget);
    rig.act(&background("b", 41)).act(DISPATCH);
}

#[test]
fn a_convoy_fits_beside_122_formations_and_not_123() {
    for (groups, outcome) in [(122, Ok(())), (123, Err(Reason::Budget))] {
        let mut rig = Rig::new();
        (0..groups).for_each(|group| _ = rig.act(&background(&format!("b{group}"), 0)));
        assert_eq!(rig.attempt(DISPATCH).map_err(|refusal| refusal.reason), outcome);
    }
}

#[test]
fn a_promise_becomes_a_record_with_no_change_in_the_total() {
    let mut rig = Rig::new();
    let before = rig.act(r#"Reserve("c")"#).sim.ledger();
    let after = rig.act(DISPATCH).sim.ledger();
    assert_eq!(
        (before.bodies, before.formations, before.promised_bodies, before.records.len()),
        (19, 6, 19, 0)
    );
    assert_eq!(
        (after.bodies, after.formations, after.promised_bodies, after.records.len()),
        (19, 6, 0, 6)
    );
}

#[test]
fn a_refused_dispatch_creates_nothing_and_leaves_its_receipt_open() {
    let mut rig = Rig::new();
    rig.act("PlaceWreck(at: Xz(-40, 100))");
    let entities = rig.world().resource::<Directory>().count();
    assert_eq!(rig.refusal(r#"Dispatch(source: "c", from: Xz(0, 590))"#), Reason::NoRoad);
    assert_eq!(rig.refusal(&authored("c", (0.0, 100.0), &[(300.0, 100.0)])), Reason::Obstructed);
    assert_eq!(rig.world().resource::<Directory>().count(), entities);
    assert!(!rig.world().resource::<Pool>().is_spent("c"));
    assert_eq!(rig.act(DISPATCH).count("convoy.reserved"), 1);
}

#[test]
fn an_authored_route_has_at_most_64_points() {
    let route: Vec<_> = (1..=65_u8).map(|step| (f32::from(step) * 5.0, 100.0)).collect();
    let mut rig = Rig::new();
    assert_eq!(rig.refusal(&authored("c", (-20.0, 100.0), &route)), Reason::RouteTooLong);
    rig.act(&authored("c", (-20.0, 100.0), &route[..64])).until_next("convoy.ended");
    assert_eq!((rig.count("vehicle.arrived"), rig.count("waypoint.reached")), (6, 6 * 64));
}

#[test]
fn a_start_up_that_fails_keeps_what_it_made_and_refunds_nothing() {
    for (failing, vehicles) in [("c/3", 3), ("c/3/gunner", 4)] {
        let mut rig = Rig::new();
        rig.inject(Fault::Spawn, failing).act(DISPATCH).seconds(40.0);
        assert_eq!(rig.orders(), [OrderState::Released(Reason::SpawnFailed); 6]);
        assert_eq!(
            rig.convoy().vehicles.iter().filter(|vehicle| vehicle.model.is_some()).count(),
            vehicles
        );
        let ledger = rig.sim.ledger();
        assert_eq!(
            (ledger.records.len(), ledger.promised_bodies, ledger.bodies, ledger.formations),
            (3, 7, 19, 6)
        );
        assert_eq!(rig.refusal(DISPATCH), Reason::SourceUsed);
    }
}

#[test]
fn a_crew_template_that_is_not_empty_is_refused_and_nobody_is_removed() {
    let (someone, empty) = (vec!["rifleman".to_owned()], GroupTemplate::default);
    let templates = [
        GroupTemplate { members: someone.clone(), ..empty() },
        GroupTemplate { slots: someone, ..empty() },
        GroupTemplate { spawn_immediately: true, ..empty() },
    ];
    for template in templates {
        let mut rig = Rig::with(straight_road(), |_, catalog| {
            _ = catalog.groups.insert("crew".into(), template)
        });
        assert_eq!(rig.act(&background("before", 2)).refusal(DISPATCH), Reason::CrewTemplate);
        assert_eq!(rig.act(&background("after", 3)).sim.bodies().len(), 5);
    }
}

#[test]
fn no_convoy_leaves_unasked() {
    let mut rig = Rig::new();
    rig.act(r#"Reserve("c")"#).seconds(3600.0);
    assert_eq!((rig.sim.bodies().len(), rig.journal.len()), (0, 1));
}

#[test]
fn all_state_is_registered() {
    let mut rig = Rig::new();
    rig.act(DISPATCH)
        .act(r#"Protect("c/1")"#)
        .act(&background("b", 1))
        .act(r#"SpawnEscapee(name: "e", at: Xz(0, 9))"#);
    for second in 0..30 {
        if second == 10 {
            rig.act(r#"Kill("c/0/driver")"#);
        }
        assert_eq!(dragnet_core::unregistered_components(rig.seconds(1.0).world()), [""; 0]);
    }
}

#[test]
fn no_unit_takes_the_name_of_a_source_in_the_pool() {
    let mut rig = Rig::new();
    let spawn =
        |name: &str| format!(r#"SpawnUnit(name: "{name}", at: Xz(0, 0), formation: "jeep")"#);
    rig.act(r#"Reserve("c")"#);
    assert_eq!(["c", "d"].map(|name| rig.attempt(&spawn(name)).is_ok()), [false, true]);
}
