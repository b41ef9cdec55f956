//! Has bots play missions on many seeds: how the rounds end, and whether HQ's vehicles take part.
//!
//! `cargo bench --bench missions -- [FIRST_SEED COUNT [SCENARIO…]]`

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use dragnet::{JournalEntry, Overrides, Run, Scenario};
use rayon::prelude::*;

const MISSIONS: [&str; 3] = ["escape", "sabotage", "rescue"];
/// The missions were tuned on seeds below these.
const SEEDS: (u64, u64) = (1000, 200);

#[derive(Default)]
struct Round {
    outcome: String,
    minutes: f64,
    times_real: f64,
    worst_tick_cpu_ms: f64,
    /// Whether HQ sent a motorised unit somewhere because of a report, and whether one saw an escapee.
    were_vehicles_sent: bool,
    did_vehicles_meet_them: bool,
    did_bots_drive: bool,
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let (first, count) = match &args[..] {
        [first, count, ..] => (first.parse()?, count.parse()?),
        _ => SEEDS,
    };
    let named: Vec<&str> = args.iter().skip(2).map(String::as_str).collect();
    for name in if named.is_empty() { MISSIONS.to_vec() } else { named } {
        let scenario = dragnet::open_scenario(name, &Overrides::default())?;
        let seeds = Vec::from_iter(first..first + count).into_par_iter().with_max_len(1);
        let rounds = seeds.map(|seed| play(&scenario, seed)).collect::<Result<Vec<_>>>()?;
        println!("{name}: {}", summary(&rounds));
    }
    Ok(())
}

fn play(scenario: &Scenario, seed: u64) -> Result<Round> {
    let (mut run, started) = (Run::new(scenario.with_seed(seed)), Instant::now());
    let (mut round, mut notable) = (Round::default(), Vec::<JournalEntry>::new());
    let mut worst_tick = 0;
    while !run.has_ended() {
        let is_notable =
            |it: &&JournalEntry| matches!(it.kind(), "hq.order" | "person.seen" | "person.seated");
        let cpu = ThreadTime::now();
        notable.extend(run.step().iter().filter(is_notable).cloned());
        let cpu_ms = cpu.elapsed().as_secs_f64() * 1e3;
        if cpu_ms > round.worst_tick_cpu_ms {
            (round.worst_tick_cpu_ms, worst_tick) = (cpu_ms, run.simulation().tick());
        }
    }
    let report = run.report();
    ensure!(report.passed, "{} failed on seed {seed}: {:?}", report.scenario, report.failures);
    let motorised = report.units.iter().filter(|unit| !unit.vehicles.is_empty());
    let motorised: BTreeSet<&str> = motorised.map(|unit| unit.name.as_str()).collect();
    let is_motorised = |name: Option<&str>| {
        name.and_then(|it| it.split('/').next()).is_some_and(|it| motorised.contains(it))
    };
    for entry in &notable {
        match entry.kind() {
            "hq.order" => {
                round.were_vehicles_sent |=
                    is_motorised(entry.text("to")) && entry.get("report").is_some()
            }
            "person.seen" => round.did_vehicles_meet_them |= is_motorised(entry.text("by")),
            _ => {
                round.did_bots_drive |=
                    entry.text("who").is_some_and(|it| report.round.escapees.contains_key(it))
            }
        }
    }
    round.outcome = report.round.outcome.unwrap_or_default();
    (round.minutes, round.times_real) =
        (report.sim_seconds / 60.0, report.sim_seconds / started.elapsed().as_secs_f64());
    eprintln!(
        "{} {seed}: {} after {:.0} s; tick {worst_tick} took {:.1} ms",
        report.scenario, round.outcome, report.sim_seconds, round.worst_tick_cpu_ms
    );
    Ok(round)
}

fn summary(rounds: &[Round]) -> String {
    let mut outcomes = BTreeMap::<&str, usize>::new();
    rounds.iter().for_each(|round| *outcomes.entry(&round.outcome).or_default() += 1);
    let count = |holds: fn(&Round) -> bool| rounds.iter().filter(|it| holds(it)).count();
    let median = |figure: fn(&Round) -> f64| {
        let mut all: Vec<f64> = rounds.iter().map(figure).collect();
        all.sort_by(f64::total_cmp);
        all.get(all.len() / 2).copied().unwrap_or_default()
    };
    format!(
        "{} rounds, {outcomes:?}; vehicles sent in {}, met them in {}; bots drove in {}; median {:.0} min, at {:.0}× real time; worst tick {:.1} ms of CPU, and {:.1} in the median round",
        rounds.len(),
        count(|it| it.were_vehicles_sent),
        count(|it| it.did_vehicles_meet_them),
        count(|it| it.did_bots_drive),
        median(|it| it.minutes),
        median(|it| it.times_real),
        rounds.iter().map(|it| it.worst_tick_cpu_ms).fold(0.0, f64::max),
        median(|it| it.worst_tick_cpu_ms)
    )
}
