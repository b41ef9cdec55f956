//! What HQ does with the dark, and with what its units have.

use dragnet_map::{Blueprint, Terrain};
use dragnet_signals::{Command, Directive, Kit, Order, Status};
use glam::Vec2;

use crate::support::Desk;

const STATION: Vec2 = Vec2::new(2000.0, 0.0);
const PATROLS: [(&str, (f32, f32)); 5] = [
    ("a", (1500.0, 500.0)),
    ("b", (1500.0, -500.0)),
    ("c", (2400.0, 300.0)),
    ("d", (900.0, 0.0)),
    ("e", (2300.0, -400.0)),
];

/// A man has been seen at the origin, on his way east to a station that has a guard.
fn hunt(hour: f64) -> Desk {
    let mut desk = Desk::intercepting(|setup| {
        setup.start_time = hour * 3600.0;
        setup.places.insert("radio_station".to_owned(), STATION);
    });
    desk.sight((-25.0, 0.0)).seconds(10.0).sight((0.0, 0.0));
    desk
}

/// The guard and some patrols report every 30 s. Each is where it was last sent.
fn keep_reporting(desk: &mut Desk, patrols: &[(&str, (f32, f32))], seconds: u32) {
    for _ in 0..seconds / 30 {
        desk.tell("guard", None, Some(Status { at: STATION, ..desk.sentry_status("guard") }));
        for &(name, home) in patrols {
            desk.patrol(
                name,
                desk.last_to(name).and_then(|it| it.directive.position()).map_or(home, Into::into),
            );
            _ = desk
                .task(name)
                .is_some_and(|it| ["comb", "search"].contains(&it.0.as_str()))
                .then(|| desk.sweep(name));
        }
        desk.seconds(30.0);
    }
}

fn with_kit(desk: &mut Desk, name: &str, at: (f32, f32), kit: Kit) {
    desk.tell("guard", None, Some(Status { at: STATION, ..desk.sentry_status("guard") }));
    desk.tell(name, None, Some(Status { at: at.into(), kit, ..desk.patrol_status(name) }))
        .seconds(5.0);
}

#[test]
fn it_lays_unlit_lines_only_in_the_dark_and_combs_on_the_way_to_them() {
    for (hour, is_dark) in [(23.0, true), (12.0, false)] {
        let mut desk = hunt(hour);
        keep_reporting(desk.seconds(60.0), &PATROLS, 180);
        assert_eq!(desk.words().contains(&"ambush"), is_dark);
        assert!(desk.words().contains(&"comb"));
    }
}

#[test]
fn a_unit_that_ends_a_leg_gets_its_next_within_a_second() {
    let mut desk = hunt(23.0);
    keep_reporting(desk.seconds(60.0), &[], 30);
    PATROLS.iter().for_each(|&(name, at)| _ = desk.patrol(name, at));
    let is_combing = |desk: &Desk, name| desk.task(name).is_some_and(|it| it.0 == "comb");
    desk.seconds(4.0);
    let (name, _) = PATROLS.into_iter().find(|it| is_combing(&desk, it.0)).unwrap();
    assert!(desk.sweep(name).seconds(1.0).task(name).is_some());
}

#[test]
fn its_guesses_turn_aside_creep_and_come_in_from_behind() {
    let mut desk = hunt(23.0);
    assert!(desk.seconds(300.0).heat(|at| at.y.abs() > 300.0) > 0.2);
    let behind = |at: Vec2| at.x > STATION.x + 100.0 && at.distance(STATION) < 800.0;
    assert!(desk.seconds(900.0).heat(behind) > 0.02);
}

#[test]
fn a_guess_that_should_have_got_there_by_now_loses_weight_if_the_radio_reaches_there() {
    let mut desk = hunt(23.0);
    let mut unheard = Desk::intercepting(|setup| {
        (setup.start_time, setup.rules.radio.link_budget_db) = (23.0 * 3600.0, 60.0);
        setup.places.insert("radio_station".to_owned(), STATION);
    });
    unheard.sight((-25.0, 0.0)).seconds(10.0).sight((0.0, 0.0));
    let there = [&mut desk, &mut unheard]
        .map(|it| it.seconds(1200.0).heat(|at| at.distance(STATION) < 100.0));
    assert!(there[0] < 0.7 * there[1], "{there:?}");
}

