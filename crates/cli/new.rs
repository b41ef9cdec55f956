//! `dragnet new`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use dragnet::LIBRARY;
use dragnet_sim::Setup;
use dragnet_tools::new_mission::write_mission;

use crate::say;

#[derive(clap::Args)]
pub struct NewArgs {
    /// A file, `island`, or `island:SEED`
    #[arg(long)]
    map: PathBuf,
    /// Another seed picks other places
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub fn new(NewArgs { map, seed }: &NewArgs) -> Result<()> {
    let (catalog, rules) = (Arc::new(LIBRARY.default_catalog()?), LIBRARY.default_rules()?);
    let setup = Setup::new(LIBRARY.map(map)?, catalog, rules, *seed);
    // We cannot tell where the mission will be saved, so only a map in the working directory keeps its short name.
    let is_here = map.parent() == Some(Path::new(""));
    let path = if is_here { map.clone() } else { std::path::absolute(map)? };
    let path = path.to_str().with_context(|| {
        format!("{}: a scenario can only name a path that is UTF-8", map.display())
    })?;
    let stem = map.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
    let text = write_mission(setup, (&format!("{stem:.100}"), path));
    say(&text.map_err(|fault| anyhow!("{}: {fault}", map.display()))?)
}
