//! Whether many convoys that set off at once all arrive, with no vehicle touching another.
//!
//! `cargo bench --bench traffic -- [--convoys N] [--first SEED] [--runs N] [MAP …]`

#[path = "support/size.rs"]
mod size;

use anyhow::Result;
use clap::Parser;
use dragnet::{Overrides, Run};
use rayon::prelude::*;

use self::size::sized;

const FAULTS: [&str; 4] =
    ["convoy.refused", "vehicle.released", "vehicle.collided", "vehicle.overturned"];

#[derive(Parser)]
struct Args {
    #[arg(default_values = ["island"])]
    maps: Vec<String>,
    #[arg(long, default_value_t = sized(20, 1))]
    convoys: usize,
    #[arg(long, default_value_t = 1)]
    first: u64,
    /// On each map.
    #[arg(long, default_value_t = sized(5, 1))]
    runs: u64,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let seeds = args.first..args.first + args.runs;
    let runs = args.maps.iter().flat_map(|map| seeds.clone().map(move |seed| (map, seed)));
    runs.par_bridge().try_for_each(|(map, seed)| {
        println!("{map}, seed {seed}: {}", rush(args.convoys, map, seed)?);
        Ok(())
    })
}

/// How it ended, and each fault.
fn rush(convoys: usize, map: &str, seed: u64) -> Result<String> {
    let dispatch = |number| {
        format!(
            r#"(when: At(0), then: Dispatch(source: "c{number}", from: RandomRoad, to: RandomRoadBeyond(3000))),"#
        )
    };
    let text = format!(
        r#"Scenario(version: 2, name: "rush", map: {map:?}, time_limit: 7200,
            rules: (convoy: (limit: {convoys}), budget: (bodies: {}, formations: {})), script: [{}])"#,
        convoys * 19,
        convoys * 6,
        (1..=convoys).map(dispatch).collect::<String>(),
    );
    let mut run = Run::new(dragnet::parse_scenario(&text, &Overrides::default().seed(seed))?);
    let (mut ended, mut arrived, mut faults) = (0, 0, String::new());
    while ended < convoys && !run.has_ended() {
        for event in run.events() {
            ended += usize::from(matches!(event.kind(), "convoy.ended" | "convoy.refused"));
            arrived += usize::from(event.kind() == "vehicle.arrived");
            if FAULTS.contains(&event.kind()) {
                faults += &format!("\n  {}", serde_json::to_string(event)?);
            }
        }
        run.step();
    }
    Ok(format!(
        "{arrived} of {} arrived in {:.0} s{faults}",
        convoys * 6,
        run.simulation().seconds()
    ))
}