#[test]
fn when_he_is_overdue_units_ring_the_objective_and_stay_after_the_belief_has_lapsed() {
    let mut desk = hunt(23.0);
    keep_reporting(&mut desk, &PATROLS, 1800);
    let posts = Vec::from_iter(PATROLS.iter().filter_map(|it| desk.task(it.0)));
    assert!(desk.view().beliefs.is_empty() && posts.len() == 5, "{posts:?}");
    assert!(
        posts.iter().all(|it| it.0 == "ambush" && (100.0..250.0).contains(&it.2.distance(STATION))),
        "{posts:?}"
    );
    assert!((posts.iter().map(|it| it.2).sum::<Vec2>() / 5.0).distance(STATION) < 30.0);

    keep_reporting(&mut desk, &PATROLS, 1800);
    assert!(PATROLS.iter().all(|it| desk.task(it.0).is_none()));
}

#[test]
fn a_unit_that_is_after_him_is_not_taken_to_guard() {
    let mut desk = hunt(23.0);
    desk.tell("guard", None, Some(Status { at: STATION, ..desk.sentry_status("guard") }));
    desk.patrol("near", (60.0, 0.0)).patrol("far", (-900.0, 900.0)).seconds(2.0);
    assert_eq!(desk.task("near").unwrap().0, "pursue");
    desk.tell(
        "guard",
        None,
        Some(Status { at: STATION, strength: 0, ..desk.sentry_status("guard") }),
    )
    .seconds(30.0);
    assert_eq!([desk.task("near").unwrap().0, desk.task("far").unwrap().0], ["pursue", "garrison"]);
}

#[test]
fn a_dog_is_sent_to_where_he_was_seen_once_and_is_left_on_its_trail() {
    let (mut desk, dog) = (hunt(23.0), Kit { has_dog: true, ..Kit::default() });
    with_kit(desk.seconds(60.0), "k", (-600.0, 0.0), dog);
    assert_eq!(desk.task("k"), Some(("track".to_owned(), "scent".to_owned(), Vec2::ZERO)));
    with_kit(&mut desk, "k", (50.0, 0.0), Kit { is_tracking: true, ..dog });
    assert_eq!(desk.seconds(90.0).words(), ["track"]);
    with_kit(desk.sweep("k"), "k", (400.0, 0.0), dog);
    assert!(desk.seconds(30.0).task("k").is_some_and(|it| it.0 != "track"));
}

#[test]
fn a_helicopter_gets_several_legs_over_the_guesses_and_none_without_fuel() {
    for fuel in [600.0, 0.0] {
        let mut desk = hunt(23.0);
        with_kit(
            desk.seconds(60.0),
            "h",
            (-1500.0, 0.0),
            Kit { fuel: Some(fuel), ..Kit::default() },
        );
        match desk.seconds(25.0).last_to("h").map(|it| &it.directive) {
            Some(Directive::Order(Order::Patrol { points })) => {
                assert!(
                    fuel > 0.0 && points.len() >= 2 && points.iter().all(|it| it.length() < 1200.0),
                    "{points:?}"
                )
            }
            other => assert_eq!((fuel, other), (0.0, None)),
        }
    }
}

#[test]
fn it_orders_a_flare_where_the_guesses_are_thick_and_only_from_a_patrol_that_has_one() {
    for flares in [1, 0] {
        let mut desk = hunt(23.0);
        with_kit(desk.seconds(46.0), "p", (200.0, 150.0), Kit { flares, ..Kit::default() });
        assert_eq!(desk.words().contains(&"illuminate"), flares > 0, "{:?}", desk.words());
        let is_a_task = |it: &Command| matches!(it.directive, Directive::Order(_));
        assert!(desk.commands.iter().any(is_a_task), "it has work beside the flare");
    }
}

#[test]
fn no_guess_and_no_unit_goes_up_a_cliff() {
    let terrain =
        Terrain::from_fn(Vec2::splat(4000.0), |at| if at.x > 400.0 { 150.0 } else { 10.0 });
    let mut desk =
        Desk::intercepting_on(Blueprint::new(terrain).build().into(), |it| it.start_time = 0.0);
    desk.sight((-25.0, 0.0)).seconds(10.0).sight((0.0, 0.0)).seconds(60.0);
    keep_reporting(&mut desk, &[("a", (0.0, 500.0)), ("b", (0.0, -500.0))], 420);
    assert_eq!(desk.heat(|at| at.x > 500.0), 0.0);
    let points = Vec::from_iter(desk.commands.iter().filter_map(|it| it.directive.position()));
    assert!(!points.is_empty() && points.iter().all(|at| at.x < 420.0), "{points:?}");
}
