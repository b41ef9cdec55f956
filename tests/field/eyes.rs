//! What is seen, and what hides.

use dragnet_map::{Blueprint, Building, Cover, Map, Terrain, compass_heading};
use glam::Vec2;

use crate::support::{Rig, flat, straight_road};

const LOOKOUT: &str = r#"SpawnPatrol(name: "p", at: Xz(0, 0), size: 1, stay: true)"#;

/// How long one man at the origin, facing north, takes to notice someone; `None` if not in 10 s.
fn notices(map: impl Into<std::sync::Arc<Map>>, at: Vec2) -> Option<f64> {
    let mut rig = Rig::on(map);
    rig.act(LOOKOUT)
        .act(&format!(r#"SpawnEscapee(name: "e", at: Xz({:?}, {:?}))"#, at.x, at.y))
        .seconds(10.0);
    rig.events("person.seen").first().map(|entry| entry.seconds())
}

fn sees_through(furnish: impl FnOnce(&mut Blueprint)) -> bool {
    let mut blueprint = flat(500.0, 500.0);
    furnish(&mut blueprint);
    notices(blueprint.build(), Vec2::NEG_Y * 200.0).is_some()
}

#[test]
fn sight_has_a_range_and_takes_longer_further_off() {
    assert_eq!(
        [20.0, 140.0, 299.9, 300.1].map(|away| notices(straight_road(), Vec2::NEG_Y * away)),
        [Some(0.633), Some(1.883), Some(3.383), None],
        "the third, eighth and fourteenth glance, of which this patrol's first is on tick 8"
    );
}

#[test]
fn sight_has_a_field_of_view_except_at_arms_length() {
    let sees = |(degrees, away): (f32, f32)| {
        notices(straight_road(), compass_heading(degrees) * away).is_some()
    };
    assert_eq!(
        [(74.9, 50.0), (75.1, 50.0), (180.0, 4.9), (180.0, 5.1)].map(sees),
        [true, false, true, false]
    );
}

#[test]
fn a_rise_a_building_and_a_deep_wood_each_hide() {
    let rise = |height: f32| {
        sees_through(|map| {
            map.terrain = Terrain::from_fn(Vec2::splat(500.0), |at| {
                10.0 + if (at.y + 100.0).abs() < 9.0 { height } else { 0.0 }
            })
        })
    };
    assert_eq!([1.5, 1.7].map(rise), [true, false]);
    let wall = |x: f32| Building {
        centre: Vec2::new(x, -100.0),
        axis: Vec2::X,
        half_size: Vec2::new(5.0, 0.2),
        height: 3.0,
    };
    assert_eq!(
        [5.1, 4.9].map(|x| sees_through(|map| map.scenery.buildings.push(wall(x)))),
        [true, false]
    );
    let wood = |half: f32| {
        sees_through(|map| {
            map.terrain.cover_strip(
                Vec2::new(-99.0, -100.0),
                Vec2::new(99.0, -100.0),
                half,
                Cover::Wood,
            )
        })
    };
    assert_eq!([21.0, 29.0].map(wood), [true, false]);
}

#[test]
fn a_glimpse_too_short_to_notice_is_never_reported() {
    let mut rig = Rig::new();
    rig.act(LOOKOUT)
        .act(r#"SpawnEscapee(name: "e", at: Xz(0, -250))"#)
        .seconds(2.5)
        .act(r#"Teleport(who: "e", to: Xz(0, 500))"#)
        .seconds(60.0);
    assert_eq!((rig.count("person.seen"), rig.count("belief.new")), (0, 0));
}

#[test]
fn a_gunner_sees_all_round_and_the_dead_see_nothing() {
    let seers = |casualty: &str| {
        let mut rig = Rig::under_way();
        rig.act(casualty)
            .act(r#"SpawnEscapee(name: "e", at: Near(who: "c/5", ahead: -30, right: 30))"#)
            .seconds(2.0);
        rig.events("person.seen")
            .iter()
            .map(|entry| entry.text("by").unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(seers(r#"Protect("c/5")"#), ["c/5", "c/4", "c/3"]);
    assert_eq!(seers(r#"Kill("c/5/gunner")"#), ["c/4", "c/3"]);
}

#[test]
fn bodies_are_reported_once_and_make_a_half_sure_belief() {
    let mut rig = Rig::new();
    rig.act(r#"SpawnBackground(name: "b", at: Xz(0, -60), size: 3)"#)
        .act(r#"Kill("b")"#)
        .act(LOOKOUT)
        .seconds(60.0);
    let belief = rig.sim.hq().beliefs.remove(0);
    assert_eq!((rig.count("body.found"), rig.count("belief.new"), belief.at), (1, 1, [0.0, -60.0]));
    assert!((0.46..0.5).contains(&belief.confidence));
}

#[test]
fn one_truck_watched_for_five_minutes_stays_one_belief_with_its_heading() {
    let mut rig = Rig::with(straight_road(), |rules, _| rules.driving.cruise_speed = 8.0);
    for (post, x) in [-1000, -500, 0, 500, 1000].into_iter().enumerate() {
        rig.act(&format!(r#"SpawnPatrol(name: "p{post}", at: Xz({x}, 150), size: 1, stay: true)"#));
    }
    rig.act(r#"SpawnVehicle(name: "truck", at: Xz(-1250, 1.5), facing: 90)"#)
        .act(r#"SpawnEscapee(name: "e", at: Xz(-1250, 5))"#);
    rig.act(r#"Protect("e")"#)
        .act(r#"Protect("truck")"#)
        .act(r#"Board(who: "e", vehicle: "truck")"#)
        .act(r#"Drive(who: "e", to: Xz(1350, 0))"#)
        .seconds(300.0);
    let beliefs = rig.sim.hq().beliefs;
    assert_eq!((beliefs.len(), rig.count("belief.new")), (1, 1));
    assert!(
        beliefs[0].at[0] > 950.0
            && Vec2::from(beliefs[0].velocity.unwrap()).abs_diff_eq(Vec2::X * 8.0, 0.2),
        "{beliefs:?}"
    );
}
