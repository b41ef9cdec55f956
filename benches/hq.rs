//! Times HQ alone, with 64 beliefs and with 60 and 480 units.
//!
//! `cargo bench --bench hq -- [MAP]`
//!
//! The units are stand-ins that go straight to each order's point, and report as real ones do. One
//! in four has a vehicle, and one in twenty a dog or a helicopter.
//! Each escapee is seen for 20 s in every 200, so some are always in sight.

#[path = "support/size.rs"]
mod size;

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use dragnet::{LIBRARY, TICKS_PER_SECOND};
use dragnet_core::Ticks;
use dragnet_hq::{Hq, StrategyName};
use dragnet_signals::{
    Ammunition, Arcs, Command, CommandId, Duty, Kit, Look, News, Observation, Report, Status,
    Sweep, Tasking,
};
use dragnet_sim::Setup;
use glam::Vec2;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::size::sized;

const BELIEFS: usize = 64;
const SECONDS: u64 = 600;
const STATUS_TICKS: u64 = 30 * TICKS_PER_SECOND;
const SPEED: f32 = 2.8;
/// The run is the same each time, so each tick's least time is its own and not the machine's.
const REPEATS: usize = 3;

struct Unit {
    at: Vec2,
    goal: Option<Vec2>,
    command: CommandId,
    ends: bool,
    swept: Option<Sweep>,
    looks: Vec<Look>,
}

impl Unit {
    /// One second on.
    fn advance(&mut self, time: Ticks) {
        self.at = self.at.move_towards(self.goal.unwrap_or(self.at), SPEED);
        if let Some(at) = self.goal.take_if(|goal| *goal == self.at && self.ends) {
            self.swept = Some(Sweep { command: self.command, at, time, was_reached: true });
        }
        if time.0.is_multiple_of(5 * TICKS_PER_SECOND) {
            self.looks.push(Look { time, at: self.at, arcs: Arcs::ALL, aid: Default::default() });
        }
    }

    fn report(&mut self, index: usize, time: Ticks) -> Report {
        let is_motorised = index.is_multiple_of(4);
        let duty = Duty::Unit {
            takes_tasks: true,
            is_motorised,
            has_standing_order: false,
            tasking: if self.command == CommandId::default() {
                Tasking::Own
            } else {
                Tasking::Tasked
            },
            command: self.command,
            swept: self.swept,
        };
        let (looks, vehicle) = (std::mem::take(&mut self.looks), is_motorised.then_some(self.at));
        let kit = match index % 20 {
            1 => Kit { has_dog: true, ..Kit::default() },
            2 => Kit { fuel: Some(600.0), ..Kit::default() },
            _ if is_motorised => Kit { has_searchlight: true, ..Kit::default() },
            _ => Kit { flares: 3, ..Kit::default() },
        };
        let status = Status {
            time,
            at: self.at,
            strength: 4,
            ammunition: Ammunition { small_arms: 600, ..Ammunition::default() },
            duty,
            looks,
            vehicle,
            reserve: None,
            kit,
        };
        Report { id: time.0, from: index.to_string(), news: None, status: Some(status) }
    }

    fn obey(&mut self, command: &Command) {
        (self.goal, self.command) = (command.directive.position(), command.id);
        self.ends =
            ["search", "pursue", "comb", "track", "illuminate"].contains(&command.directive.word());
    }
}

/// The milliseconds of each tick.
fn run(setup: &Setup, count: usize) -> Result<Vec<f64>> {
    let (map, mut draws) = (&setup.map, ChaCha8Rng::seed_from_u64(1));
    let grid = (0..400_u16)
        .map(|it| (Vec2::new((it % 20).into(), (it / 20).into()) - 9.5) / 20.0 * map.size());
    let land: Vec<Vec2> = grid.filter(|&at| !map.is_under_water(map.on_top(at))).collect();
    let men: Vec<Vec2> = land.sample(&mut draws, BELIEFS).copied().collect();
    let unit = |_| {
        let at = land[draws.random_range(0..land.len())];
        Unit {
            at,
            goal: None,
            command: CommandId::default(),
            ends: false,
            swept: None,
            looks: Vec::new(),
        }
    };
    let mut units: Vec<Unit> = (0..count).map(unit).collect();
    let (mut hq, mut reports, mut milliseconds) =
        (Hq::new(1, setup.briefing()), Vec::new(), Vec::new());
    for tick in 1..=sized(SECONDS, 2) * TICKS_PER_SECOND {
        let time = Ticks(tick);
        for (index, unit) in units.iter_mut().enumerate() {
            if tick.is_multiple_of(TICKS_PER_SECOND) {
                unit.advance(time);
            }
            reports.extend(
                (tick + 97 * index as u64)
                    .is_multiple_of(STATUS_TICKS)
                    .then(|| unit.report(index, time)),
            );
        }
        for (index, &at) in men.iter().enumerate() {
            let phase = (tick + 187 * index as u64) % (200 * TICKS_PER_SECOND);
            if tick == 1 + index as u64
                || (phase <= 20 * TICKS_PER_SECOND && phase.is_multiple_of(10 * TICKS_PER_SECOND))
            {
                let seen = Observation { at: at + Vec2::X * (phase % 1800) as f32 / 60.0, time };
                let news = Some(News::Sighting { id: tick, seen, is_mounted: false, heads: 1 });
                reports.push(Report { id: tick, from: "eyes".to_owned(), news, status: None });
            }
        }
        let started = Instant::now();
        let commands = hq.step(&reports);
        milliseconds.push(started.elapsed().as_secs_f64() * 1000.0);
        hq.take_journal();
        reports.clear();
        for command in commands {
            let index: usize = command.to.parse()?;
            units[index].obey(&command);
            reports.push(units[index].report(index, time));
        }
    }
    let ordered = units.iter().filter(|unit| unit.command != CommandId::default()).count();
    ensure!(
        hq.belief_count() == BELIEFS && ordered >= sized(60, 0),
        "this is not the load that was meant"
    );
    Ok(milliseconds)
}

fn main() -> Result<()> {
    let map =
        std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or("island".to_owned());
    let (catalog, rules) = (Arc::new(LIBRARY.default_catalog()?), LIBRARY.default_rules()?);
    let mut setup = Setup::new(LIBRARY.map(Path::new(&map))?, catalog, rules, 1);
    for (strategy, hour) in [
        (StrategyName::Intercept, 23.0),
        (StrategyName::Intercept, 12.0),
        (StrategyName::Outward, 12.0),
    ] {
        (setup.rules.search.strategy, setup.start_time) = (strategy, hour * 3600.0);
        let mut first_mean = None;
        for count in [60, 480] {
            let runs =
                (0..sized(REPEATS, 1)).map(|_| run(&setup, count)).collect::<Result<Vec<_>>>()?;
            let least = (0..runs[0].len())
                .map(|tick| runs.iter().map(|run| run[tick]).fold(f64::MAX, f64::min));
            let (worst, raw_worst) =
                (least.fold(0.0, f64::max), runs.iter().flatten().copied().fold(0.0, f64::max));
            let mean = runs.iter().flatten().sum::<f64>() / (runs.len() * runs[0].len()) as f64;
            let ratio = mean / *first_mean.get_or_insert(mean);
            println!(
                "{strategy:?} at {hour}:00, {count} units: mean {mean:.3} ms ({ratio:.1} times); worst tick {worst:.2} ms, and {raw_worst:.2} ms in any one run"
            );
        }
    }
    Ok(())
}
