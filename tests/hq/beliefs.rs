//! How HQ forms, merges and ends beliefs.

use dragnet::BeliefView;
use dragnet_core::Ticks;
use dragnet_signals::{News, Observation};
use glam::Vec2;

use crate::support::Desk;

fn only(desk: &Desk) -> BeliefView {
    let mut beliefs = desk.view().beliefs;
    assert_eq!(beliefs.len(), 1, "{beliefs:#?}");
    beliefs.remove(0)
}

fn count(desk: &Desk) -> usize {
    desk.view().beliefs.len()
}

/// 64 sightings, 1 km apart, one a tick.
fn full() -> Desk {
    let mut desk = Desk::new();
    (0..64_u8).for_each(|spot| {
        _ = desk
            .sight((f32::from(spot % 8) * 1000.0 - 3500.0, f32::from(spot / 8) * 1000.0 - 3500.0))
    });
    desk
}

#[test]
fn a_belief_records_its_report_and_starts_surer_for_a_sighting() {
    let mut desk = Desk::new();
    desk.sight((10.0, 20.0));
    let belief = only(&desk);
    assert_eq!(
        (belief.at, belief.age, belief.confidence, belief.radius, belief.velocity, belief.report),
        ([10.0, 20.0], 0.0, 1.0, 25.0, None, 1)
    );
    assert_eq!(only(Desk::new().find_body((0.0, 0.0))).confidence, 0.5);
    let mut desk = Desk::new();
    assert_eq!(
        only(desk.tell("p", Some(News::Distress(desk.observe((0.0, 0.0)))), None)).confidence,
        0.5
    );
}

#[test]
fn confidence_halves_in_ten_minutes_and_the_radius_grows_with_no_write_and_no_event() {
    let (mut walker, mut rider) = (Desk::new(), Desk::new());
    let belief = only(walker.sight((0.0, 0.0)).seconds(600.0));
    assert_eq!((belief.confidence, belief.radius), (0.5, 745.0));
    assert_eq!(only(walker.seconds(600.0)).confidence, 0.25);
    assert_eq!(walker.kinds(), ["belief.new"]);
    rider.tell("p", rider.sighting(rider.observe((0.0, 0.0)), true), None);
    assert_eq!(only(rider.seconds(600.0)).radius, 1825.0);
    assert_eq!(dragnet_hq::confidence(1.0, Ticks(u64::MAX), dragnet_core::Seconds(600.0)), 0.0);
}

#[test]
fn a_belief_is_actionable_up_to_2000_m_and_is_then_retired_by_planning() {
    let mut desk = Desk::new();
    let belief = only(desk.sight((0.0, 0.0)).ticks(98_750));
    assert_eq!((belief.radius, belief.is_actionable), (2000.0, true));
    assert!(!only(desk.ticks(1)).is_actionable);
    assert_eq!(desk.seconds(1.0).kinds(), ["belief.new", "belief.retired"]);
    assert_eq!(count(&desk), 0);
}

#[test]
fn a_faint_belief_is_not_actionable_but_stays() {
    let mut desk = Desk::with(|setup| {
        (setup.rules.belief.sighting_confidence, setup.rules.belief.growth) = (0.1, 0.0)
    });
    assert!(only(desk.sight((0.0, 0.0)).seconds(600.0)).is_actionable);
    assert!(!only(desk.ticks(1)).is_actionable);
    assert_eq!(count(desk.seconds(1000.0)), 1);
}

#[test]
fn a_report_under_30_s_later_continues_a_belief_and_at_30_s_supersedes_it() {
    let second_after = |ticks: u64| {
        let mut desk = Desk::new();
        desk.sight((0.0, 0.0)).ticks(ticks - 1).sight((0.0, -30.0));
        (only(&desk), desk.kinds().join(" "))
    };
    let (merged, events) = second_after(1799);
    assert_eq!(
        (merged.id, merged.at, merged.report, events.as_str()),
        (1, [0.0, -30.0], 2, "belief.new")
    );
    assert!(Vec2::from(merged.velocity.unwrap()).abs_diff_eq(Vec2::NEG_Y, 0.001));
    let (renewed, events) = second_after(1800);
    assert_eq!(
        (renewed.id, renewed.velocity, events.as_str()),
        (2, None, "belief.new belief.superseded belief.new")
    );
}

#[test]
fn a_report_inside_the_radius_makes_no_second_belief_and_one_outside_does() {
    let beliefs = |x| count(Desk::new().sight((0.0, 0.0)).ticks(5999).sight((x, 0.0)));
    assert_eq!([145.0, 145.01].map(beliefs), [1, 2]);
}

#[test]
fn within_30_s_a_report_merges_as_far_as_the_target_could_have_gone() {
    let beliefs = |(x, is_mounted)| {
        let mut desk = Desk::new();
        desk.sight((0.0, 0.0)).ticks(599);
        count(desk.tell("p", desk.sighting(desk.observe((x, 0.0)), is_mounted), None))
    };
    assert_eq!(
        [(70.0, false), (70.01, false), (300.0, true), (300.01, true)].map(beliefs),
        [1, 2, 1, 2]
    );
}

