//! How often a unit gets to the last of three orders, one of which comes while it is moving.
//!
//! `cargo bench --bench units -- [--first SEED] [--runs N] [--traces FOLDER] [MAP …]`

#[path = "support/size.rs"]
mod size;

use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use dragnet::{BodyKind, Overrides, Position, Run, Scenario, UnitOrder, actions};
use dragnet_map::Map;
use dragnet_tools::output::Trace;
use glam::Vec2;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use self::size::sized;

const FORMATIONS: [&str; 5] = ["supply", "jeep", "jeeps", "reaction", "armour"];
/// How far each point is from the one before.
const LEG_M: std::ops::Range<f32> = 400.0..2_000.0;
/// One point in three is up to this far from its road.
const OFF_ROAD_M: f32 = 250.0;
const TIME_LIMIT_S: f64 = 7_200.0;

#[derive(Parser)]
struct Args {
    #[arg(default_values = sized(&["island:1", "island:2", "island:3"][..], &["island"]))]
    maps: Vec<String>,
    #[arg(long, default_value_t = 1)]
    first: u64,
    /// On each map.
    #[arg(long, default_value_t = sized(120, 1))]
    runs: u64,
    /// Writes each run's trace and journal there.
    #[arg(long)]
    traces: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Default)]
struct Outcome {
    has_arrived: bool,
    /// Whether an order did come while a vehicle was moving.
    was_interrupted: bool,
    /// Whether a vehicle ended near the last point's road.
    has_driven_there: bool,
    accidents: Vec<String>,
    refusals: Vec<String>,
    seconds: f64,
}

/// A point of the main roads, each metre as likely as any other.
fn road_point(map: &Map, links: &[usize], rng: &mut ChaCha8Rng) -> Vec2 {
    let line = |link: &usize| map.network().line(*link);
    let line = line(links.choose_weighted(rng, |link| line(link).length()).unwrap_or(&0));
    line.point_at(rng.random_range(0.0..=line.length()))
}

/// An order, and the road point that it is at or near.
fn draw_order(map: &Map, links: &[usize], from: Vec2, rng: &mut ChaCha8Rng) -> (UnitOrder, Vec2) {
    let draws = std::iter::repeat_with(|| road_point(map, links, rng));
    let road = draws.take(10_000).find(|at| LEG_M.contains(&at.distance(from))).unwrap_or(from);
    let aside =
        road + Vec2::from_angle(rng.random_range(0.0..6.3)) * rng.random_range(0.0..OFF_ROAD_M);
    let is_dry = map.contains(aside) && !map.is_under_water(map.on_top(aside));
    let at = if rng.random_ratio(1, 3) && is_dry { aside } else { road };
    let kinds = [
        UnitOrder::MoveTo,
        UnitOrder::Search,
        UnitOrder::Watch,
        UnitOrder::Garrison,
        UnitOrder::Block,
    ];
    let kind = kinds[rng.random_range(0..if at == road { 5 } else { 4 })];
    (kind(Position::Xz(at.x, at.y)), road)
}

