//! What HQ believes on less than a sighting, and how it counts men off.

use dragnet_core::Ticks;
use dragnet_hq::Belief;
use dragnet_signals::{News, Observation};
use glam::Vec2;

use crate::support::Desk;

const ORIGIN: (f32, f32) = (0.0, 0.0);

fn beliefs(desk: &Desk) -> Vec<Belief> {
    let rows: Vec<(u64, Belief)> = desk.section("hq/belief").deserialized().unwrap();
    rows.into_iter().map(|row| row.1).collect()
}

#[track_caller]
fn only(desk: &Desk) -> Belief {
    <[_; 1]>::try_from(beliefs(desk)).unwrap()[0]
}

fn sound(spread: f32) -> impl Fn(Observation) -> News {
    move |heard| News::Sound { heard, spread, is_engine: false }
}

fn party(heads: usize) -> impl Fn(Observation) -> News {
    move |seen| News::Sighting { id: seen.time.0, seen, is_mounted: false, heads }
}

fn roll_call(count: usize) -> impl Fn(Observation) -> News {
    move |counted| News::Missing { count, counted, yard: Vec2::splat(40.0) }
}

fn trail(passed: Observation) -> News {
    News::Trail { passed, heading: Some(Vec2::X * 5.0) }
}

/// The next report is delivered just so many seconds after the last.
fn after(desk: &mut Desk, seconds: u64) -> &mut Desk {
    desk.ticks(60 * seconds - 1)
}

#[test]
fn each_clue_gives_its_own_confidence_spread_heads_and_motion() {
    let of = |news: &dyn Fn(Observation) -> News| {
        let mut desk = Desk::with(|setup| setup.rules.belief.sighting_confidence = 0.8);
        let it = only(desk.hear(news, ORIGIN));
        ((it.sureness * 1000.0).round(), it.spread, it.heads, it.is_mounted, it.velocity)
    };
    assert_eq!(of(&party(3)), (800.0, 0.0, 3, false, None));
    assert_eq!(of(&sound(70.0)), (250.0, 70.0, 0, false, None));
    let engine = |heard| News::Sound { heard, spread: 5000.0, is_engine: true };
    assert_eq!(of(&engine), (250.0, 1000.0, 0, true, None));
    assert_eq!(of(&|seen| News::Tip { seen, spread: 90.0 }), (792.0, 90.0, 0, false, None));
    assert_eq!(of(&roll_call(2)), (792.0, 0.0, 2, false, None));
    assert_eq!(of(&trail), (792.0, 0.0, 0, false, Some(Vec2::X * 2.8)));
}

#[test]
fn a_belief_notes_where_its_reporter_stood() {
    assert_eq!(only(Desk::new().sight(ORIGIN)).seen_from, None);
    let seen_from = only(Desk::new().patrol("eyes", (50.0, 60.0)).sight(ORIGIN)).seen_from;
    assert_eq!(seen_from, Some(Vec2::new(50.0, 60.0)));
}

#[test]
fn a_sound_within_60_s_and_400_m_of_a_sighting_is_of_the_same_fight() {
    // Its own spread and the belief's radius count too.
    let count = |seconds, x| {
        beliefs(after(Desk::new().sight(ORIGIN), seconds).hear(sound(50.0), (x, 0.0))).len()
    };
    assert_eq!([count(50, 534.0), count(50, 536.0)], [1, 2]);
    assert_eq!([count(60, 146.0), count(60, 148.0)], [1, 2]);
    let mut desk = Desk::new();
    after(desk.hear(sound(50.0), ORIGIN), 50).hear(sound(50.0), (400.0, 0.0));
    assert_eq!(beliefs(&desk).len(), 2);
}

#[test]
fn a_sound_neither_replaces_a_surer_belief_nor_gives_a_velocity() {
    let held = only(after(Desk::new().sight(ORIGIN), 5).hear(sound(50.0), (20.0, 0.0)));
    assert_eq!(held.seen.at, Vec2::ZERO);
    let held = only(after(Desk::new().hear(sound(50.0), ORIGIN), 5).sight((20.0, 0.0)));
    assert_eq!((held.seen.at.x, held.velocity), (20.0, None));
}

#[test]
fn a_belief_keeps_the_most_heads_that_were_seen() {
    for seconds in [5, 40] {
        assert_eq!(only(after(Desk::new().hear(party(3), ORIGIN), seconds).sight(ORIGIN)).heads, 3);
    }
}

