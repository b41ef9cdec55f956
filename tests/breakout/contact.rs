//! Challenges, aim that must settle, and giving up.

use crate::support::{Play, at_once, straight_road};

const PATROL: &str = r#"SpawnPatrol(name: "p", at: Xz(0, 0), facing: 90)"#;
const ARMED: &str = r#"SpawnEscapee(name: "anna", at: Xz(50, 0), weapon: true)"#;

#[test]
fn soldiers_challenge_once_and_wait_before_they_fire() {
    let mut play = Play::new("", &at_once(&[PATROL, ARMED, r#"Protect("anna")"#]));
    play.seconds(30.0);
    assert_eq!(play.texts("person.challenged", "by"), ["p"]);
    assert!(play.times("weapon.fired")[0] >= play.times("person.challenged")[0] + 3.0);
}

#[test]
fn a_man_who_has_fired_gets_no_challenge() {
    let shot = r#"Steer(who: "anna", control: (fire: (0, 1, 0)))"#;
    let mut play = Play::new("", &at_once(&[PATROL, ARMED, shot]));
    assert_eq!(play.seconds(3.5).count("person.challenged"), 0);
    assert!(play.texts("weapon.fired", "who").iter().any(|it| it.starts_with("p/")));
}

#[test]
fn a_man_who_gives_up_is_not_shot_and_is_fetched() {
    let mut play = Play::new("", &at_once(&[PATROL, ARMED]));
    play.until(|it| it.count("person.challenged") > 0).act(r#"Surrender("anna")"#);
    assert_eq!((play.outcome(), play.count("weapon.fired")), ("capture".to_owned(), 0));
}

#[test]
fn one_who_moves_off_after_giving_up_is_fired_at() {
    let mut play = Play::new("", &at_once(&[PATROL, ARMED, r#"Surrender("anna")"#]));
    assert_eq!(play.seconds(6.0).count("weapon.fired"), 0);
    play.act(r#"Walk(who: "anna", to: Xz(300, 0))"#).seconds(4.0);
    assert!(
        play.count("weapon.fired") > 0
            && !play.run.simulation().player_status("anna").unwrap().has_surrendered
    );
}

#[test]
fn at_night_a_man_who_runs_from_60_m_usually_gets_to_cover_60_m_off() {
    let start = [PATROL, r#"SpawnEscapee(name: "anna", at: Xz(58, 0))"#];
    let survivors = |rules: &str| {
        let fields = format!(r#"start_time: "23:00", rules: ({rules}),"#);
        let scenario = Play::parse(straight_road(), &fields, &at_once(&start)).unwrap();
        let gets_there = |&seed: &u64| {
            let mut play = Play::of(scenario.with_seed(seed));
            play.until(|it| it.count("person.seen") > 0).seconds(1.0);
            play.act(r#"Steer(who: "anna", control: (walk: (0.6, 0.8)))"#).seconds(12.0);
            assert!(play.count("weapon.fired") > 0);
            play.count("person.fainted") + play.count("person.killed") == 0
        };
        (0..20).filter(gets_there).count()
    };
    let (now, without) = (survivors(""), survivors("contact: (challenge_time: 0, first_error: 0)"));
    assert!(now >= 16 && without <= 10, "{now} {without}");
}

#[test]
fn he_cannot_give_up_over_and_over_to_spoil_their_aim() {
    let mut play = Play::new("", &at_once(&[ARMED, r#"Surrender("anna")"#]));
    play.act(r#"Walk(who: "anna", to: Xz(60, 0))"#).seconds(100.0);
    let again = dragnet::Action::Surrender("anna".into());
    assert_eq!(play.run.apply(&again).unwrap_err().reason, dragnet::Reason::Unable);
    assert!(play.seconds(30.0).run.apply(&again).is_ok());
}

#[test]
fn with_his_hands_up_he_does_no_objective_and_frees_nobody() {
    let objective = r#"objectives: [(name: "o", at: [Xz(50, 0)], stay: 5)],"#;
    let comrade = r#"Do([SpawnEscapee(name: "ben", at: Xz(52, 0)), Capture("ben")])"#;
    let mut play = Play::new(objective, &at_once(&[ARMED, comrade, r#"Surrender("anna")"#]));
    let deeds = |it: &mut Play| ["objective.done", "person.freed"].map(|kind| it.count(kind));
    assert_eq!(deeds(play.seconds(20.0)), [0, 0]);
    assert_eq!(deeds(play.teleport("anna", (53, 0)).seconds(20.0)), [1, 1]);
}
