//! Taking a soldier down from behind.

use dragnet::Reason;

use super::{INMATE, TAKE_HIM_DOWN, WARDER, in_camp};
use crate::support::{Play, at_once};

#[test]
fn it_takes_two_seconds_makes_no_sound_and_leaves_his_things() {
    let far = r#"SpawnPatrol(name: "far", at: Xz(100, -100), facing: 90, stay: true)"#;
    let mut play = in_camp(r#"start_time: "23:00","#, &[INMATE, WARDER, far, TAKE_HIM_DOWN]);
    play.seconds(5.0).act(r#"Scavenge("anna")"#).seconds(1.0);
    assert_eq!(
        (play.times("person.taken_down"), &*play.body("w").state),
        (vec![2.0], "unconscious")
    );
    assert_eq!((play.count("sound.heard"), play.news()), (0, vec![]));
    let status = play.run.simulation().player_status("anna").unwrap();
    assert!(status.has_radio && status.rounds > 0);
}

#[test]
fn it_is_refused_from_in_front_from_too_far_and_through_a_fence() {
    let mut play = in_camp("", &[INMATE, WARDER]);
    assert_eq!(play.teleport("anna", (0, -101)).refusal(TAKE_HIM_DOWN), Some(Reason::Unable));
    assert_eq!(play.teleport("anna", (0, -98)).refusal(TAKE_HIM_DOWN), Some(Reason::OutOfReach));
    play.act(r#"SpawnPatrol(name: "out", at: Xz(5, -115.6), size: 1, stay: true)"#);
    play.act(r#"Teleport(who: "anna", to: Xz(5, -114.4))"#);
    assert_eq!(play.refusal(r#"TakeDown(who: "anna")"#), Some(Reason::OutOfReach));
}

#[test]
fn a_soldier_who_is_let_go_is_none_the_worse_and_knows_who_did_it() {
    let mut play = in_camp("", &[INMATE, WARDER, TAKE_HIM_DOWN]);
    play.seconds(1.0).teleport("anna", (0, -110)).seconds(12.0);
    assert_eq!(
        (play.texts("person.fainted", "who").contains(&"w/operator"), play.news()[0]),
        (false, "sighting")
    );
}

#[test]
fn a_man_who_creeps_gets_behind_a_sentry_and_one_who_walks_does_not() {
    for (stance, gets_there) in [("Crouched", true), ("Standing", false)] {
        let start = [
            WARDER,
            r#"SpawnEscapee(name: "anna", at: Xz(0, -90))"#,
            r#"Walk(who: "anna", to: Xz(0, -99))"#,
        ];
        let fields = "rules: (infantry: (look_round_time: 0), hearing: (keenness: 0)),";
        let mut play = Play::new(fields, &at_once(&start));
        play.act(&format!(r#"Stance(who: "anna", stance: {stance})"#)).seconds(8.0);
        let outcome = play.run.apply(&dragnet::parse_action(TAKE_HIM_DOWN).unwrap());
        assert_eq!(outcome.is_ok(), gets_there, "{outcome:?}");
    }
}

#[test]
fn a_sentry_who_wakes_reports_where_and_when_he_fell() {
    let mut play = Play::new("", &at_once(&[INMATE, WARDER, TAKE_HIM_DOWN]));
    play.seconds(3.0).teleport("anna", (900, -100)).seconds(125.0);
    let belief = play.run.simulation().hq().beliefs.remove(0);
    assert_eq!(
        (play.news(), belief.at, belief.age.round()),
        (vec!["assault"], [0.0, -100.0], 126.0)
    );
}

#[test]
fn a_comrade_who_does_not_see_it_misses_him_after_half_a_minute() {
    let mut play =
        Play::new("visibility: 5,", &at_once(&[&WARDER.replace("size: 1", "size: 10"), INMATE]));
    // That leaves the first man and the operator, 6 m apart.
    (2..10)
        .for_each(|it| _ = play.act(&format!(r#"Regroup(who: "w/soldier{it}", group: "away")"#)));
    play.act(r#"Remove("away")"#).act(r#"TakeDown(who: "anna", target: "w/soldier1")"#);
    play.seconds(2.5).teleport("anna", (900, -100)).seconds(29.0);
    assert_eq!(play.news(), [""; 0]);
    assert_eq!(play.seconds(8.0).news(), ["distress"]);
}
