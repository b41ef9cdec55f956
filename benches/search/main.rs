//! How often, and how soon, each HQ finds a man again once it has lost him. docs/figures.md has the method.
//!
//! `cargo bench --bench search -- [--first SEED] [--seeds N] [--hq NAME …] [--traces FOLDER] [MAP …]`

mod controls;
mod escapees;
mod hunt;
mod layout;
mod tables;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use dragnet::LIBRARY;
use dragnet_sim::Setup;
use rayon::prelude::*;

use self::escapees::Escapee;
use self::hunt::{Case, Forces, Mind, Mission};

#[derive(Parser)]
struct Args {
    #[arg(default_values = ["island:1", "island:2", "island:3"])]
    maps: Vec<String>,
    #[arg(long, default_value_t = 1)]
    first: u64,
    /// For each map, escapee, mission and force.
    #[arg(long, default_value_t = 2)]
    seeds: u64,
    /// Only these. By default all.
    #[arg(long, value_delimiter = ',')]
    hq: Vec<Mind>,
    #[arg(long, value_delimiter = ',')]
    escapee: Vec<Escapee>,
    #[arg(long, value_delimiter = ',')]
    forces: Vec<Forces>,
    /// In place of the rules' `units.haste`, for every HQ.
    #[arg(long)]
    haste: Option<f32>,
    /// The hour at which each hunt begins.
    #[arg(long, default_value_t = 12.0)]
    hour: f64,
    /// Has the escapee crawl while a unit is near.
    #[arg(long)]
    crawl: bool,
    /// Writes each hunt there as JSON: where everyone was, and what HQ thought, every 10 s.
    #[arg(long)]
    traces: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn chosen<T: ValueEnum>(given: &[T]) -> &[T] {
    if given.is_empty() { T::value_variants() } else { given }
}

fn cases(args: &Args) -> Vec<Case> {
    let mut cases = Vec::new();
    for (map, seed) in (0..args.maps.len())
        .flat_map(|map| (args.first..args.first + args.seeds).map(move |seed| (map, seed)))
    {
        for (&escapee, &mission) in chosen(&args.escapee)
            .iter()
            .flat_map(|it| Mission::value_variants().iter().map(move |mission| (it, mission)))
        {
            for &forces in chosen(&args.forces) {
                cases.extend(chosen(&args.hq).iter().map(|&mind| Case {
                    map,
                    seed,
                    escapee,
                    mission,
                    forces,
                    mind,
                    crawls: args.crawl,
                }));
            }
        }
    }
    cases
}

fn main() -> Result<()> {
    let args = Args::parse();
    let (catalog, mut rules) = (Arc::new(LIBRARY.default_catalog()?), LIBRARY.default_rules()?);
    rules.units.haste = args.haste.unwrap_or(rules.units.haste);
    // The search is what is measured, so the radio reaches everywhere.
    rules.radio.link_budget_db = 250.0;
    let setup = |name: &String| {
        let setup = Setup::new(LIBRARY.map(Path::new(name))?, catalog.clone(), rules.clone(), 0);
        Ok(Setup { start_time: args.hour * 3600.0, ..setup })
    };
    let setups = args.maps.iter().map(setup).collect::<Result<Vec<_>>>()?;
    let run = |case: Case| Ok((case, case.run(&setups[case.map], args.traces.as_deref())?));
    let outcomes =
        cases(&args).into_par_iter().with_max_len(1).map(run).collect::<Result<Vec<_>>>()?;
    tables::print(&outcomes, &args.maps);
    Ok(())
}