#[test]
fn each_man_who_is_stopped_counts_once_and_the_last_closes_the_belief() {
    let mut desk = Desk::new();
    desk.hear(party(3), ORIGIN).hear(News::Stopped, (3000.0, 0.0));
    let heads = [0.0, 0.4, 1.0].map(|x| only(desk.hear(News::Stopped, (x, 0.0))).heads);
    assert_eq!((heads, desk.count("belief.closed")), ([2, 2, 1], 0));
    // He could have run this far, though it is outside the circle.
    let closed = only(after(&mut desk, 10).hear(News::Stopped, (60.0, 0.0)));
    assert!(closed.is_closed() && !desk.view().beliefs[0].is_actionable);
    desk.hear(News::Stopped, (62.0, 0.0));
    assert_eq!((desk.count("belief.closed"), desk.count("belief.new")), (1, 1));
}

#[test]
fn a_man_who_was_stopped_before_the_last_sighting_is_someone_else() {
    let mut desk = Desk::new();
    let earlier = desk.observe(ORIGIN);
    after(&mut desk, 5).sight(ORIGIN).tell("eyes", Some(News::Stopped(earlier)), None);
    assert!(!only(&desk).is_closed());
}

#[test]
fn for_60_s_the_shots_that_stopped_him_start_no_new_hunt() {
    let stays_closed = |seconds, news: &dyn Fn(Observation) -> News| {
        let mut desk = Desk::new();
        desk.sight(ORIGIN).hear(News::Stopped, ORIGIN);
        only(after(&mut desk, seconds).hear(news, ORIGIN)).is_closed()
    };
    assert_eq!([59, 60].map(|seconds| stays_closed(seconds, &sound(50.0))), [true, false]);
    assert!(!stays_closed(5, &party(1)) && !stays_closed(5, &trail));
}

#[test]
fn only_a_roll_call_with_more_men_missing_is_news_and_what_they_left_behind_is_none() {
    let mut desk = Desk::new();
    let first = only(desk.hear(roll_call(2), ORIGIN)).seen.time;
    after(&mut desk, 100).hear(roll_call(2), ORIGIN).hear(News::Gap, (40.0, 0.0));
    assert_eq!(only(&desk).seen.time, first);
    assert_eq!(only(desk.hear(roll_call(3), ORIGIN)).heads, 3);
}

#[test]
fn a_trail_moves_on_the_belief_of_whoever_could_have_got_there() {
    // 100 m, and the sound's spread, and 7 m/s.
    let count =
        |x| beliefs(after(Desk::new().hear(sound(50.0), ORIGIN), 40).hear(trail, (x, 0.0))).len();
    assert_eq!([429.0, 431.0].map(count), [1, 2]);
    let mut desk = Desk::new();
    let seen = desk.observe((50.0, 0.0));
    desk.hear(party(2), ORIGIN).tell("dog", Some(trail(seen)), None);
    assert_eq!(only(&desk).seen.at, Vec2::ZERO);
    let moved = only(after(&mut desk, 40).hear(trail, (300.0, 0.0)));
    assert_eq!((moved.seen.at.x, moved.heads, desk.count("belief.new")), (300.0, 2, 1));
}

#[test]
fn a_trail_gives_his_speed_only_within_200_m_of_an_exact_position() {
    let speed = |first: &dyn Fn(Observation) -> News, seconds, x| {
        let held = only(after(Desk::new().hear(first, ORIGIN), seconds).hear(trail, (x, 0.0)));
        (held.velocity.unwrap().x * 10.0).round() / 10.0
    };
    assert_eq!([speed(&party(1), 50, 200.0), speed(&party(1), 50, 201.0)], [4.0, 2.8]);
    assert_eq!([speed(&party(1), 2, 100.0), speed(&sound(50.0), 50, 200.0)], [7.0, 2.8]);
}

#[test]
fn a_trail_that_is_no_newer_than_his_capture_leaves_the_hunt_closed() {
    for ago in [0, 60] {
        let mut desk = Desk::new();
        desk.sight(ORIGIN).seconds(5.0).hear(News::Stopped, ORIGIN);
        let passed = Observation { at: Vec2::X * 90.0, time: desk.now - Ticks(ago) };
        assert!(only(desk.tell("dog", Some(trail(passed)), None)).is_closed());
    }
}
