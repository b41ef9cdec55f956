//! Steps a load, and times its ticks.

use std::num::NonZeroUsize;
use std::time::Instant;

use cpu_time::ProcessTime;
use dragnet_core::{Seconds, TICKS_PER_SECOND};
use dragnet_runner::Run;
use dragnet_scenario::{InputError, Library};
use dragnet_sim::{Body, BodyKind};
use serde::Serialize;

use super::Load;

/// The longest that can be timed before the first convoys near the end of their trips.
pub const MAX_TIMED_SECONDS: u64 = 120;
/// The time in which crews take their seats and get up to speed.
const WARM_UP: Seconds = Seconds(25.0);
const MOVING_SPEED: f32 = 1.0;

/// The load, under way.
pub struct Bench {
    run: Run,
    load: Load,
    threads: NonZeroUsize,
    tick_ms: Vec<f64>,
    cpu_ms: Vec<f64>,
    /// For each timed second, the share of the counted bodies that were moving.
    moving: Vec<f64>,
    messages: usize,
    orders: usize,
    manoeuvres: usize,
}

/// It serialises as `dragnet bench --json`.
#[derive(Debug, Serialize)]
pub struct Measurement {
    pub load: &'static str,
    /// People, for a hunt.
    pub vehicles: usize,
    pub threads: usize,
    pub us_per_vehicle_tick: f64,
    pub tick_ms_p99: f64,
    pub moving_fraction: f64,
    pub tick_ms_mean: f64,
    pub tick_ms_max: f64,
    /// Of all threads together. It leaves out the time in which the machine did something else.
    pub cpu_ms_mean: f64,
    pub cpu_ms_max: f64,
    pub ticks: usize,
    pub crew: usize,
    /// Those that were delivered, that HQ gave, and that drivers began, while it was timed.
    pub messages: usize,
    pub orders: usize,
    pub manoeuvres: usize,
    pub state_hash: String,
    /// Empty unless an invariant broke.
    pub failures: Vec<String>,
}

impl Bench {
    /// `count` is rounded up to whole units, and is at most [`Load::max_count`].
    pub fn new(
        library: &Library,
        load: Load,
        count: usize,
        threads: NonZeroUsize,
    ) -> Result<Self, InputError> {
        let mut run = Run::new(load.scenario(library, count)?);
        run.set_threads(threads);
        (0..WARM_UP.ticks().0).for_each(|_| _ = run.step());
        let [tick_ms, cpu_ms, moving] = Default::default();
        let (messages, orders, manoeuvres) = (0, 0, 0);
        Ok(Self { run, load, threads, tick_ms, cpu_ms, moving, messages, orders, manoeuvres })
    }

    /// Times each tick of one more simulated second.
    pub fn time_a_second(&mut self) {
        for _ in 0..TICKS_PER_SECOND {
            let (cpu, started) = (ProcessTime::now(), Instant::now());
            let events = self.run.step();
            self.tick_ms.push(started.elapsed().as_secs_f64() * 1000.0);
            self.cpu_ms.push(cpu.elapsed().as_secs_f64() * 1000.0);
            let count = |kind| events.iter().filter(|event| event.kind() == kind).count();
            self.messages += count("radio.delivered");
            self.orders += count("hq.order");
            self.manoeuvres += count("vehicle.manoeuvred");
        }
        let counted = self.counted();
        let moving = counted.iter().filter(|body| body.speed > MOVING_SPEED).count();
        self.moving.push(moving as f64 / counted.len() as f64);
    }

    /// The bodies that the cost is shared between. A wreck is none of them.
    fn counted(&self) -> Vec<Body> {
        let kind = if self.load == Load::Hunt { BodyKind::Person } else { BodyKind::Vehicle };
        let mut bodies = self.run.simulation().bodies();
        bodies.retain(|body| body.kind == kind && body.health > 0.0);
        bodies
    }

    /// At least one second must have been timed.
    pub fn measurement(&self) -> Measurement {
        let (report, mut sorted) = (self.run.report(), self.tick_ms.clone());
        let crewed = report.units.iter().filter(|unit| !unit.vehicles.is_empty());
        let (count, mean) =
            (self.counted().len(), |all: &[f64]| all.iter().sum::<f64>() / all.len() as f64);
        sorted.sort_by(f64::total_cmp);
        Measurement {
            load: self.load.name(),
            vehicles: count,
            threads: self.threads.get(),
            us_per_vehicle_tick: 1000.0 * mean(&sorted) / count as f64,
            tick_ms_p99: sorted[(sorted.len() * 99).div_ceil(100) - 1],
            moving_fraction: mean(&self.moving),
            tick_ms_mean: mean(&sorted),
            tick_ms_max: sorted[sorted.len() - 1],
            cpu_ms_mean: mean(&self.cpu_ms),
            cpu_ms_max: self.cpu_ms.iter().copied().fold(0.0, f64::max),
            ticks: sorted.len(),
            crew: crewed.map(|unit| unit.strength).sum(),
            messages: self.messages,
            orders: self.orders,
            manoeuvres: self.manoeuvres,
            state_hash: report.state_hash,
            failures: report.failures,
        }
    }
}
