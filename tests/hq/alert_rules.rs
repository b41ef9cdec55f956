//! What raises and lowers HQ's alert, its count of men at large, and its change of channel.

use dragnet_core::Seconds;
use dragnet_signals::{AlertLevel, Duty, News, Observation, Status, Tasking};
use glam::Vec2;

use crate::support::Desk;

const YARD: (f32, f32) = (1000.0, 500.0);

fn desk() -> Desk {
    Desk::with(|setup| {
        let alert = &mut setup.rules.alert;
        (alert.manhunt_after, alert.sink_time) = (Seconds(20.0), Seconds(30.0));
        alert.channel_time = Seconds(10.0);
    })
}

fn level(desk: &Desk) -> String {
    desk.view().alert
}

fn roll_call(count: usize) -> impl Fn(Observation) -> News {
    move |counted| News::Missing { count, counted, yard: Vec2::new(40.0, 20.0) }
}

fn sighting(heads: usize) -> impl Fn(Observation) -> News {
    move |seen| News::Sighting { id: seen.time.0, seen, is_mounted: false, heads }
}

#[test]
fn each_kind_of_news_calls_for_its_level() {
    let kinds: [(&dyn Fn(Observation) -> News, _); 9] = [
        (&News::Wreck, "quiet"),
        (&roll_call(0), "quiet"),
        (&News::Body, "alarm"),
        (&News::Distress, "alarm"),
        (&News::Gap, "alarm"),
        (&sighting(1), "hunt"),
        (&roll_call(1), "hunt"),
        (&|seen| News::Tip { seen, spread: 50.0 }, "hunt"),
        (&|raised| News::Alarm { objective: 0, raised }, "manhunt"),
    ];
    for (index, (news, expected)) in kinds.into_iter().enumerate() {
        assert_eq!(level(desk().hear(news, YARD)), expected, "kind {index}");
    }
}

#[test]
fn a_hunt_becomes_a_manhunt_on_a_body_or_on_word_of_him_once_it_is_old() {
    assert_eq!(level(desk().sight(YARD).find_body(YARD)), "manhunt");
    let mut desk = desk();
    assert_eq!(level(desk.find_body(YARD).seconds(25.0).sight(YARD)), "hunt");
    assert_eq!(level(desk.seconds(19.0).sight(YARD)), "hunt");
    assert_eq!(level(desk.seconds(2.0)), "hunt");
    assert_eq!(level(desk.sight(YARD)), "manhunt");
    assert_eq!(level(desk.seconds(10.0).sight(YARD).seconds(29.0)), "manhunt");
    assert_eq!(desk.count("hq.alert"), 3);
}

#[test]
fn the_alert_sinks_a_level_at_a_time_and_lesser_news_does_not_hold_it_up() {
    let mut desk = desk();
    desk.seconds(40.0).sight(YARD).find_body(YARD).seconds(20.0).hear(News::Gap, YARD);
    let levels = [9.0, 2.0, 28.0, 2.0, 28.0, 2.0].map(|wait| level(desk.seconds(wait)));
    assert_eq!(levels, ["manhunt", "hunt", "hunt", "alarm", "alarm", "quiet"]);
}

#[test]
fn the_hunt_goes_on_until_each_missing_man_is_stopped_outside_the_yard() {
    let mut desk = desk();
    desk.hear(roll_call(2), YARD).hear(News::Stopped, (1039.0, 481.0)).seconds(100.0);
    assert_eq!((desk.view().at_large, level(&desk).as_str()), (2, "hunt"));
    assert_eq!(desk.hear(News::Stopped, (1000.0, 900.0)).seconds(100.0).view().at_large, 1);
    assert_eq!(desk.hear(News::Stopped, (0.0, 0.0)).seconds(100.0).view().at_large, 0);
    assert_eq!(level(desk.hear(roll_call(2), YARD)), "quiet");
}

