//! Faults drawn from the seed.

use std::collections::BTreeSet;

use dragnet::{JournalEntry, Overrides, Report, Run};
use rayon::prelude::*;

fn chaos(seed: u64, settings: &[&str]) -> Run {
    let overrides = settings.iter().copied().fold(Overrides::default().seed(seed), Overrides::set);
    Run::new(dragnet::open_scenario("chaos", &overrides).unwrap())
}

fn finish(mut run: Run) -> (Report, Vec<JournalEntry>) {
    let mut journal = Vec::new();
    while !run.has_ended() {
        journal.extend_from_slice(run.step());
    }
    (run.report(), journal)
}

#[test]
fn a_few_seeds_meet_every_kind_of_fault_and_settle() {
    let runs: Vec<_> = (0..10).into_par_iter().map(|seed| finish(chaos(seed, &[]))).collect();
    for (report, journal) in &runs {
        assert!(report.passed, "seed {}: {:?}", report.seed, report.failures);
        assert_eq!(journal.last().unwrap().kind(), "chaos.settled");
    }
    let faults =
        || runs.iter().flat_map(|run| &run.1).filter(|entry| entry.kind() == "chaos.fault");
    let kinds: BTreeSet<_> = faults().filter_map(|entry| entry.text("fault")).collect();
    assert_eq!(kinds.len(), 16, "{kinds:?}");
    assert!(faults().all(|entry| entry.seconds() < 60.0));

    // A fault that is drawn and always refused would test nothing.
    let entries = || runs.iter().flat_map(|run| &run.1);
    let seen: BTreeSet<_> =
        entries().flat_map(|it| it.text("reason").into_iter().chain([it.kind()])).collect();
    for effect in [
        "person.killed",
        "person.captured",
        "person.regrouped",
        "vehicle.destroyed",
        "vehicle.immobilised",
        "player_took_over",
        "player_entered",
        "stopped",
        "jammed",
        "spawn_failed",
        "not_ready",
        "waypoint_failed",
    ] {
        assert!(seen.contains(effect), "{effect}");
    }
    assert!(entries().any(|it| it.kind() == "cargo.loaded" && it.get("failed").unwrap() != 0));
    assert!(
        entries()
            .any(|it| it.kind() == "weapon.fired" && it.text("who").unwrap().starts_with("chaos"))
    );
}

#[test]
fn units_come_through_faults_and_random_orders() {
    let scenario = dragnet::open_scenario("chaos-units", &Overrides::default()).unwrap();
    let runs: Vec<_> =
        (0..6).into_par_iter().map(|seed| finish(Run::new(scenario.with_seed(seed)))).collect();
    for (report, _) in &runs {
        assert!(report.passed, "seed {}: {:?}", report.seed, report.failures);
    }
    for effect in ["unit.arrived", "team.reboarded", "vehicle.destroyed", "hq.order"] {
        assert!(runs.iter().flat_map(|run| &run.1).any(|entry| entry.kind() == effect), "{effect}");
    }
}

