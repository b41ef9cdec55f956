//! Times Dragnet's whole tick beside bare Rapier vehicles, and against itself with other loads, sizes and threads.
//!
//! `cargo bench --bench scale`

mod baseline;
#[path = "../support/size.rs"]
mod size;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Result, ensure};
use baseline::Baseline;
use dragnet::{LIBRARY, TICKS_PER_SECOND};
use dragnet_tools::bench::Load::{Crossing, Hunt, Parked, Roads};
use dragnet_tools::bench::{Bench, Load, Measurement};

use self::size::sized;

const USUAL_COUNT: usize = 600;
/// Each with its count and its threads.
const LOADS: [(Load, usize, usize); 9] = [
    (Roads, USUAL_COUNT, 1),
    (Roads, USUAL_COUNT, 2),
    (Roads, 300, 1),
    (Roads, 3_000, 1),
    (Crossing, USUAL_COUNT, 1),
    (Parked, USUAL_COUNT, 1),
    (Hunt, USUAL_COUNT, 1),
    (Hunt, 300, 1),
    (Hunt, 3_000, 1),
];
/// The loads take turns, so that a machine's changes of pace fall on all of them alike.
const TURNS: u64 = 12;
const TURN_SECONDS: u64 = 5;
/// Far more than a processor's cache holds.
const STREAMED_BYTES: usize = 512 << 20;

fn main() -> Result<()> {
    let (share, turns) = sized((1, TURNS), (50, 1));
    let mut baseline = Baseline::new(USUAL_COUNT / share);
    (0..15 * TICKS_PER_SECOND).for_each(|_| baseline.step());
    let (mut benches, mut baseline_seconds) = (Vec::new(), 0.0);
    for (load, count, threads) in LOADS {
        benches.push(Bench::new(&LIBRARY, load, count / share, NonZeroUsize::try_from(threads)?)?);
    }
    for _ in 0..turns {
        let started = Instant::now();
        (0..TURN_SECONDS * TICKS_PER_SECOND).for_each(|_| baseline.step());
        baseline_seconds += started.elapsed().as_secs_f64();
        benches.iter_mut().for_each(|bench| (0..TURN_SECONDS).for_each(|_| bench.time_a_second()));
    }
    let measured: [Measurement; LOADS.len()] = std::array::from_fn(|at| benches[at].measurement());
    print_table(&measured);
    let [roads, two_threads, few, many, crossing, parked, _, few_people, many_people] = &measured;
    let bare = 1e6 * baseline_seconds / (roads.ticks * USUAL_COUNT / share) as f64;
    println!("baseline: {bare:.2} µs/vehicle, {:.0}% driving", 100.0 * baseline.driving_fraction());
    println!("roads / baseline: {:.2}", roads.us_per_vehicle_tick / bare);
    for (name, one, other) in [
        ("crossing / roads", crossing, roads),
        ("parked / roads", parked, roads),
        ("3,000 / 300 vehicles", many, few),
        ("3,000 / 300 people", many_people, few_people),
        ("one thread / two", roads, two_threads),
    ] {
        println!("{name}: {:.2}", one.us_per_vehicle_tick / other.us_per_vehicle_tick);
    }
    let [few_streamed, many_streamed] = time_beside_a_stream(&mut benches[2..4], turns / 2 + 1);
    let ratio = (many_streamed / many.vehicles as f64) / (few_streamed / few.vehicles as f64);
    println!("3,000 / 300 vehicles, while another thread streams through memory: {ratio:.2}");
    ensure!(roads.state_hash == two_threads.state_hash, "two threads gave another state");
    ensure!(
        baseline.driving_fraction() >= 0.9
            && [roads, few, many].iter().all(|it| it.moving_fraction >= 0.9)
            && measured.iter().all(|it| it.failures.is_empty()),
        "this is not the load that was meant"
    );
    Ok(())
}

/// The seconds that each of two loads takes.
fn time_beside_a_stream(benches: &mut [Bench], turns: u64) -> [f64; 2] {
    let (is_done, mut seconds) = (AtomicBool::new(false), [0.0; 2]);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut memory = vec![0_u8; sized(STREAMED_BYTES, 1 << 20)];
            while !is_done.load(Ordering::Relaxed) {
                let half = memory.len() / 2;
                std::hint::black_box(&mut memory).copy_within(..half, half);
                std::hint::black_box(&mut memory).fill(1);
            }
        });
        for index in (0..2 * turns as usize).map(|turn| turn % 2) {
            let started = Instant::now();
            (0..TURN_SECONDS).for_each(|_| benches[index].time_a_second());
            seconds[index] += started.elapsed().as_secs_f64();
        }
        is_done.store(true, Ordering::Relaxed);
    });
    seconds
}

fn print_table(measured: &[Measurement]) {
    println!(
        "load      count  threads  µs each  mean ms  p99 ms  worst CPU ms  worst/mean  moving"
    );
    for it in measured {
        println!(
            "{:8} {:6} {:8} {:8.2} {:8.2} {:7.2} {:13.2} {:11.1} {:6.1}%",
            it.load,
            it.vehicles,
            it.threads,
            it.us_per_vehicle_tick,
            it.tick_ms_mean,
            it.tick_ms_p99,
            it.cpu_ms_max,
            it.cpu_ms_max / it.cpu_ms_mean,
            100.0 * it.moving_fraction
        );
    }
}