#[test]
fn men_who_are_seen_after_they_were_taken_count_as_at_large_again() {
    let mut desk = desk();
    desk.hear(roll_call(3), YARD);
    for x in [0.0, -1000.0, -2000.0] {
        desk.seconds(40.0).hear(News::Stopped, (x, 0.0));
    }
    let as_he_fell = Observation { at: Vec2::ZERO, time: desk.now };
    assert_eq!(desk.tell("eyes", Some(sighting(3)(as_he_fell)), None).view().at_large, 0);
    let counts = [1, 1, 2, 9].map(|heads| desk.hear(sighting(heads), (0.0, 0.0)).view().at_large);
    assert_eq!(counts, [1, 1, 2, 3]);
}

#[test]
fn while_men_are_missing_a_lapsed_belief_is_renewed_where_they_were_last_seen() {
    let mut desk = Desk::with(|setup| setup.rules.belief.max_radius = 100.0);
    desk.hear(roll_call(1), YARD).seconds(100.0).sight((-2000.0, 0.0)).seconds(100.0);
    for _ in 0..5 {
        let beliefs = desk.seconds(37.0).view().beliefs;
        let [belief] = &beliefs[..] else { panic!("{beliefs:?}") };
        assert_eq!(belief.at, [-2000.0, 0.0]);
        assert!(belief.is_actionable && belief.radius >= 40.0, "{belief:?}");
    }
}

#[test]
fn with_no_word_of_the_missing_they_are_looked_for_at_the_yard_while_there_is_room() {
    let mut desk = Desk::with(|setup| setup.rules.belief.max_radius = 100.0);
    let beliefs = desk.hear(roll_call(1), YARD).seconds(100.0).view().beliefs;
    assert_eq!(Vec::from_iter(beliefs.iter().map(|it| it.at)), [<[f32; 2]>::from(YARD)]);

    // The closed belief takes the only place.
    let mut desk = Desk::with(|setup| setup.rules.belief.limit = 1);
    desk.hear(roll_call(1), YARD).hear(News::Stopped, YARD).seconds(5.0);
    assert_eq!((desk.view().at_large, desk.view().beliefs.len()), (1, 1));
}

#[test]
fn the_channel_changes_once_after_the_first_word_of_a_lost_radio() {
    let mut desk = desk();
    desk.seconds(30.0).hear(News::RadioLost, YARD).seconds(5.0).hear(News::RadioLost, YARD);
    let changes = [4.0, 2.0, 30.0].map(|wait| desk.seconds(wait).count("hq.channel"));
    assert_eq!((changes, desk.words()), ([0, 1, 1], vec!["change_channel"]));
}

#[test]
fn a_reserve_gets_no_order_until_the_alert_is_at_its_level() {
    for (reserve, is_sent) in [(AlertLevel::Hunt, true), (AlertLevel::Manhunt, false)] {
        let mut desk = desk();
        let status = Status { reserve: Some(reserve), ..desk.patrol_status("p") };
        desk.tell("p", None, Some(status)).sight((200.0, 0.0)).seconds(10.0);
        assert_eq!(desk.last_to("p").is_some(), is_sent, "{reserve:?}");
    }
}

#[test]
fn a_borrowed_unit_is_sent_back_and_told_again_only_if_it_cannot_have_heard() {
    let report = |desk: &mut Desk, own: Tasking| {
        let mut status = desk.patrol_status("p");
        if let Duty::Unit { tasking, .. } = &mut status.duty {
            *tasking = own;
        }
        desk.tell("p", None, Some(status)).seconds(1.0).words().len()
    };
    let mut desk = desk();
    assert_eq!(report(desk.seconds(20.0), Tasking::Own), 0);
    assert_eq!([(); 2].map(|()| report(&mut desk, Tasking::Borrowed)), [1, 1]);
    assert_eq!(report(desk.seconds(30.0), Tasking::Borrowed), 2);
    assert_eq!(desk.words(), ["return"; 2]);
}
