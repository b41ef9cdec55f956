//! Lines that repeat, counters, messages and endings, and the limits on them.

use dragnet::{Overrides, Run};
use proptest::prelude::*;

use crate::support::{DISPATCH, Play, at_once, fixture, seeded};

const RUNNER: &str = r#"(when: At(0), then: SpawnEscapee(name: "e", at: Xz(0, 300))),"#;

fn said_at(when: &str, others: &str) -> Vec<f64> {
    let mut play = Play::new("", &format!(r#"{others} (when: {when}, then: Say(text: "hi"))"#));
    play.seconds(10.0).times("message.said")
}

#[test]
fn every_all_any_and_counter_come_when_they_should() {
    let count = r#"(when: Every(2), then: Add(counter: "n", by: 3)),"#;
    assert_eq!(said_at("Every(4)", ""), [4.0, 8.0]);
    assert_eq!(said_at("Every(1), times: 2", ""), [1.0, 2.0]);
    assert_eq!(said_at(r#"Counter(name: "n", at_least: 7)"#, count), [6.0]);
    assert_eq!(said_at(r#"All([At(7), Counter(name: "n", at_least: 1)])"#, count), [7.0]);
    assert_eq!(said_at(r#"Any([At(7), Counter(name: "n", at_least: 1)])"#, count), [2.0]);
    assert_eq!(said_at("All([Every(3), At(5)])", ""), [6.0, 9.0]);
    assert_eq!(said_at("Any([Every(4), At(1)])", ""), [1.0, 4.0, 8.0]);
    assert_eq!(
        said_at(r#"All([After(event: "counter.changed"), Any([At(5), At(99)])])"#, count),
        [5.0]
    );
    assert_eq!(
        said_at(r#"After(event: "counter.changed", delay: 3), repeat: true"#, count),
        [5.0, 7.0, 9.0]
    );
}

#[test]
fn a_line_that_repeats_on_an_event_fires_for_each_even_on_one_tick() {
    let lines = at_once(&[r#"SpawnPatrol(name: "p", at: Xz(0, 0))"#, r#"Kill("p")"#])
        + r#"(when: After(event: "person.killed"), repeat: true, then: Add(counter: "dead"))"#;
    assert_eq!(Play::new("", &lines).seconds(1.0).run.simulation().counter("dead"), 4);
}

#[test]
fn each_firing_has_its_own_number_which_other_lines_can_name() {
    let lines = r#"(when: Every(1), then: Do([SpawnPatrol(name: "wave{n}", at: Xz(0, 0)), Order(who: "wave{n}", order: MoveTo(Xz(9, 9)))])),
        (when: At(12), then: Kill("wave11/operator")), (when: At(0), then: SpawnEscapee(name: "once{n}", at: Xz(900, 0)))"#;
    let mut play = Play::new("", lines);
    assert_eq!(play.seconds(12.0).texts("person.killed", "who"), ["wave11/operator"]);
    assert_eq!((play.run.simulation().units().len(), play.times("action.refused").len()), (12, 0));
    assert_eq!(play.body("once{n}").position[0], 900.0);
    assert!(Play::fault("", &lines.replace("wave11", "waveX")).contains("unknown name"));
}

#[test]
fn any_escapee_is_whoever_is_at_large_a_late_player_included() {
    let lines = format!(
        r#"{RUNNER} (when: At(0), then: Do([Capture("e"), SpawnBackground(name: "g", at: Xz(0, 300), size: 1), Kill("g")])),
        (when: Within(who: "any/escapee", of: Xz(0, 300), metres: 20), then: Say(text: "near")),
        (when: Within(who: "g", of: "any/escapee", metres: 20), then: Say(text: "beside")),
        (when: Travelled(who: "any/escapee", metres: 5), then: Say(text: "far", to: "anna")),
        (when: After(event: "person.killed", with: {{"who": "any/escapee"}}), then: Say(text: "dead"))"#
    );
    let mut play = Play::new("", &lines);
    assert_eq!(play.seconds(2.0).times("message.said").len(), 0);
    play.act(r#"SpawnEscapee(name: "anna", at: Xz(30, 300))"#)
        .act(r#"Walk(who: "anna", to: Xz(15, 300))"#);
    play.seconds(9.0).act(r#"Kill("anna")"#).seconds(1.0);
    assert_eq!(play.texts("message.said", "text"), ["far", "near", "beside", "dead"]);
    assert!(Play::fault("", &at_once(&[r#"Kill("any/escapee")"#])).contains("is for triggers"));
}

#[test]
fn a_do_goes_on_past_a_refusal_which_says_whom_it_was_for_and_end_ends_the_round_once() {
    let lines = format!(
        r#"{RUNNER} (when: At(1), then: Do([Enter("e"), End(outcome: "truce"), End(outcome: "time")]))"#
    );
    let mut play =
        Play::new(r#"until: After(event: "round.ended", with: {"outcome": "truce"}),"#, &lines);
    assert_eq!((play.outcome().as_str(), play.run.has_ended()), ("truce", true));
    assert_eq!(play.texts("action.refused", "action"), ["Enter", "End"]);
    assert_eq!(play.texts("action.refused", "who"), ["e"]);
    assert!(
        Play::fault(r#"until: After(event: "round.ended", with: {"outcome": "truse"}),"#, &lines)
            .contains("truce")
    );
}

#[test]
fn a_script_that_would_loop_or_spawn_without_bound_is_stopped_with_the_cause() {
    let start = r#"(when: At(1), then: Say(text: "go")),"#;
    let echo = r#"After(event: "message.said"), repeat: true"#;
    let runaways = [
        (format!(r#"(when: {echo}, then: Say(text: "again"))"#), "300 ticks in a row"),
        (
            format!(r#"(when: {echo}, then: Do([Say(text: "a"), Say(text: "b")]))"#),
            "1000 events wait",
        ),
        (
            r#"(when: Every(0.1), then: SpawnEscapee(name: "e{n}", at: Xz(0, 300)))"#.to_owned(),
            "may create 256",
        ),
    ];
    for (line, cause) in runaways {
        let report = Play::new("", &format!("{start}\n{line}")).run.finish();
        let [failure] = &report.failures[..] else { panic!("{:?}", report.failures) };
        assert!(failure.contains("stopped at line 3") && failure.contains(cause), "{failure}");
        assert!(report.sim_seconds < 30.0);
    }
    let mut waves =
        Play::new("", r#"(when: Every(0.1), then: SpawnPatrol(name: "p{n}", at: Xz(0, 0)))"#);
    assert_eq!(waves.seconds(3.0).texts("action.refused", "reason"), ["budget"; 15]);
    for (when, words) in [
        ("Every(0)", "out of range"),
        ("All([])", "1 to 64 triggers"),
        (r#"Counter(name: "x", at_least: 1)"#, "unknown counter"),
    ] {
        assert!(Play::fault("", &format!("(when: {when}, then: Jam(true))")).contains(words));
    }
}

#[test]
fn a_line_that_never_fired_says_how_near_it_came_and_why_its_subject_stood() {
    let lines = format!(
        r#"(when: At(0), then: {DISPATCH}), (when: At(20), then: Immobilise("c/0")), (when: At(0), then: Add(counter: "n")),
        (when: Travelled(who: "c/0", metres: 900), then: Jam(true)),
        (when: All([At(1), Within(who: "c/1", of: Xz(-1000, 50), metres: 5), Counter(name: "n", at_least: 2)]), then: Jam(true)),
        (when: After(event: "person.seated", with: {{"seat": "roof"}}), then: Jam(true))"#
    );
    let failures = Play::new("", &lines).seconds(25.0).run.report().failures;
    let words: [&[&str]; 3] = [
        &["has travelled 900 m; it got to ", "c/0 is at (", "immobilised"],
        &["the nearest was 7", " m, at 0 s", "n stands at 1"],
        &["19 person.seated came, with other fields"],
    ];
    assert_eq!(failures.len(), 3);
    for (failure, words) in failures.iter().zip(words) {
        assert!(words.iter().all(|it| failure.contains(it)), "{failure}");
    }
}

#[test]
fn an_armed_man_in_a_closed_seat_is_told_why_he_cannot_attack() {
    let cast = [
        r#"SpawnVehicle(name: "v", at: Xz(0, 0))"#,
        r#"SpawnEscapee(name: "e", at: Xz(0, 5), weapon: true)"#,
        r#"Enter("e")"#,
        r#"Attack(who: "e", target: "v")"#,
    ];
    assert!(
        Play::new("", &at_once(&cast)).texts("action.refused", "detail")[0]
            .contains("from his seat")
    );
}

fn sampler() -> Play {
    Play::of(
        dragnet::open_scenario(fixture("v2-states/mission.ron"), &Overrides::default()).unwrap(),
    )
}

#[test]
fn repeating_lines_counters_and_objectives_survive_a_save_at_any_tick() {
    let mut whole = sampler();
    let report = whole.until(|_| false).run.report();
    assert!(report.passed, "{report:#?}");
    let eventful: Vec<u64> = whole.journal.iter().map(|entry| entry.tick()).collect();
    let last = whole.run.simulation().tick();
    let ticks = prop_oneof![
        (proptest::sample::select(eventful), 0..2_u64).prop_map(|it| it.0.saturating_sub(it.1)),
        0..last
    ];
    proptest::test_runner::TestRunner::new(seeded(48))
        .run(&ticks, |tick| {
            let (mut play, mut save) = (sampler(), Vec::new());
            play.until(|play| play.run.simulation().tick() >= tick).run.save(&mut save).unwrap();
            let run: Run = dragnet::resume(&save[..]).unwrap();
            let mut play = Play { run, ..play };
            prop_assert_eq!(&play.until(|_| false).run.report().state_hash, &report.state_hash);
            prop_assert!(play.journal == whole.journal);
            Ok(())
        })
        .unwrap();
}
