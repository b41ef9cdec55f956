//! Which reports strike an objective off HQ's list.

use dragnet_hq::{Briefing, Doctrine, Hq, Objective, Proof};
use dragnet_signals::{News, Observation};
use glam::Vec2;

use crate::support::{Desk, Rig, flat};

/// A way out of the yard, then a depot, then a radio, and then one of two landing sites.
fn briefing() -> Briefing {
    let reached = |stays: bool| Proof::Reached { radius: 50.0, stays };
    let rows = [
        ("fence", 0, (1000.0, 500.0), reached(false)),
        ("depot", 1, (0.0, -1000.0), Proof::Wrecks(2)),
        ("radio", 2, (0.0, 1000.0), reached(true)),
        ("west", 3, (-1000.0, 0.0), Proof::None),
        ("east", 3, (-700.0, 0.0), Proof::None),
    ];
    let mut briefing = Rig::setup(flat(3000.0, 3000.0).build().into()).briefing();
    briefing.objectives = Vec::from(rows.map(|(name, goal, at, proof)| Objective {
        goal,
        stage: goal as u8,
        follows: (0..goal).collect(),
        is_landing_site: goal == 3,
        proof,
        ..Objective::first(name, at.into(), 0.3)
    }));
    briefing
}

fn desk() -> Desk {
    Desk::at(Hq::new(1, briefing()))
}

fn open(desk: &Desk) -> String {
    Vec::from_iter(desk.view().objectives.into_iter().map(|it| it.name)).join(" ")
}

fn alarm(objective: usize) -> impl Fn(Observation) -> News {
    move |raised| News::Alarm { objective, raised }
}

#[test]
fn a_place_is_done_once_a_man_on_foot_or_a_gap_is_seen_there() {
    let (within, beyond) = ((1049.0, 500.0), (1051.0, 500.0));
    let mut missed = desk();
    missed.sight(beyond).sight_mounted(within).hear(News::Gap, beyond);
    assert_eq!(open(&missed), "fence depot radio west east");
    assert_eq!(open(desk().sight(within)), "depot radio west east");
    assert_eq!(open(desk().hear(News::Gap, within)), "depot radio west east");
}

#[test]
fn a_roll_call_with_men_missing_strikes_off_what_is_by_the_compound() {
    for (count, x, is_done) in [(1, 1069.0, true), (1, 1071.0, false), (0, 1000.0, false)] {
        let roll_call = |counted| News::Missing { count, counted, yard: Vec2::splat(40.0) };
        let open = open(desk().hear(roll_call, (x, 500.0)));
        assert_eq!(!open.contains("fence"), is_done, "{count} missing at {x}");
    }
}

#[test]
fn enough_wrecks_by_an_open_objective_strike_it_off() {
    let wreck_at = |desk: &mut Desk, x: f32| open(desk.hear(News::Wreck, (x, -1000.0)));
    let mut early = desk();
    wreck_at(&mut early, 0.0);
    assert!(wreck_at(&mut early, 50.0).contains("depot"));
    let mut desk = desk();
    desk.hear(alarm(0), (0.0, 0.0));
    let is_open = [0.0, 101.0, -99.0].map(|x| wreck_at(&mut desk, x).contains("depot"));
    assert_eq!(is_open, [true, true, false]);
}

#[test]
fn an_alarm_strikes_off_its_objective_and_all_before_it_but_a_sighting_does_not_prove_a_stay() {
    let mut desk = desk();
    assert_eq!(open(desk.hear(alarm(1), (0.0, 0.0)).sight((0.0, 1000.0))), "radio west east");
    assert_eq!(open(desk.hear(alarm(2), (0.0, 0.0))), "west east");
    let doctrine: Doctrine = desk.section("hq/doctrine").deserialized().unwrap();
    assert_eq!(doctrine.first_stage(&briefing()), 3);
}

#[test]
fn a_helicopter_picks_the_nearest_landing_site_within_earshot() {
    let (mut desk, helicopter) = (desk(), |heard| News::Helicopter { heard, spread: 100.0 });
    desk.hear(helicopter, (-399.0, 0.0)).hear(helicopter, (0.0, 1000.0));
    assert_eq!(open(&desk), "fence depot radio west east");
    assert_eq!(open(desk.hear(helicopter, (-401.0, 0.0))), "east");
    assert_eq!(open(desk.hear(helicopter, (-900.0, 0.0))), "west");
}
