//! A heavy load with everything on, and the time that its ticks take.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Instant;

use dragnet_core::{Seconds, TICKS_PER_SECOND};
use dragnet_map::Highways;
use dragnet_sim::BodyKind;
use glam::Vec2;
use serde::Serialize;

use dragnet_scenario::{InputError, Library, Overrides, Run};

/// Half of them drive east, and half west.
const CONVOYS_PER_ROAD: usize = 24;
const CONVOY_VEHICLES: usize = 6;
pub const MAX_VEHICLES: usize = Highways::MAX_ROADS * CONVOYS_PER_ROAD * CONVOY_VEHICLES;
/// The longest that can be timed before the first convoys near the end of their trips.
pub const MAX_TIMED_SECONDS: u64 = 120;
/// Between convoys that drive the same way.
const CONVOY_SPACING_M: f32 = 760.0;
const TRIP_M: f32 = 2_800.0;
/// For each so many vehicles, one escapee stands in plain sight. Those who see him fire, and are held.
const VEHICLES_PER_SIGHTING: usize = 300;
/// The time in which crews take their seats and get up to speed.
const WARM_UP: Seconds = Seconds(25.0);
const MOVING_SPEED: f32 = 1.0;

/// The load, under way.
pub struct Bench {
    run: Run,
    threads: NonZeroUsize,
    tick_ms: Vec<f64>,
    /// For each timed second, the share of vehicles that were moving.
    moving: Vec<f64>,
    messages: usize,
    orders: usize,
}

/// It serialises as `dragnet bench --json`.
#[derive(Debug, Serialize)]
pub struct Measurement {
    pub vehicles: usize,
    pub threads: usize,
    pub us_per_vehicle_tick: f64,
    pub tick_ms_p99: f64,
    pub moving_fraction: f64,
    pub tick_ms_mean: f64,
    pub tick_ms_max: f64,
    pub ticks: usize,
    pub crew: usize,
    /// Those that were delivered, and those that HQ gave, while it was timed.
    pub messages: usize,
    pub orders: usize,
    pub state_hash: String,
    /// Empty unless an invariant broke.
    pub failures: Vec<String>,
}

impl Bench {
    /// `vehicles` is rounded up to whole convoys, and is at most [`MAX_VEHICLES`].
    pub fn new(
        library: &Library,
        vehicles: usize,
        threads: NonZeroUsize,
    ) -> Result<Self, InputError> {
        let convoys = vehicles.div_ceil(CONVOY_VEHICLES);
        let map = Highways { roads: convoys.div_ceil(CONVOYS_PER_ROAD) }.build();
        let overrides = Overrides::default().built_map(Arc::new(map));
        let mut run =
            Run::new(library.scenario_from_text("bench", &scenario(convoys), &overrides)?);
        run.set_threads(threads);
        (0..WARM_UP.ticks().0).for_each(|_| _ = run.step());
        Ok(Self { run, threads, tick_ms: Vec::new(), moving: Vec::new(), messages: 0, orders: 0 })
    }

    /// Times each tick of one more simulated second.
    pub fn time_a_second(&mut self) {
        for _ in 0..TICKS_PER_SECOND {
            let started = Instant::now();
            let events = self.run.step();
            self.tick_ms.push(started.elapsed().as_secs_f64() * 1000.0);
            let count = |kind| events.iter().filter(|event| event.kind() == kind).count();
            self.messages += count("radio.delivered");
            self.orders += count("hq.order");
        }
        let mut vehicles = self.run.simulation().bodies();
        vehicles.retain(|body| body.kind == BodyKind::Vehicle);
        let moving = vehicles.iter().filter(|vehicle| vehicle.speed > MOVING_SPEED).count();
        self.moving.push(moving as f64 / vehicles.len() as f64);
    }

    /// At least one second must have been timed.
    pub fn measurement(&self) -> Measurement {
        let (report, mut sorted) = (self.run.report(), self.tick_ms.clone());
        let vehicles = || report.convoys.iter().flat_map(|convoy| &convoy.vehicles);
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        sorted.sort_by(f64::total_cmp);
        Measurement {
            vehicles: vehicles().count(),
            threads: self.threads.get(),
            us_per_vehicle_tick: 1000.0 * mean(&sorted) / vehicles().count() as f64,
            tick_ms_p99: sorted[(sorted.len() * 99).div_ceil(100) - 1],
            moving_fraction: mean(&self.moving),
            tick_ms_mean: mean(&sorted),
            tick_ms_max: sorted[sorted.len() - 1],
            ticks: sorted.len(),
            crew: vehicles().map(|vehicle| vehicle.crew.len()).sum(),
            messages: self.messages,
            orders: self.orders,
            state_hash: report.state_hash,
            failures: report.failures,
        }
    }
}

fn scenario(convoys: usize) -> String {
    let xz = |at: Vec2| format!("Xz({:.1}, {:.1})", at.x, at.y);
    let mut actions = Vec::new();
    for convoy in 0..convoys {
        let (road, place) = (convoy / CONVOYS_PER_ROAD, convoy % CONVOYS_PER_ROAD);
        let east = if place.is_multiple_of(2) { 1.0 } else { -1.0 };
        let start = 3_000.0 - (place / 2) as f32 * CONVOY_SPACING_M;
        let [from, to] = [start, start + TRIP_M].map(|x| xz(Highways::point(road, east * x)));
        actions.push(format!(r#"Dispatch(source: "c{convoy}", from: {from}, to: {to})"#));
    }
    for road in 0..convoys.div_ceil(CONVOYS_PER_ROAD) {
        let [hidden, patrol] =
            [Highways::thicket(road), Highways::point(road, 900.0) + 60.0].map(xz);
        actions.push(format!(r#"SpawnEscapee(name: "hidden{road}", at: {hidden})"#));
        actions.push(format!(r#"SpawnPatrol(name: "patrol{road}", at: {patrol})"#));
    }
    for seen in 0..convoys * CONVOY_VEHICLES / VEHICLES_PER_SIGHTING {
        let at = xz(Highways::point(2 * seen, 4_000.0) + Vec2::Y * 30.0);
        actions.push(format!(r#"SpawnEscapee(name: "seen{seen}", at: {at})"#));
        actions.push(format!(r#"Protect("seen{seen}")"#));
    }
    let script: String =
        actions.iter().map(|then| format!("(when: At(0), then: {then}),\n")).collect();
    format!(
        r#"Scenario(version: 1, name: "bench", map: "highways", time_limit: 600,
            rules: (budget: (bodies: 100000, formations: 100000), convoy: (limit: {convoys})),
            script: [{script}], expect: [Count(event: "convoy.ready", is: {convoys})])"#
    )
}
