//! Times whole rounds of the built-in `escape`, on one thread.
//!
//! `cargo bench --bench escape`

use std::time::Instant;

use anyhow::{Result, ensure};
use dragnet::{Overrides, Run};

const SEEDS: std::ops::Range<u64> = 0..3;

fn main() -> Result<()> {
    let scenario = dragnet::open_scenario("escape", &Overrides::default())?;
    for seed in SEEDS {
        let (mut run, started) = (Run::new(scenario.with_seed(seed)), Instant::now());
        let report = run.finish();
        ensure!(report.passed, "seed {seed} failed: {:?}", report.failures);
        let times_real = report.sim_seconds / started.elapsed().as_secs_f64();
        println!(
            "seed {seed}: {:?} after {:.0} s, at {times_real:.0}× real time",
            report.round.stage, report.sim_seconds
        );
    }
    Ok(())
}
