//! HQ's guesses at a lost man's journey, as its heat map shows them.

use dragnet_core::{Seconds, Ticks};
use dragnet_signals::{Arcs, Look, Status};
use glam::Vec2;

use crate::support::{Desk, river_with_a_bridge, wood_in_the_east};

/// Seen at the origin, walking east at 2 m/s.
fn eastward(desk: &mut Desk) -> &mut Desk {
    desk.sight((-20.0, 0.0)).ticks(599).sight((0.0, 0.0))
}

/// A status from a sentry, who has looked from one spot for the last 30 s.
fn watch(desk: &mut Desk, at: Vec2, arcs: Arcs) {
    let look =
        |ago: u64| Look { time: desk.now - Ticks(300 * ago), at, arcs, aid: Default::default() };
    let status = Status { at, looks: (0..6).rev().map(look).collect(), ..desk.sentry_status("s") };
    desk.tell("s", None, Some(status)).seconds(1.0);
}

#[test]
fn most_guesses_keep_to_his_heading_and_leave_the_circle_but_some_lie_behind() {
    let mut desk = Desk::intercepting(|_| {});
    eastward(&mut desk).seconds(400.0);
    let radius = desk.view().beliefs[0].radius;
    assert!(desk.heat(|at| at.x > radius && at.y.abs() < 300.0) > 0.35);
    assert!((0.02..0.25).contains(&desk.heat(|at| at.x < -100.0)));
}

#[test]
fn after_one_glimpse_most_guesses_make_for_the_objective() {
    let station = Vec2::new(0.0, -3000.0);
    let mut desk =
        Desk::intercepting(|setup| _ = setup.places.insert("radio_station".into(), station));
    desk.sight((0.0, 0.0)).seconds(500.0);
    assert!(desk.heat(|at| at.distance(station) < 2400.0) > 0.5);
    assert!(desk.heat(|at| at.length() < 600.0) > 0.1);
}

#[test]
fn guesses_cross_a_river_only_by_its_bridge() {
    let mut desk = Desk::intercepting_on(river_with_a_bridge(), |setup| {
        setup.places.insert("radio_station".into(), Vec2::new(1500.0, 900.0));
    });
    desk.sight((-300.0, 900.0));
    // The bridge is 900 m off, which is 180 s at a run.
    for _ in 0..17 {
        assert_eq!(desk.seconds(10.0).heat(|at| at.x > 0.0), 0.0);
    }
    assert!(desk.seconds(600.0).heat(|at| at.x > 0.0) > 0.3);
}

#[test]
fn a_man_in_a_vehicle_is_guessed_far_along_the_road() {
    let mut desk = Desk::intercepting_on(river_with_a_bridge(), |_| {});
    for x in [-1500.0, -1400.0] {
        desk.ticks(599).sight_mounted((x, 0.0));
    }
    assert!(desk.seconds(100.0).heat(|at| at.x > -800.0 && at.y.abs() < 100.0) > 0.5);
}

#[test]
fn those_who_wait_do_so_in_cover() {
    let mut desk = Desk::intercepting_on(wood_in_the_east(), |_| {});
    desk.sight((0.0, 0.0)).seconds(700.0);
    let near = |side: f32| desk.heat(|at| at.length() < 600.0 && side * at.x > 100.0);
    assert!(near(1.0) > 1.5 * near(-1.0), "{} in the wood, {} opposite", near(1.0), near(-1.0));
}

#[test]
fn guesses_follow_from_the_reports_and_the_seed_and_nothing_changes_them_but_a_report() {
    let mut desks = [1, 1, 2].map(|seed| Desk::intercepting(|setup| setup.seed = seed));
    let heat = desks.each_mut().map(|desk| eastward(desk).seconds(60.0).view().heat);
    assert!(heat[0] == heat[1] && heat[0] != heat[2]);
    let before = desks[0].section("hq/guesses");
    assert_ne!(desks[0].seconds(300.0).view().heat, heat[0]);
    assert_eq!(desks[0].section("hq/guesses"), before);
}

#[test]
fn a_look_that_saw_nobody_clears_only_what_was_in_range_and_in_front() {
    let (post, east) = (Vec2::new(500.0, 0.0), Arcs::of(|direction| direction.x > 0.0));
    let in_view = |at: Vec2| at.distance(post) < 200.0;
    let left = |arcs: Option<Arcs>, part: &dyn Fn(Vec2) -> bool| {
        let mut desk = Desk::intercepting(|_| {});
        let before = eastward(&mut desk).seconds(200.0).heat(part);
        arcs.into_iter().for_each(|arcs| watch(&mut desk, post, arcs));
        desk.heat(part) / before
    };
    assert_eq!(left(None, &in_view), 1.0);
    assert!(left(Some(Arcs::ALL), &in_view) < 0.1);
    assert!(left(Some(Arcs::ALL), &|at| at.distance(post) > 400.0) > 1.5);
    assert!(left(Some(east), &|at| in_view(at) && at.x < post.x) > 0.9);
}

#[test]
fn a_look_clears_nothing_deep_in_a_wood() {
    let mut desk = Desk::intercepting_on(wood_in_the_east(), |_| {});
    let post = Vec2::new(50.0, 0.0);
    let parts = [1.0, -1.0]
        .map(|side| move |at: Vec2| at.distance(post) < 230.0 && side * (at.x - 150.0) > 50.0);
    desk.sight((50.0, 0.0)).seconds(100.0);
    let before = parts.map(|part| desk.heat(part));
    watch(&mut desk, post, Arcs::ALL);
    assert!(desk.heat(parts[0]) > before[0] && desk.heat(parts[1]) < 0.2 * before[1]);
}

#[test]
fn when_few_guesses_are_left_more_are_drawn_and_none_where_he_would_have_been_seen() {
    let (mut desk, post) = (Desk::intercepting(|_| {}), Vec2::new(500.0, 0.0));
    let cells = eastward(&mut desk).seconds(200.0).view().heat.len();
    watch(&mut desk, post, Arcs::ALL);
    let heat = desk.ticks(Seconds(2.0).ticks().0).view().heat;
    assert!(heat.iter().all(|cell| cell.share < 0.1) && heat.len() > cells / 2);
    assert!(heat.last().unwrap().share < 1.0 / 250.0);
    // A guess that rests is taken to crouch, and is seen only within 165 m.
    assert!(desk.heat(|at| at.distance(post) < 100.0) < 0.0075);
}