fn run_one(
    scenario: &Scenario,
    links: &[usize],
    files: Option<PathBuf>,
) -> Result<(&'static str, Outcome)> {
    let (map, mut rng) = (&*scenario.setup().map, ChaCha8Rng::seed_from_u64(scenario.seed()));
    let (mut run, mut outcome) = (Run::new(scenario.clone()), Outcome::default());
    let create =
        |kind| files.as_ref().map(|it| File::create(it.with_extension(kind)).map(BufWriter::new));
    let mut trace = create("csv").map(|file| Trace::new(file?)).transpose()?;
    let mut journal = create("jsonl").transpose()?;
    let (formation, mut road) =
        (FORMATIONS[rng.random_range(0..5)], road_point(map, links, &mut rng));
    run.apply(&actions::SpawnUnit::new("unit", Position::Xz(road.x, road.y), formation).build())?;
    let cut_short = rng.random_range(0..2);
    for index in 0..3 {
        let order;
        (order, road) = draw_order(map, links, road, &mut rng);
        // It is cut short after this long in motion.
        let mut ticks_left =
            if index == cut_short { rng.random_range(60..1_500) } else { u32::MAX };
        outcome.has_arrived = false;
        let mut is_over = run.apply(&actions::Order::new("unit", order).build()).is_err();
        while !is_over && !run.has_ended() {
            for event in run.step() {
                let line = || serde_json::to_string(event).unwrap_or_default();
                match event.kind() {
                    "unit.arrived" => (outcome.has_arrived, is_over) = (true, true),
                    "action.refused" => {
                        outcome.refusals.push(line());
                        is_over = true;
                    }
                    "vehicle.collided" | "vehicle.overturned" => outcome.accidents.push(line()),
                    _ => {}
                }
                journal.iter_mut().try_for_each(|file| {
                    std::io::Write::write_all(file, (line() + "\n").as_bytes())
                })?;
            }
            trace.iter_mut().try_for_each(|trace| trace.observe(&run))?;
            if index == cut_short
                && run.simulation().body("unit/0").is_some_and(|it| it.speed > 1.0)
            {
                ticks_left -= 1;
                outcome.was_interrupted |= ticks_left == 0;
                is_over |= ticks_left == 0;
            }
        }
    }
    let vehicles = run.simulation().bodies().into_iter().filter(|it| it.kind == BodyKind::Vehicle);
    let mut away = vehicles.map(|it| road.distance(Vec2::new(it.position[0], it.position[2])));
    outcome.has_driven_there = away.any(|metres| metres <= OFF_ROAD_M + 100.0);
    outcome.accidents.extend(run.simulation().broken_invariant());
    outcome.seconds = run.simulation().seconds();
    trace.map(Trace::finish).transpose()?;
    Ok((formation, outcome))
}

fn main() -> Result<()> {
    let args = Args::parse();
    for (index, name) in args.maps.iter().enumerate() {
        // HQ wants no guards, and so leaves it alone.
        let text = format!(
            r#"Scenario(version: 2, name: "units", map: "island", time_limit: {TIME_LIMIT_S},
                rules: (search: (quiet_guards: 0)), script: [])"#
        );
        let scenario = dragnet::parse_scenario(&text, &Overrides::default().map(name))?;
        let links = scenario.setup().map.network().main_links();
        let one = |seed: u64| {
            let files = args.traces.as_ref().map(|folder| folder.join(format!("{index}-{seed}")));
            let found = run_one(&scenario.with_seed(seed), links, files);
            Ok((seed, found.with_context(|| format!("{name}, seed {seed}"))?))
        };
        let runs: Vec<_> =
            (args.first..args.first + args.runs).into_par_iter().map(one).collect::<Result<_>>()?;
        for (seed, (formation, it)) in &runs {
            if !it.has_arrived || !it.has_driven_there || !it.accidents.is_empty() {
                let how = if !it.has_arrived {
                    "did not arrive"
                } else if it.has_driven_there {
                    "arrived"
                } else {
                    "walked"
                };
                let notes =
                    it.accidents.iter().take(2).chain(&it.refusals).cloned().collect::<Vec<_>>();
                println!(
                    "  seed {seed}, {formation}: {how} after {:.0} s {}",
                    it.seconds,
                    notes.join(" ")
                );
            }
        }
        let count = |holds: fn(&Outcome) -> bool| runs.iter().filter(|run| holds(&run.1.1)).count();
        println!(
            "{name}: {} runs, {} interrupted on the move; {} arrived, {} of them with a vehicle; {} had an accident",
            runs.len(),
            count(|it| it.was_interrupted),
            count(|it| it.has_arrived),
            count(|it| it.has_arrived && it.has_driven_there),
            count(|it| !it.accidents.is_empty()),
        );
    }
    Ok(())
}
