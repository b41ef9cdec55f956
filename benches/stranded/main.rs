//! How many vehicles arrive when one is stranded on a busy road that has no cheap way round.
//!
//! `cargo bench --bench stranded -- [--first SEED] [--runs N] [--clear] [--traces FOLDER] [SITE or MAP …]`

mod mishap;
mod sites;
#[path = "../support/size.rs"]
mod size;
mod trial;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use dragnet::Overrides;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use self::size::sized;
use crate::mishap::Mishap;
use crate::sites::{Kind, Site};
use crate::trial::Outcome;

/// The radio is jammed, so that HQ neither holds the traffic nor gives it other work.
const SCENARIO: &str = r#"Scenario(version: 2, name: "stranded", map: "island", time_limit: 1200,
    rules: (convoy: (limit: 8), budget: (bodies: 400), search: (quiet_guards: 0)),
    script: [(when: At(0), then: Jam(true))])"#;

#[derive(Parser)]
struct Args {
    /// Kinds of site, or maps to draw sites from. By default, every kind and the island.
    #[arg(default_values = sized(&[][..], &["wide"]))]
    places: Vec<String>,
    #[arg(long, default_value_t = 1)]
    first: u64,
    /// For each place.
    #[arg(long, default_value_t = sized(15, 1))]
    runs: u64,
    /// Strands nothing, to show what the same traffic does on an open road.
    #[arg(long)]
    clear: bool,
    /// Writes each run's trace and journal there.
    #[arg(long)]
    traces: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let mut args = Args::parse();
    if args.places.is_empty() {
        let kinds = Kind::value_variants().iter().filter_map(Kind::to_possible_value);
        args.places = kinds.map(|it| it.get_name().to_owned()).chain(["island".into()]).collect();
    }
    let mut all = Vec::new();
    for place in &args.places {
        let outcomes = try_place(place, &args)?;
        println!("{place}: {}", sum_up(&outcomes));
        all.extend(outcomes);
    }
    println!("In all: {}", sum_up(&all));
    Ok(())
}

fn try_place(place: &str, args: &Args) -> Result<Vec<Outcome>> {
    let kind = Kind::from_str(place, false).ok();
    let overrides = match kind {
        Some(kind) => Overrides::default().built_map(Arc::new(kind.build())),
        None => Overrides::default().map(place),
    };
    let scenario = dragnet::parse_scenario(SCENARIO, &overrides)?;
    let one = |seed: u64| {
        let (map, mut rng) = (&*scenario.setup().map, ChaCha8Rng::seed_from_u64(seed));
        rng.set_stream(kind.map_or(0, |kind| kind as u64));
        let find = if kind.is_some() { Site::in_the_middle } else { Site::anywhere };
        let stem = PathBuf::from(place).file_stem().unwrap_or_default().display().to_string();
        let files = args.traces.as_ref().map(|folder| folder.join(format!("{stem}-{seed}")));
        // A vehicle cannot be placed everywhere, so another site is drawn.
        for _ in 0..20 {
            let site = find(map, &mut rng)?;
            let mishap = Mishap::draw(seed, &site, &mut rng);
            let stranding = Some(&mishap).filter(|_| !args.clear);
            let trial = (&site, stranding, files.as_deref());
            if let Some(outcome) = trial::run(scenario.with_seed(seed), trial, &mut rng)? {
                if !outcome.notes.is_empty() {
                    let (at, notes) = (site.point(0.0).round(), outcome.notes.join("\n    "));
                    println!("  seed {seed}, {} at {at}:\n    {notes}", mishap.summary);
                }
                return Ok(outcome);
            }
        }
        anyhow::bail!("no site had room")
    };
    let seeds = (args.first..args.first + args.runs).into_par_iter();
    seeds.map(|seed| one(seed).with_context(|| format!("{place}, seed {seed}"))).collect()
}

fn sum_up(outcomes: &[Outcome]) -> String {
    let sum = |count: fn(&Outcome) -> usize| outcomes.iter().map(count).sum::<usize>();
    let (arrived, sent) = (sum(|it| it.arrived), sum(|it| it.behind));
    format!(
        "{arrived} of {sent} arrived ({:.1}%), all of them in {} of {} runs; it was pushed in {}; {} other accidents; mean {} s",
        100.0 * arrived as f32 / sent as f32,
        sum(|it| usize::from(it.arrived == it.behind)),
        outcomes.len(),
        sum(|it| usize::from(it.was_pushed)),
        sum(|it| it.accidents),
        sum(|it| it.seconds) / outcomes.len().max(1),
    )
}
