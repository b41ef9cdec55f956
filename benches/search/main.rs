//! How often, and how soon, each HQ finds a man whom a sentry has glimpsed. docs/figures.md has the method.
//!
//! `cargo bench --bench search -- [--first SEED] [--seeds N] [--set PAIRS] [--vary PAIRS]… [MAP …]`

mod controls;
mod escapee;
mod habits;
mod hunt;
mod layout;
mod optimiser;
mod route;
mod settings;
#[path = "../support/size.rs"]
mod size;
mod tables;
mod thin;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::Parser;
use dragnet::LIBRARY;
use dragnet_sim::Setup;
use rayon::prelude::*;

use self::hunt::Case;
use self::settings::Settings;
use self::size::sized;

/// The optimiser's seeds begin this far after the first that is scored.
const TRAINING_SEEDS: u64 = 1_000_000;

#[derive(Parser)]
struct Args {
    #[arg(default_values = sized(&["island:1", "island:2", "island:3"][..], &["island"]))]
    maps: Vec<String>,
    #[arg(long, default_value_t = 1)]
    first: u64,
    /// For each map.
    #[arg(long, default_value_t = sized(20, 1))]
    seeds: u64,
    /// NAME=VALUE pairs with commas between, for every row. A name is hq, hour, dog, helicopter,
    /// alone, drives, by_a_stream, one of the escapee's habits, or a rule such as lights.flares.
    #[arg(long, default_value = "")]
    set: String,
    /// More such pairs, for one more row with the same hunts.
    #[arg(long)]
    vary: Vec<String>,
    /// First searches for the best escapee, in so many rounds on other seeds. The rows then meet him.
    #[arg(long)]
    optimise: Option<u64>,
    /// Writes each hunt of the first row there as JSON: its events, and bodies and heat map every 10 s.
    #[arg(long)]
    traces: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let (catalog, rules) = (Arc::new(LIBRARY.default_catalog()?), LIBRARY.default_rules()?);
    let setup = |name: &String| {
        Ok(Setup::new(LIBRARY.map(Path::new(name))?, catalog.clone(), rules.clone(), 0))
    };
    let setups = args.maps.par_iter().map(setup).collect::<Result<Vec<_>>>()?;
    let cases_from = |first: u64| -> Vec<Case> {
        let seeds = |map| (first..first + args.seeds).map(move |seed| Case { map, seed });
        (0..setups.len()).flat_map(seeds).collect()
    };
    let run = |hunts: &[(Case, Settings)], traces: Option<&Path>| {
        let run =
            |(case, settings): &(Case, Settings)| case.run(&setups[case.map], settings, traces);
        hunts.par_iter().with_max_len(1).map(run).collect::<Result<Vec<_>>>()
    };

    let mut base = Settings::new(rules.clone()).with(&args.set)?;
    if let Some(rounds) = args.optimise {
        let cases = |round| cases_from(args.first + TRAINING_SEEDS + round * args.seeds);
        let best = optimiser::optimise((&base, rounds), cases, |hunts| run(hunts, None))?;
        println!("The best escapee: {best}\n");
        base.habits = best.0.map(Some);
    }
    let (cases, mut first) = (cases_from(args.first), Vec::new());
    println!("{}", tables::HEADER);
    for (row, pairs) in std::iter::once("").chain(args.vary.iter().map(String::as_str)).enumerate()
    {
        let settings = base.clone().with(pairs)?;
        let hunts: Vec<_> = cases.iter().map(|&case| (case, settings.clone())).collect();
        let outcomes = run(&hunts, args.traces.as_deref().filter(|_| row == 0))?;
        if row == 0 {
            first.clone_from(&outcomes);
        }
        println!(
            "{}",
            tables::row(if row == 0 { &args.set } else { pairs }, &cases, &outcomes, &first)
        );
    }
    Ok(())
}
