//! Has bots play missions on many seeds: how the rounds end, and how tense they are. docs/figures.md has the method.
//!
//! `cargo bench --bench missions -- [--first SEED] [--seeds N] [--map MAP]… [--difficulty D]… [--tactic T]… [SCENARIO…]`

mod round;
#[path = "../support/size.rs"]
mod size;
mod table;
mod tactics;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use dragnet::Overrides;
use rayon::prelude::*;

use self::size::sized;
use self::tactics::Tactic;

#[derive(Parser)]
struct Args {
    #[arg(default_values = sized(&["escape", "sabotage", "rescue"][..], &["rescue"]))]
    scenarios: Vec<String>,
    /// The missions were tuned on seeds below the default.
    #[arg(long, default_value_t = 1000)]
    first: u64,
    /// For each map.
    #[arg(long, default_value_t = sized(20, 1))]
    seeds: u64,
    /// In place of the scenario's own. The rounds on all of them make one row.
    #[arg(long)]
    map: Vec<String>,
    /// One row for each.
    #[arg(long, default_value = "Normal")]
    difficulty: Vec<String>,
    /// How the team gets from one objective to the next. One row for each.
    #[arg(long, value_enum, default_value = "bots")]
    tactic: Vec<Tactic>,
    /// Writes each round's journal there.
    #[arg(long)]
    journals: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    println!("{}", table::HEADER);
    for (name, difficulty) in
        args.scenarios.iter().flat_map(|name| args.difficulty.iter().map(move |it| (name, it)))
    {
        // A team that follows a tactic must have no more lives than the bots.
        let overrides =
            Overrides::default().set(format!("difficulty={difficulty}")).set("respawn=None");
        let mut on_maps = Vec::from_iter(args.map.iter().map(|map| overrides.clone().map(map)));
        on_maps.extend(on_maps.is_empty().then_some(overrides));
        let scenarios = on_maps
            .par_iter()
            .map(|it| dragnet::open_scenario(name, it))
            .collect::<Result<Vec<_>, _>>()?;
        // Each map has seeds of its own, since a seed alone picks the landing site and the bots' radio.
        let seeds =
            |index: u64| args.first + index * args.seeds..args.first + (index + 1) * args.seeds;
        let cases = (0..)
            .zip(&scenarios)
            .flat_map(|(index, it)| seeds(index).map(|seed| it.with_seed(seed)));
        let cases: Vec<_> = cases.collect();
        for &tactic in &args.tactic {
            let rounds = cases
                .par_iter()
                .with_max_len(1)
                .map(|it| round::play(it, tactic, args.journals.as_deref()));
            let rounds = rounds.collect::<Result<Vec<_>>>()?;
            println!("{}", table::row(&format!("{name}, {difficulty}, {tactic:?}"), &rounds));
        }
    }
    Ok(())
}
