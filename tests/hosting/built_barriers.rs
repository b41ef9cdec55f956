//! Barriers, gates, compounds, paths and water in a host's own world.

use dragnet::{BarrierKind, GateState, MapBuilder};
use dragnet_map::{Map, Water};
use glam::Vec2;

fn plain() -> MapBuilder {
    MapBuilder::new([400.0, 400.0], |_, _| 10.0).road([[-150.0, 0.0], [150.0, 0.0]], 6.0)
}

#[test]
fn a_built_map_has_its_barriers_gates_compounds_paths_and_water() {
    let builder = plain()
        .barrier(BarrierKind::Fence, [[-100.0, -50.0], [-100.0, 50.0]], 2.0)
        .gate("side", [-102.0, 30.0], 3.0, GateState::Shut)
        .gate("road", [-100.0, 0.0], 5.0, GateState::Open)
        .compound("camp", [60.0, -10.0], [40.0, 30.0], BarrierKind::Wall, GateState::Locked)
        .water([[-200.0, 100.0], [200.0, 100.0], [200.0, 140.0], [-200.0, 140.0]])
        .path([[0.0, 10.0], [0.0, 95.0]], 2.0)
        .footbridge([[0.0, 95.0], [0.0, 145.0]], 2.0);
    let mut bytes = Vec::new();
    let notes = builder.write(&mut bytes).unwrap().join("\n");
    assert!(notes.contains(r#"compound "camp" was moved to Xz("#), "{notes}");
    let map = Map::read(&bytes[..]).unwrap();
    let names: Vec<_> = map.scenery().gates.iter().map(|gate| &gate.name).collect();
    assert_eq!(names, ["side", "road", "camp/gate"]);
    assert!(map.places().contains_key("camp/gate"));
    let water = [0.0, 20.0].map(|x| map.water_at(map.on_top(Vec2::new(x, 120.0))));
    assert_eq!(water, [Water::Dry, Water::Deep]);
}

#[test]
fn wrong_ones_are_refused_with_their_positions() {
    let (wall, shut) = (BarrierKind::Wall, GateState::Shut);
    let walled = || plain().barrier(wall, [[0.0, 20.0], [0.0, 90.0]], 3.0);
    let lake = plain().water([[-190.0, 20.0], [190.0, 20.0], [0.0, 190.0]]);
    let wrong = [
        (
            plain().barrier(wall, [[0.0, 9.0], [900.0, 9.0]], 3.0),
            "the x of a point of the barrier from (0, 9)",
        ),
        (
            plain().barrier(wall, [[0.0, 9.0], [9.0, 9.0]], 0.0),
            "the height of the barrier from (0, 9)",
        ),
        (plain().path([[5.0, 9.0]], 2.0), "the path from (5, 9) needs 2 or more"),
        (walled().gate("g", [9.0, 50.0], 3.0, shut), r#"gate "g" at (9, 50): no barrier"#),
        (
            walled().gate("g", [0.0, 50.0], 3.0, shut).gate("g", [0.0, 70.0], 3.0, shut),
            "(0, 70): another",
        ),
        (
            plain().compound("c", [0.0, 60.0], [5.0, 30.0], wall, shut),
            r#"the size of compound "c" at (0, 60)"#,
        ),
        (lake.compound("c", [0.0, 60.0], [40.0, 30.0], wall, shut), "there is water at (0, 60)"),
    ];
    for (builder, cause) in wrong {
        let error = builder.build().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
