//! Times a busy hunt on the island: 3 convoys, 60 more people on foot, and 64 beliefs.
//!
//! `cargo bench --bench hunt`

#[path = "support/size.rs"]
mod size;

use std::fmt::Write;
use std::time::Instant;

use anyhow::{Result, ensure};
use dragnet::{Overrides, Run, TICKS_PER_SECOND};

use self::size::sized;

const PATROLS: u32 = 13;
const ESCAPEES: u32 = 8;
const BELIEFS: usize = 64;
const TIMED_SECONDS: u64 = 300;

/// Beliefs come the honest way: a lookout sees an escapee, for a moment, at each of 64 spots.
fn scenario() -> Result<String> {
    let mut script = String::new();
    for (source, from, to) in
        [("a", "harbour", "helipad"), ("b", "prison", "harbour"), ("c", "helipad", "prison")]
    {
        writeln!(
            script,
            r#"(when: At(0), then: Dispatch(source: "{source}", from: Place("{from}"), to: Place("{to}"))),"#
        )?;
    }
    for patrol in 0..PATROLS {
        writeln!(
            script,
            r#"(when: At(0), then: SpawnPatrol(name: "p{patrol}", at: RandomRoad)),"#
        )?;
    }
    for escapee in 0..ESCAPEES {
        writeln!(
            script,
            r#"(when: At(0), then: SpawnEscapee(name: "e{escapee}", at: RandomRoad)),"#
        )?;
        writeln!(
            script,
            r#"(when: At(0), then: Walk(who: "e{escapee}", to: Place("radio_station"))),"#
        )?;
    }
    for spot in 0..200 {
        writeln!(
            script,
            r#"(when: At(0), then: SpawnPatrol(name: "l{spot}", at: RandomRoad, size: 1, stay: true)),"#
        )?;
        writeln!(
            script,
            r#"(when: At(0), then: SpawnEscapee(name: "g{spot}", at: Near(who: "l{spot}", ahead: 3))),"#
        )?;
        writeln!(
            script,
            r#"(when: At(2), then: Kill("g{spot}"), optional: true), (when: At(10), then: Capture("l{spot}")),"#
        )?;
    }
    let rules = "(budget: (bodies: 400, formations: 400))";
    Ok(format!(
        r#"Scenario(version: 1, name: "hunt", map: "island", time_limit: 999, rules: {rules}, script: [{script}])"#
    ))
}

fn main() -> Result<()> {
    let mut run = Run::new(dragnet::parse_scenario(&scenario()?, &Overrides::default())?);
    (0..15 * TICKS_PER_SECOND).for_each(|_| _ = run.step());
    let mut milliseconds = Vec::new();
    for _ in 0..sized(TIMED_SECONDS, 1) * TICKS_PER_SECOND {
        let started = Instant::now();
        run.step();
        milliseconds.push(started.elapsed().as_secs_f64() * 1000.0);
    }
    let report = run.report();
    let walking = run.simulation().bodies().iter().filter(|body| body.state == "walking").count();
    ensure!(
        report.passed && report.convoys.len() == 3 && report.hq.beliefs.len() == BELIEFS,
        "this is not the load that was meant"
    );
    let times_real = sized(TIMED_SECONDS, 1) as f64 * 1000.0 / milliseconds.iter().sum::<f64>();
    milliseconds.sort_by(f64::total_cmp);
    let [p99, most] =
        [milliseconds.len() * 99 / 100, milliseconds.len()].map(|rank| milliseconds[rank - 1]);
    println!(
        "3 convoys, {BELIEFS} beliefs, {walking} walking at the end: {times_real:.0}× real time; tick p99 {p99:.2} ms, longest {most:.1} ms"
    );
    Ok(())
}
