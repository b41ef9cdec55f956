//! Walkers and players find narrow doorways, and never pass through a wall.

use std::sync::Arc;

use dragnet_map::{Building, Map};
use dragnet_sim::Engine;
use glam::Vec2;
use proptest::prelude::*;

use crate::support::{Rig, flat, seeded};

/// A closed room, 10 m a side, with one doorway in the middle of the wall that `out` points through.
fn room(centre: Vec2, out: Vec2, doorway: f32, thickness: f32) -> Arc<Map> {
    let wall = |at: [f32; 2], half: [f32; 2]| Building {
        centre: centre + out.rotate(at.into()),
        axis: out,
        half_size: half.into(),
        height: 3.0,
    };
    let (mut blueprint, half, jamb) =
        (flat(200.0, 200.0), thickness / 2.0, (5.0 - doorway / 2.0) / 2.0);
    blueprint.scenery.buildings.extend([
        wall([-5.0, 0.0], [half, 5.0]),
        wall([0.0, 5.0], [5.0, half]),
        wall([0.0, -5.0], [5.0, half]),
        wall([5.0, 5.0 - jamb], [half, jamb]),
        wall([5.0, jamb - 5.0], [half, jamb]),
    ]);
    blueprint.build().into()
}

/// Whether he gets there. He is never in or against a wall on the way.
fn walks(map: &Arc<Map>, from: Vec2, to: Vec2) -> bool {
    let mut rig = Rig::on(map.clone());
    rig.act(&format!(r#"SpawnEscapee(name: "e", at: Xz({}, {}))"#, from.x, from.y));
    rig.act(&format!(r#"Walk(who: "e", to: Xz({}, {}))"#, to.x, to.y)).until(|rig| {
        let body = rig.body("e");
        let at = Vec2::new(body.position[0], body.position[2]);
        assert!(map.scenery().buildings.iter().all(|wall| wall.distance(at) > 0.1), "at {at}");
        body.state != "walking"
    });
    rig.distance("e", to.into()) < 0.1
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_walker_finds_a_doorway_of_90_cm_or_more_however_it_lies(
        (x, z, turn) in (-20.0..20.0_f32, -20.0..20.0_f32, 0.0..6.3_f32),
        (extra, thickness, side) in (prop_oneof![Just(0.0), 0.0..2.5_f32], 0.05..3.0_f32, 0.0..6.3_f32),
    ) {
        let (centre, out) = (Vec2::new(x, z), Vec2::from_angle(turn));
        let map = room(centre, out, 0.9 + extra, thickness);
        let (inside, outside) = (centre + out.rotate(Vec2::new(-2.0, 2.5)), centre + Vec2::from_angle(side) * 25.0);
        prop_assert!(walks(&map, outside, inside) && walks(&map, inside, outside));
    }
}

#[test]
fn a_slit_of_40_cm_is_no_doorway() {
    for (x, thickness) in
        [0.0, 0.2, 0.4].into_iter().flat_map(|x| [0.05, 0.3, 0.6].map(|it| (x, it)))
    {
        let map = room(Vec2::X * x, Vec2::X, 0.4, thickness);
        assert!(!walks(&map, Vec2::new(20.0, 0.0), Vec2::ZERO), "{x}, {thickness}");
    }
}

#[test]
fn a_player_who_aims_roughly_at_a_doorway_runs_through_it() {
    for (z, gets_in) in [(0.0, true), (0.15, true), (-0.3, true), (1.5, false)] {
        let mut rig = Rig::on(room(Vec2::ZERO, Vec2::X, 0.9, 0.2));
        rig.act(&format!(r#"SpawnEscapee(name: "e", at: Xz(10, {z}))"#));
        rig.act(r#"Steer(who: "e", control: (walk: (-1, 0)))"#).seconds(2.0);
        assert_eq!(rig.body("e").position[0] < 4.0, gets_in, "from {z}: {:?}", rig.body("e"));
    }
}

#[test]
fn a_long_search_is_spread_over_ticks_and_survives_a_load_at_any_of_them() {
    let map = room(Vec2::ZERO, Vec2::X, 0.4, 0.3);
    let walk = |reload_at: Option<u64>| {
        let mut rig = Rig::on(map.clone());
        rig.act(r#"SpawnEscapee(name: "e", at: Xz(40, 0))"#).act(r#"Walk(who: "e", to: Xz(0, 0))"#);
        let mut stood = 0;
        for tick in 0..120 {
            if reload_at == Some(tick) {
                rig.sim.reload().unwrap();
            }
            stood += u64::from(rig.ticks(1).body("e").speed == 0.0);
        }
        (stood, rig.sim.state_hash())
    };
    let unbroken = walk(None);
    assert!((2..30).contains(&unbroken.0), "he stood for {} ticks", unbroken.0);
    (0..=unbroken.0).for_each(|tick| assert_eq!(walk(Some(tick)), unbroken, "tick {tick}"));
}
