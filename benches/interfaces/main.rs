//! Times each command, route and library call, on a small input and a large one. docs/figures.md has the method.
//!
//! `cargo bench --bench interfaces -- [--against DRAGNET] [--map MAP] [--import 'FLAGS']… [PART…]`

mod commands;
mod growth;
mod inputs;
mod library;
mod routes;
#[path = "../../tests/support/served.rs"]
#[allow(dead_code, clippy::unwrap_used, reason = "it is shared with the tests")]
mod served;
#[path = "../support/size.rs"]
mod size;
mod ticks;
mod timing;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Args {
    /// All of them by default
    parts: Vec<Part>,
    /// Another build of the command, which takes turns with this one
    #[arg(long, value_name = "DRAGNET")]
    against: Option<PathBuf>,
    /// The large map, as a file; an island by default
    #[arg(long)]
    map: Option<PathBuf>,
    /// The flags of one more import to time, with whole paths and no --out
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    import: Vec<String>,
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Commands,
    Routes,
    Library,
    Ticks,
    Growth,
}

fn main() -> Result<()> {
    let Args { parts, against, map, import, .. } = Args::parse();
    let against = against.map(std::path::absolute).transpose()?;
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    inputs::write(folder, map.as_deref())?;
    for part in Part::value_variants().iter().filter(|it| parts.is_empty() || parts.contains(it)) {
        match part {
            Part::Commands => commands::time(folder, against.as_deref(), &import)?,
            Part::Routes => routes::time(folder)?,
            Part::Library => library::time(folder)?,
            Part::Ticks => ticks::time(folder)?,
            Part::Growth => growth::time()?,
        }
        println!();
    }
    Ok(())
}
