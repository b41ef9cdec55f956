//! The released scenarios must pass, and a change to how any of them runs must be meant.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use dragnet::{LIBRARY, Overrides, Run};
use dragnet_sim::SIMULATION_VERSION;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::support::{check_snapshot, fixtures};

/// Only its `state` line depends on how state is laid out, so a refactor leaves the others as they are.
fn summary(path: &Path) -> String {
    let mut run = Run::new(dragnet::open_scenario(path, &Overrides::default()).unwrap());
    let (mut counts, mut journal) = (BTreeMap::<String, usize>::new(), Xxh3::new());
    loop {
        for entry in run.events() {
            *counts.entry(entry.kind().to_owned()).or_default() += 1;
            journal.update(&serde_json::to_vec(entry).unwrap());
        }
        if run.has_ended() {
            break;
        }
        run.step();
    }
    let report = run.report();
    assert!(report.passed, "{}: {:#?} {:#?}", path.display(), report.expectations, report.failures);
    let mut text = format!("\n## {}\n", path.file_stem().unwrap().display());
    writeln!(text, "state {}\njournal {:016x}", report.state_hash, journal.digest()).unwrap();
    writeln!(text, "ended at {:.2} s", report.sim_seconds).unwrap();
    let counts: Vec<_> = counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    counts.chunks(4).for_each(|line| writeln!(text, "{}", line.join(", ")).unwrap());
    for body in run.simulation().bodies() {
        let ([x, _, z], metres) = (body.position, body.odometer);
        writeln!(text, "{} {} at {x:.1} {z:.1} after {metres:.1} m", body.name, body.state)
            .unwrap();
    }
    text
}

/// A recording is run again only by the version that made it, so other hashes need another version.
fn needs_a_new_version(old: &str, new: &str) -> Result<(), String> {
    let hashes = |text: &str| -> Vec<String> {
        let is_hash = |line: &&str| line.starts_with("state ") || line.starts_with("journal ");
        text.lines().filter(is_hash).map(str::to_owned).collect()
    };
    let is_allowed = old.lines().next() != new.lines().next() || hashes(old) == hashes(new);
    is_allowed.then_some(()).ok_or("runs have changed, so raise SIMULATION_VERSION".to_owned())
}

fn check_release(folder: &str, count: usize, snapshot: &str) {
    let mut paths = fixtures(folder, "ron");
    paths.retain(|path| !LIBRARY.is_accessory(path));
    assert_eq!(paths.len(), count);
    let summaries: String = paths.par_iter().map(|path| summary(path)).collect();
    let text = format!("simulation version {SIMULATION_VERSION}\n{summaries}");
    check_snapshot(snapshot, &text, needs_a_new_version);
}

#[test]
fn the_first_releases_scenarios_pass_and_run_as_the_golden_file_says() {
    check_release("v1-scenarios", 35, "golden-v1.txt");
}

#[test]
fn the_second_releases_scenarios_pass_and_run_as_the_golden_file_says() {
    check_release("v2-release", 48, "golden-v2.txt");
}

#[test]
fn another_hash_is_accepted_only_with_another_simulation_version() {
    let old = "simulation version 1\nstate aa\n";
    assert!(needs_a_new_version(old, "simulation version 1\nstate bb\n").is_err());
    assert!(needs_a_new_version(old, "simulation version 2\nstate bb\n").is_ok());
}