#[test]
fn a_round_ends_under_faults_by_day_and_by_night_with_either_strategy() {
    let settings =
        [r#""12:00""#, r#""23:00""#].map(|time| ["Intercept", "Outward"].map(|it| (time, it)));
    let play = |(seed, &(time, strategy)): (usize, &(&str, &str))| {
        let overrides = Overrides::default()
            .seed(seed as u64)
            .set(format!("start_time={time}"))
            .set(format!("rules.search.strategy={strategy}"));
        finish(Run::new(dragnet::open_scenario("chaos-round", &overrides).unwrap()))
    };
    let runs: Vec<_> = settings.as_flattened().par_iter().enumerate().map(play).collect();
    for (report, _) in &runs {
        assert!(report.passed, "seed {}: {:?}", report.seed, report.failures);
    }
    for effect in ["objective.taken", "person.killed", "hq.order", "chaos.fault"] {
        assert!(runs.iter().flat_map(|run| &run.1).any(|entry| entry.kind() == effect), "{effect}");
    }
}

#[test]
fn reloads_change_nothing_and_a_resumed_run_meets_the_same_faults() {
    let brief = ["time_limit=45", "chaos.interval=1"];
    let (with, journal) = finish(chaos(3, &brief));
    assert!(journal.iter().any(|entry| entry.text("fault") == Some("Reload")));
    let (mut without, mut save) =
        (chaos(3, &[brief[0], brief[1], "chaos.without=[Reload]"]), Vec::new());
    (0..900).for_each(|_| _ = without.step());
    without.save(&mut save).unwrap();
    assert_eq!(dragnet::resume(&save[..]).unwrap().finish().state_hash, with.state_hash);
}

#[test]
fn a_convoy_that_is_neither_ended_nor_held_fails_the_run() {
    let (report, _) = finish(chaos(1, &["chaos.until=0", "time_limit=25"]));
    assert!(!report.passed);
    assert!(report.failures[0].contains("at 25 s east/0 is "), "{:?}", report.failures);
}

#[test]
fn a_wreck_that_is_drawn_lies_in_the_world() {
    let mut run = chaos(1, &["chaos.interval=0.5"]);
    while run.simulation().body("wreck/w1").is_none() {
        assert!(!run.has_ended());
        run.step();
    }
    assert!(run.events().iter().any(|entry| entry.text("fault") == Some("Wreck")));
}

#[test]
fn chaos_can_be_added_to_a_scenario_that_has_an_end_of_its_own() {
    let overrides = Overrides::default().set("chaos.until=0");
    let (report, journal) =
        finish(Run::new(dragnet::open_scenario("drive-bridge", &overrides).unwrap()));
    assert!(report.passed, "{:?}", report.failures);
    assert_eq!(journal.iter().filter(|entry| entry.kind() == "chaos.settled").count(), 1);

    let error =
        dragnet::open_scenario("chaos", &Overrides::default().set("chaos.until=60s")).unwrap_err();
    assert!(error.to_string().contains("such as 60"), "{error}");
}

#[test]
fn gates_dogs_flares_and_aircraft_meet_faults_and_the_hunt_settles() {
    let overrides = Overrides::default().set("chaos.more=3");
    let scenario = dragnet::open_scenario("chaos-night", &overrides).unwrap();
    let runs: Vec<_> =
        (0..4).into_par_iter().map(|seed| finish(Run::new(scenario.with_seed(seed)))).collect();
    for (report, _) in &runs {
        assert!(report.passed, "seed {}: {:?}", report.seed, report.failures);
    }
    let entries = runs.iter().flat_map(|run| &run.1);
    let seen: BTreeSet<_> =
        entries.flat_map(|it| it.text("fault").into_iter().chain([it.kind()])).collect();
    for effect in
        ["Gate", "Dog", "Flare", "Aircraft", "gate.opened", "flare.lit", "vehicle.destroyed"]
    {
        assert!(seen.contains(effect), "{effect}: {seen:?}");
    }
}

#[test]
fn a_unit_that_never_gets_to_its_point_fails_the_run_unless_it_fights_a_protected_man() {
    for (line, settles) in [(r#"Protect("e")"#, true), (r#"Kill("e")"#, false)] {
        let text = format!(
            r#"Scenario(version: 2, name: "t", map: "proving-ground", time_limit: 60, chaos: (until: 0),
            rules: (hold: (contact_time: 10), field: (status_interval: 5)), script: [
            (when: At(0), then: Do([SpawnPatrol(name: "p", at: Xz(300, -300), facing: 90),
                SpawnEscapee(name: "e", at: Xz(340, -300)), {line}, Order(who: "p", order: MoveTo(Xz(1200, -300)))]))])"#
        );
        let scenario = dragnet::parse_scenario(&text, &Overrides::default()).unwrap();
        assert_eq!(finish(Run::new(scenario)).0.passed, settles, "{line}");
    }
}
