//! Slopes, water, decks and woods.

use dragnet_map::{Blueprint, Cover, Footway, FootwayKind, Map, Passer, Terrain, Woods};
use glam::{Vec2, Vec3};

use super::on;
use crate::support::{flat, road, wood_in_the_east};

/// Ground that rises by 20 m towards the east, from x = 0, at some degrees.
fn ramp(degrees: f32) -> Blueprint {
    let rise = libm::tanf(degrees.to_radians());
    Blueprint::new(Terrain::from_fn(Vec2::splat(240.0), |at| 10.0 + (at.x * rise).clamp(0.0, 20.0)))
}

fn river(radius: f32) -> Blueprint {
    let mut blueprint = flat(400.0, 400.0);
    blueprint.terrain.cover_strip(
        Vec2::new(1.0, -200.0),
        Vec2::new(1.0, 200.0),
        radius,
        Cover::Water,
    );
    blueprint
}

/// Whether a man who is sent from one point to another gets there.
fn arrives(map: Map, from: (f32, f32), to: (f32, f32)) -> bool {
    let mut play = on(map, "", "");
    play.escapee("e", from)
        .act(&format!(r#"Walk(who: "e", to: Xz({}, {}))"#, to.0, to.1))
        .seconds(1.0);
    play.until(|it| it.body("e").state == "standing").xz("e") == to.into()
}

#[test]
fn nobody_walks_up_or_down_more_than_45_degrees_even_aslant() {
    for (degrees, is_walked) in [(43.0, true), (48.0, false)] {
        assert_eq!(arrives(ramp(degrees).build(), (-10.0, 0.0), (40.0, 0.0)), is_walked);
        assert_eq!(arrives(ramp(degrees).build(), (40.0, 0.0), (-10.0, 0.0)), is_walked);
        let mut play = on(ramp(degrees).build(), "", "");
        play.escapee("e", (-2.0, -100.0)).steer("e", "walk: (0.3, 0.95)").seconds(40.0);
        assert_eq!(play.xz("e").x > 8.0, is_walked);
    }
}

#[test]
fn steps_lead_up_a_cliff() {
    let mut cliff = ramp(55.0);
    let along = vec![Vec3::new(-5.0, 0.0, 61.3), Vec3::new(25.0, 0.0, 70.0)];
    cliff.scenery.footways.push(Footway { kind: FootwayKind::Path, along, width: 1.5 });
    assert!(arrives(cliff.build(), (-10.0, 0.0), (40.0, 0.0)));
}

#[test]
fn a_stream_is_waded_at_half_speed_and_a_river_only_by_its_bank() {
    let mut play = on(river(4.0).build(), "", "");
    let dry =
        play.escapee("e", (-20.0, 0.0)).steer("e", "walk: (1, 0)").seconds(1.0).body("e").speed;
    let wet = play.until(|it| it.xz("e").x > 1.5).body("e").speed;
    assert!(
        (wet / dry - 0.5).abs() < 0.02 && play.seconds(10.0).xz("e").x > 20.0,
        "{wet} and {dry}"
    );
    let mut play = on(river(20.0).build(), "", "");
    let end = play.escapee("e", (-40.0, 0.0)).steer("e", "walk: (1, 0)").seconds(30.0).xz("e").x;
    assert!((-17.0..-12.0).contains(&end), "{end}");
}

#[test]
fn a_narrow_footbridge_or_a_ford_takes_a_man_over_a_river() {
    assert!(!arrives(river(20.0).build(), (-60.0, 0.0), (60.0, 0.0)));
    for kind in [FootwayKind::Bridge, FootwayKind::Ford] {
        let (mut blueprint, along) =
            (river(20.0), vec![Vec3::new(-28.0, 10.2, 130.7), Vec3::new(30.0, 10.2, 151.0)]);
        blueprint.scenery.footways.push(Footway { kind, along, width: 1.2 });
        assert!(arrives(blueprint.build(), (-60.0, 0.0), (60.0, 0.0)), "{kind:?}");
    }
}

#[test]
fn a_foot_tunnel_takes_a_man_through_a_ridge() {
    let ridge = || {
        Blueprint::new(Terrain::from_fn(Vec2::splat(240.0), |at| {
            10.0 + (40.0 - 2.0 * at.x.abs()).max(0.0)
        }))
    };
    let (mut bored, along) =
        (ridge(), vec![Vec3::new(-22.0, 10.0, 51.0), Vec3::new(22.0, 10.0, 58.0)]);
    bored.scenery.footways.push(Footway { kind: FootwayKind::Tunnel, along, width: 2.0 });
    assert_eq!(
        [ridge(), bored].map(|it| arrives(it.build(), (-60.0, 0.0), (60.0, 0.0))),
        [false, true]
    );
}

#[test]
fn a_walker_keeps_to_dry_ground_round_a_pond() {
    let mut blueprint = flat(400.0, 400.0);
    blueprint.terrain.cover_strip(Vec2::Y * -20.0, Vec2::Y * 20.0, 25.0, Cover::Water);
    let (mut play, mut wet) = (on(blueprint.build(), "", ""), 0);
    play.escapee("e", (-40.0, 0.0)).act(r#"Walk(who: "e", to: Xz(40, 0))"#).seconds(1.0).until(
        |it| {
            wet += u32::from(it.body("e").position[1] < 9.3);
            it.body("e").state == "standing"
        },
    );
    assert!(play.xz("e").x == 40.0 && wet < 600, "{wet} ticks");
}

#[test]
fn a_deck_stops_sight_rounds_and_hands_but_not_along_it_or_under_it() {
    let bend = [(-90.0, -60.0), (-40.0, -12.0), (0.0, 0.0), (40.0, -12.0), (90.0, -60.0)];
    let ways = vec![
        road(&[(0.0, -190.0), (0.0, 190.0)]),
        road(&bend[..2]),
        road(&bend[1..4]).bridge(),
        road(&bend[3..]),
    ];
    let (map, woods) =
        (Blueprint { ways, ..flat(400.0, 400.0) }.build(), Woods { height: 10.0, depth: 30.0 });
    let top = |x: f32, z: f32| map.on_top(Vec2::new(x, z));
    let (below, eyes) = (Vec3::new(0.0, map.terrain().height(Vec2::ZERO), -1.0), Vec3::Y * 1.6);
    assert!(top(0.0, -1.0).y > below.y + 4.0);
    for passer in [Passer::Eye(woods), Passer::Round(woods), Passer::Hand] {
        for x in -6..=6 {
            assert!(
                !map.solids().is_clear(passer, top(x as f32, -2.0) + eyes, below + Vec3::Y * 0.3),
                "{passer:?} {x}"
            );
        }
        assert!(map.solids().is_clear(
            passer,
            top(-8.0, -3.0) + Vec3::Y * 0.3,
            top(8.0, -3.0) + Vec3::Y * 0.3
        ));
        assert!(map.solids().is_clear(passer, below + eyes, top(0.0, 40.0) + eyes));
    }
}

#[test]
fn deep_wood_stops_rounds_that_its_edge_does_not() {
    let is_hit = |x: i32| {
        let mut play = on(wood_in_the_east(), "", "");
        play.act(&format!(r#"SpawnVehicle(name: "v", at: Xz({x}, 0), facing: 0)"#));
        play.act(r#"SpawnEscapee(name: "e", at: Xz(90, 0), weapon: true)"#)
            .steer("e", "fire: (1, 0, 0)");
        play.seconds(6.0).body("v").health < 1.0
    };
    assert_eq!([120, 220].map(is_hit), [true, false]);
}

#[test]
fn nobody_passes_under_a_building_that_spans_a_hollow() {
    let mut dip = Blueprint::new(Terrain::from_fn(Vec2::splat(240.0), |at| {
        10.0 + (at.y.abs() / 2.0).min(8.0)
    }));
    let half_size = Vec2::new(3.0, 120.0);
    dip.scenery.buildings.push(dragnet_map::Building {
        centre: Vec2::ZERO,
        axis: Vec2::X,
        half_size,
        height: 6.0,
    });
    assert!(!arrives(dip.build(), (-30.0, 0.0), (30.0, 0.0)));
}

#[test]
fn nobody_walks_down_the_steep_bank_of_a_road() {
    let ways = vec![
        road(&[(0.0, -190.0), (0.0, 190.0)]),
        road(&[(-190.0, 0.0), (-12.0, 0.0)]),
        road(&[(-12.0, 0.0), (12.0, 0.0)]).bridge(),
        road(&[(12.0, 0.0), (190.0, 0.0)]),
    ];
    let map = std::sync::Arc::new(Blueprint { ways, ..flat(400.0, 400.0) }.build());
    let mut play = on(map.clone(), "", "");
    (8..40).for_each(|x| {
        _ = play.escapee(&format!("e{x}"), (x as f32, 0.0)).steer(&format!("e{x}"), "walk: (0, 1)")
    });
    play.until(|it| {
        for at in (8..40).map(|x| Vec3::from(it.body(&format!("e{x}")).position)) {
            assert!(map.surface_below(at + Vec3::Y * 0.1).normal.y > 0.7, "at {at}");
        }
        it.run.simulation().seconds() > 4.0
    });
}
