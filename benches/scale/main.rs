//! Times Dragnet's whole tick beside bare Rapier vehicles, and against itself with more vehicles and threads.
//!
//! `cargo bench --bench scale`

mod baseline;

use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::{Result, ensure};
use baseline::Baseline;
use dragnet::{LIBRARY, TICKS_PER_SECOND};
use dragnet_tools::bench::Bench;

/// Vehicles and threads.
const LOADS: [(usize, usize); 4] = [(600, 1), (600, 2), (300, 1), (3_000, 1)];
/// The loads take turns, so that a machine's changes of pace fall on all of them alike.
const TURNS: u64 = 8;
const TURN_SECONDS: u64 = 5;

fn main() -> Result<()> {
    let mut baseline = Baseline::new(LOADS[0].0);
    (0..15 * TICKS_PER_SECOND).for_each(|_| baseline.step());
    let (mut benches, mut baseline_seconds) = (Vec::new(), 0.0);
    for (vehicles, threads) in LOADS {
        benches.push(Bench::new(&LIBRARY, vehicles, NonZeroUsize::try_from(threads)?)?);
    }
    for _ in 0..TURNS {
        let started = Instant::now();
        (0..TURN_SECONDS * TICKS_PER_SECOND).for_each(|_| baseline.step());
        baseline_seconds += started.elapsed().as_secs_f64();
        benches.iter_mut().for_each(|bench| (0..TURN_SECONDS).for_each(|_| bench.time_a_second()));
    }
    let measured: Vec<_> = benches.iter().map(Bench::measurement).collect();
    let cost = |load: usize| measured[load].us_per_vehicle_tick;
    let bare = 1e6 * baseline_seconds / (measured[0].ticks * LOADS[0].0) as f64;
    println!("vehicles  threads  µs/vehicle  mean ms  p99 ms  p99/mean  moving");
    for it in &measured {
        let (mean, p99) = (it.tick_ms_mean, it.tick_ms_p99);
        println!(
            "{:8} {:8} {:11.2} {mean:8.2} {p99:7.2} {:9.2} {:6.1}%",
            it.vehicles,
            it.threads,
            it.us_per_vehicle_tick,
            p99 / mean,
            100.0 * it.moving_fraction
        );
    }
    println!("baseline: {bare:.2} µs/vehicle, {:.0}% driving", 100.0 * baseline.driving_fraction());
    println!("Dragnet / baseline:   {:.2}", cost(0) / bare);
    println!("3,000 / 300 vehicles: {:.2}", cost(3) / cost(2));
    println!("two threads / one:    {:.2}× as fast", cost(0) / cost(1));
    ensure!(measured[0].state_hash == measured[1].state_hash, "two threads gave another state");
    ensure!(
        baseline.driving_fraction() >= 0.9
            && measured.iter().all(|it| it.moving_fraction >= 0.9 && it.failures.is_empty()),
        "this is not the load that was meant"
    );
    Ok(())
}
