//! What HQ makes of reports of empty magazines and of dangers on the road.

use dragnet_signals::{CrewOrder, News, Status};
use glam::Vec2;

use crate::support::Desk;

fn with_bases() -> Desk {
    let places = [("east", Vec2::X * 1000.0), ("west", Vec2::X * -1000.0)];
    Desk::with(|setup| {
        setup.places.extend(places.map(|(name, at)| (name.to_owned(), at)));
        setup.rules.cargo.base_radius = 100.0;
    })
}

fn lack(desk: &mut Desk, name: &str, x: f32, rounds: u32) {
    let mut status = Status { at: Vec2::X * x, ..desk.patrol_status(name) };
    status.ammunition.lacking = rounds;
    desk.tell(name, None, Some(status));
}

fn needs(desk: &Desk) -> Vec<String> {
    desk.hq.plan_supply().0.iter().map(|need| format!("{} {}", need.base, need.rounds)).collect()
}

#[test]
fn a_base_needs_what_the_groups_within_its_radius_lack_together() {
    let mut desk = with_bases();
    lack(&mut desk, "full", -1000.0, 0);
    for (name, x, rounds) in [("p", 1000.0, 1), ("q", 1100.0, 20), ("r", 1100.1, 300)] {
        lack(&mut desk, name, x, rounds);
    }
    assert_eq!(needs(&desk), ["east 21"]);
}

#[test]
fn a_base_that_was_sent_a_convoy_comes_last_for_1200_s() {
    let mut desk = with_bases();
    lack(&mut desk, "p", 1000.0, 30);
    lack(&mut desk, "q", -1000.0, 60);
    assert_eq!(choose(&mut desk, "c"), "west");
    assert_eq!(needs(desk.crew(CrewOrder::Moving).ticks(71_998)), ["east 30", "west 60"]);
    assert_eq!(needs(desk.ticks(1)), ["west 60", "east 30"]);
}

#[test]
fn hq_counts_on_a_convoy_that_never_reports_for_only_120_s() {
    let mut desk = with_bases();
    lack(&mut desk, "p", 1000.0, 30);
    lack(&mut desk, "q", -1000.0, 60);
    assert_eq!(["c", "c"].map(|source| choose(&mut desk, source)), ["west", "west"]);
    assert_eq!(needs(desk.ticks(7199)), ["east 30", "west 60"]);
    assert_eq!(needs(desk.ticks(1)), ["west 60", "east 30"]);
    assert_eq!(["d", "e"].map(|source| choose(&mut desk, source)), ["west", "east"]);
}

fn choose(desk: &mut Desk, source: &str) -> String {
    let base = desk.hq.ask_supply(source).0.remove(0).base;
    desk.hq.promise_supply(source, &base);
    base
}

#[test]
fn a_belief_is_a_danger_out_to_contact_range_at_a_cost_that_falls_with_its_confidence() {
    let danger = Desk::new().find_body((10.0, 20.0)).hq.plan_supply().1[0];
    assert_eq!((danger.at, danger.radius, danger.seconds), (Vec2::new(10.0, 20.0), 425.0, 600.0));
}

#[test]
fn reports_within_10_m_are_of_one_wreck_and_the_newest_256_are_kept() {
    let wrecks = |xs: &[f32]| {
        let mut desk = Desk::new();
        for &x in xs {
            desk.tell("eyes", Some(News::Wreck(desk.observe((x, 0.0)))), None);
        }
        desk.hq.plan_supply().1.iter().map(|danger| danger.at.x).collect::<Vec<_>>()
    };
    assert_eq!(wrecks(&[0.0, 10.0, 10.1]), [0.0, 10.1]);
    let many: Vec<_> = (0..=256_u16).map(|index| f32::from(index) * 11.0).collect();
    assert_eq!(wrecks(&many), many[1..]);
}

#[test]
fn a_convoy_that_has_left_makes_no_promise_and_anothers_promise_stands() {
    let mut desk = with_bases();
    lack(desk.seconds(1000.0), "p", 1000.0, 30);
    lack(&mut desk, "q", -1000.0, 60);
    assert_eq!(choose(desk.crew(CrewOrder::Moving), "c"), "west");
    assert_eq!(choose(&mut desk, "d"), "west");
    assert_eq!(choose(desk.seconds(100.0), "e"), "east");
}
