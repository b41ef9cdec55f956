//! Searches are spread over ticks, and a load in the middle of one changes nothing.

use std::sync::Arc;

use ciborium::Value;
use dragnet_map::{Blueprint, Map};
use dragnet_sim::Engine;

use crate::support::{Rig, flat, river_with_a_bridge, road};

/// 15 roads each way, which make 840 links in both directions.
fn grid() -> Arc<Map> {
    let lines = || (-7..=7_i8).map(|line| f32::from(line) * 100.0);
    let ways = lines().flat_map(|across| {
        let points: [Vec<_>; 2] =
            [lines().map(|it| (it, across)).collect(), lines().map(|it| (across, it)).collect()];
        points.map(|it| road(&it))
    });
    Arc::new(Blueprint { ways: ways.collect(), ..flat(1600.0, 1600.0) }.build())
}

/// Whether a field of that name holds anything, anywhere in a value.
fn holds(value: &Value, name: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|it| holds(it, name)),
        Value::Map(fields) => fields
            .iter()
            .any(|(key, it)| (key.as_text() == Some(name) && !it.is_null()) || holds(it, name)),
        _ => false,
    }
}

/// Runs until a search has begun and ended, and then a second more. It does so twice, and the
/// second time loads a save at every tick of the search. Returns how many ticks that took.
fn search_with_and_without_loads(start: impl Fn() -> Rig, (section, field): (&str, &str)) -> u64 {
    let is_searching = |rig: &mut Rig| holds(&rig.sim.save().0.get(section).unwrap(), field);
    let [unbroken, loaded] = [false, true].map(|loads| {
        let (mut rig, mut ticks) = (start(), 0);
        rig.until(is_searching);
        while is_searching(&mut rig) {
            if loads {
                rig.sim.reload().unwrap();
            }
            rig.ticks(1);
            ticks += 1;
        }
        (ticks, rig.seconds(1.0).sim.state_hash())
    });
    assert_eq!(loaded, unbroken);
    unbroken.0
}

#[test]
fn a_file_finds_its_way_round_a_river_over_several_ticks() {
    let map = river_with_a_bridge();
    let start = || {
        let mut rig = Rig::on(map.clone());
        rig.act(r#"SpawnPatrol(name: "p", at: Xz(-100, 600), size: 3)"#);
        rig.order("p", "MoveTo(Xz(100, 600))");
        rig
    };
    let ticks = search_with_and_without_loads(start, ("field/walking", "wayfinding"));
    assert!((2..120).contains(&ticks), "{ticks}");
}

#[test]
fn a_route_through_a_large_network_takes_several_ticks() {
    let map = grid();
    let start = || {
        let mut rig = Rig::on(map.clone());
        rig.spawn_unit("u", "jeep", -650.0).seconds(2.0).order("u", "MoveTo(Xz(650, 600))");
        rig
    };
    let ticks = search_with_and_without_loads(start, ("field/route_searches", "question"));
    assert!((2..60).contains(&ticks), "{ticks}");
}

#[test]
fn a_turn_in_the_road_is_planned_over_several_thoughts() {
    let start = || {
        let mut rig = Rig::new();
        rig.spawn_unit("u", "reaction", 0.0).seconds(2.0).order("u", "MoveTo(Xz(-600, 0))");
        rig
    };
    let ticks = search_with_and_without_loads(start, ("field/driver", "planner"));
    assert!((4..600).contains(&ticks), "{ticks}");
}