#[test]
fn a_report_goes_to_the_nearest_belief_that_holds_it() {
    let mut desk = Desk::new();
    desk.sight((0.0, 0.0)).sight((500.0, 0.0)).seconds(300.0).sight((260.0, 0.0));
    assert_eq!(
        desk.view().beliefs.iter().map(|belief| belief.at[0]).collect::<Vec<_>>(),
        [0.0, 260.0]
    );
}

#[test]
fn a_weak_report_replaces_a_confident_belief_only_from_nearby() {
    let after = |age: f64, x: f32| {
        only(Desk::new().sight((0.0, 0.0)).seconds(age).find_body((x, 0.0))).at[0]
    };
    assert_eq!(
        [after(300.0, 100.0), after(300.0, 100.1), after(590.0, 700.0), after(600.0, 700.0)],
        [100.0, 0.0, 0.0, 700.0]
    );
}

#[test]
fn a_late_report_of_an_older_observation_changes_nothing() {
    let mut desk = Desk::new();
    let earlier = Observation { time: Ticks(600), ..desk.observe((10.0, 0.0)) };
    desk.ticks(600).sight((0.0, 0.0));
    assert_eq!(only(desk.tell("p", desk.sighting(earlier, false), None)).at, [0.0, 0.0]);
}

#[test]
fn at_64_beliefs_a_report_supersedes_the_faintest_or_is_dropped() {
    let mut desk = full();
    assert_eq!((count(desk.find_body((0.0, 0.0))), desk.kinds().len()), (64, 64));
    let beliefs = desk.sight((0.0, 0.0)).view().beliefs;
    assert_eq!((beliefs.len(), beliefs[0].id, beliefs[63].at), (64, 2, [0.0, 0.0]));
    assert_eq!(desk.kinds()[64..], ["belief.superseded", "belief.new"]);
}

#[test]
fn a_burst_of_10_000_reports_leaves_at_most_64_beliefs_each_its_targets_newest() {
    for targets in [40_u16, 100] {
        let mut desk = Desk::new();
        desk.ticks(10_000);
        let seen = |number: u16| {
            let (target, step) = (number % targets, f32::from(number / targets));
            Observation {
                at: Vec2::new(
                    f32::from(target % 10) * 700.0 + step * 0.5,
                    f32::from(target / 10) * 700.0,
                ) - 3400.0,
                time: Ticks(number.into()),
            }
        };
        let burst: Vec<_> = (0..10_000)
            .map(|number| desk.report("p", desk.sighting(seen(number), false), None))
            .collect();
        let mut found: Vec<_> = desk
            .step(&burst)
            .view()
            .beliefs
            .iter()
            .map(|belief| (belief.report, belief.at))
            .collect();
        found.sort_by_key(|belief| belief.0);
        let newest = (10_000 - targets.min(64)..10_000)
            .map(|number| (u64::from(number) + 1, seen(number).at.to_array()));
        assert_eq!(found, newest.collect::<Vec<_>>());
        assert!(targets > 64 || desk.kinds().len() == 40);
    }
}

#[test]
fn a_report_outside_the_radius_merges_only_under_30_s_later() {
    let beliefs =
        |ticks: u64| count(Desk::new().sight((0.0, 0.0)).ticks(ticks - 1).sight((100.0, 0.0)));
    assert_eq!([1799, 1800].map(beliefs), [1, 2]);
}

#[test]
fn a_second_report_of_the_same_moment_changes_nothing() {
    let mut desk = Desk::new();
    let first = desk.observe((0.0, 0.0));
    desk.tell("p", desk.sighting(first, false), None);
    let belief = only(desk.tell(
        "q",
        desk.sighting(Observation { at: Vec2::X * 10.0, ..first }, false),
        None,
    ));
    assert_eq!((belief.at, belief.report, belief.velocity), ([0.0, 0.0], 1, None));
}

#[test]
fn a_weak_report_that_continues_a_belief_moves_it_and_leaves_it_as_sure() {
    let belief = only(Desk::new().sight((500.0, 500.0)).ticks(599).find_body((520.0, 500.0)));
    assert_eq!((belief.at, belief.velocity), ([520.0, 500.0], Some([2.0, 0.0])));
    assert!((belief.confidence - 0.9885).abs() < 1e-4, "{belief:?}");
}

#[test]
fn a_belief_exactly_as_wide_as_the_cap_is_kept_and_is_part_of_a_save() {
    let desk = || {
        Desk::with(|setup| {
            (setup.rules.belief.min_radius, setup.rules.belief.growth) = (2000.0, 0.0)
        })
    };
    let (mut saved, mut loaded) = (desk(), desk());
    saved.sight((0.0, 0.0)).patrol("p", (0.0, 0.0)).seconds(2.0);
    let mut sections = dragnet_core::Sections::default();
    saved.hq.save(&mut sections);
    loaded.hq.restore(&sections).unwrap();
    assert_eq!((count(&loaded), loaded.view()), (1, saved.view()));
}
