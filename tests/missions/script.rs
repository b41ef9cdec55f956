//! Triggers, expectations and overrides.

use dragnet::{LIBRARY, Overrides, Report, Run};

use crate::support::{DISPATCH, straight_road};

/// `fields` go into a scenario whose first line is the usual dispatch, and `lines` after that line.
fn run_with(fields: &str, lines: &str, overrides: Overrides) -> (Run, Report) {
    let text = format!(
        r#"Scenario(version: 1, name: "t", map: "island", time_limit: 20, {fields}
            script: [(when: At(0), then: {DISPATCH}),
            {lines}])"#
    );
    let mut run =
        Run::new(dragnet::parse_scenario(&text, &overrides.built_map(straight_road())).unwrap());
    let report = run.finish();
    (run, report)
}

fn run(fields: &str, lines: &str) -> (Run, Report) {
    run_with(fields, lines, Overrides::default())
}

fn verdicts(expectations: &str) -> Vec<bool> {
    run(&format!("expect: [{expectations}],"), "")
        .1
        .expectations
        .iter()
        .map(|outcome| outcome.passed)
        .collect()
}

#[test]
fn every_built_in_scenario_passes() {
    for (name, _) in LIBRARY.scenarios {
        let report =
            Run::new(dragnet::open_scenario(name, &Overrides::default()).unwrap()).finish();
        assert!(
            report.passed && report.scenario == *name,
            "{name}: {:#?} {:?}",
            report.expectations,
            report.failures
        );
    }
}

#[test]
fn lines_of_one_tick_fire_in_order_and_see_what_went_before() {
    let lines = r#"(when: At(0), then: SpawnEscapee(name: "e", at: Near(who: "c/0", ahead: 10, right: 20))),
        (when: After(event: "convoy.dispatched"), then: Kill("e")),"#;
    let (run, report) = run("", lines);
    let [x, _, z] = run.simulation().body("e").unwrap().position;
    assert!(report.passed && (x + 902.5).abs() < 0.01 && (z - 21.5).abs() < 0.01);
    let ended = run_with(r#"until: After(event: "person.killed"),"#, lines, Overrides::default()).0;
    assert_eq!(ended.simulation().tick(), 0);
}

#[test]
fn each_trigger_comes_when_it_should() {
    let ended = |until: &str| run(&format!("until: {until},"), "").0;
    let lead_x = |until: &str| ended(until).simulation().body("c/0").unwrap().position[0];
    assert_eq!(ended("At(2.5)").simulation().tick(), 150);
    assert_eq!(
        ended(r#"After(event: "person.seated", with: {"seat": "gunner"}, delay: 1)"#)
            .simulation()
            .tick(),
        120
    );
    assert!((lead_x(r#"Travelled(who: "c/0", metres: 50)"#) + 862.5).abs() < 0.3);
    assert!((lead_x(r#"Within(who: "c/0", of: Xz(-800, 1.5), metres: 60)"#) + 860.0).abs() < 0.3);
    assert!((lead_x(r#"Within(who: "c/0", of: "hq", metres: 870)"#) + 870.0).abs() < 0.3);
}

#[test]
fn a_run_fails_if_its_end_or_a_required_line_never_comes() {
    assert!(run("until: At(21),", "").1.failures[0].contains("did not come in 20 s"));
    assert_eq!(
        run("", r#"(when: At(21), then: Stop("c"))"#).1.failures,
        ["Stop on line 3 never fired; it was due at 21 s; the run ended at 20 s"]
    );
    assert!(run("until: At(20),", r#"(when: At(21), then: Stop("c"), optional: true)"#).1.passed);
}

#[test]
fn a_refused_action_is_an_event_and_no_failure() {
    let expect = r#"expect: [Count(event: "action.refused", with: {"reason": "unable"}, is: 1)],"#;
    assert!(run(expect, r#"(when: At(1), then: Destroy("c/0/driver"))"#).1.passed);
}

#[test]
fn counts_hold_their_bounds() {
    let bounds = [
        "is: 19",
        "is: 18",
        "at_least: 19",
        "at_least: 20",
        "at_most: 19",
        "at_least: 1, at_most: 18",
    ];
    let counts: String =
        bounds.iter().map(|bound| format!(r#"Count(event: "person.seated", {bound}),"#)).collect();
    assert_eq!(verdicts(&counts), [true, false, true, false, true, false]);
}

#[test]
fn a_sequence_holds_its_order_and_gaps_and_may_pass_over_an_early_match() {
    let then = |gap: &str| {
        format!(r#"Sequence([(event: "convoy.dispatched"), (event: "convoy.ready", {gap})]),"#)
    };
    let gaps: String =
        ["min_gap: 4.5", "min_gap: 4.52", "max_gap: 4.5", "max_gap: 4.48"].map(then).concat();
    assert_eq!(verdicts(&gaps), [true, false, true, false]);
    let others = r#"Sequence([(event: "person.seated"), (event: "convoy.ready", max_gap: 0)]),
        Sequence([(event: "convoy.ready"), (event: "person.seated")]),
        Sequence([(event: "convoy.ready"), (event: "convoy.ready")])"#;
    assert_eq!(verdicts(others), [true, false, false]);
}

#[test]
fn overrides_reach_any_field_whether_or_not_it_is_written() {
    let settings = [
        "time_limit=9",
        "name=plain words",
        "rules.cargo.rifles=3",
        "places.far=Xz(900, 0)",
        r#"script.0.then.to=Place("far")"#,
    ];
    let overrides = settings.into_iter().fold(Overrides::default().seed(7), Overrides::set);
    let (_, report) = run_with("seed: 3, rules: (cargo: (magazines: 5)),", "", overrides);
    let convoy = &report.convoys[0];
    assert_eq!(
        (report.sim_seconds, report.scenario.as_str(), report.seed),
        (9.0, "plain words", 7)
    );
    assert_eq!((convoy.cargo.rifles, convoy.cargo.magazines, convoy.route.len()), (3, 5, 4));
}

#[test]
fn a_random_road_point_comes_from_the_seed() {
    let point = |seed| {
        let line = r#"(when: At(0), then: SpawnEscapee(name: "e", at: RandomRoad))"#;
        run_with("until: At(0),", line, Overrides::default().seed(seed))
            .0
            .simulation()
            .body("e")
            .unwrap()
            .position
    };
    assert!(point(1) == point(1) && point(1) != point(2) && point(2)[2] == 0.0);
}
