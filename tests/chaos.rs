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
