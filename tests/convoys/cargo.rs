//! Loading the ammunition truck.

use dragnet::Reason;
use dragnet_forces::Fault;
use dragnet_physics::Motion;

use crate::support::{DISPATCH, Rig, straight_road};

/// Rifles, magazines, failed and pending.
fn counts(rig: &Rig) -> [u32; 4] {
    let cargo = rig.convoy().cargo;
    assert_eq!(cargo.completed(), cargo.rifles + cargo.magazines);
    [cargo.rifles, cargo.magazines, cargo.failed, cargo.pending]
}

fn held(rig: &Rig, name: &str) -> [u32; 2] {
    ["ak74", "ak74_magazine"].map(|item| rig.body(name).items.get(item).copied().unwrap_or(0))
}

#[test]
fn the_truck_is_loaded_once_on_later_ticks_and_weighs_more_for_it() {
    let mut rig = Rig::new();
    assert_eq!(counts(rig.act(DISPATCH)), [0, 0, 0, 56]);
    assert_eq!(counts(rig.ticks(30)), [8, 2, 0, 46]);
    assert_eq!(
        (counts(rig.seconds(30.0)), held(&rig, "c/1"), rig.count("cargo.loaded")),
        ([8, 48, 0, 0], [8, 48], 1)
    );
    let truck = rig.entity("c/1");
    assert!((rig.world().get::<Motion>(truck).unwrap().mass - 15_352.8).abs() < 0.1);
}

#[test]
fn capacity_leaves_fewer() {
    for (capacity, loaded) in [(52.8, [8, 48, 0, 0]), (52.79, [8, 47, 1, 0])] {
        let mut rig = Rig::with(straight_road(), |_, catalog| {
            catalog.vehicles.get_mut("ural_ammunition").unwrap().capacity = capacity
        });
        assert_eq!(counts(rig.act(DISPATCH).until_next("cargo.loaded")), loaded);
    }
}

#[test]
fn a_failed_insertion_is_not_made_up_for() {
    let mut rig = Rig::new();
    rig.inject(Fault::Insertion, "c/1").act(DISPATCH).seconds(60.0);
    assert_eq!((counts(&rig), held(&rig, "c/1")), ([7, 48, 1, 0], [7, 48]));
}

#[test]
fn stop_cancels_no_insertion_and_a_wreck_takes_none() {
    assert_eq!(counts(Rig::new().act(DISPATCH).act(r#"Stop("c")"#).seconds(10.0)), [8, 48, 0, 0]);
    assert_eq!(
        counts(Rig::new().act(DISPATCH).ticks(30).act(r#"Destroy("c/1")"#).seconds(10.0)),
        [8, 2, 46, 0]
    );
}

#[test]
fn looting_moves_items_and_changes_no_count() {
    let mut rig = Rig::new();
    rig.act(DISPATCH)
        .act(r#"Stop("c")"#)
        .seconds(5.0)
        .act(r#"SpawnEscapee(name: "e", at: Near(who: "c/1", right: 11.3))"#);
    let loot = r#"Loot(who: "e", vehicle: "c/1", rifles: 2, magazines: 5)"#;
    assert_eq!(rig.refusal(loot), Reason::OutOfReach);
    rig.act(r#"Teleport(who: "e", to: Near(who: "c/1", right: 11.2))"#).act(loot).seconds(30.0);
    assert_eq!(
        (counts(&rig), held(&rig, "c/1"), held(&rig, "e")),
        ([8, 48, 0, 0], [6, 43], [2, 5])
    );
}
