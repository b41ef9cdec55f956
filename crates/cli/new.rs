//! `dragnet new`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use dragnet::LIBRARY;
use dragnet_map::is_built_in_map;
use dragnet_scenario::{Hides, built_in_name};
use dragnet_sim::Setup;
use dragnet_tools::new_mission::write_mission;
use filepath::FilePath;

use crate::console::say;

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
    let path = match built_in_name(map, Hides::Nothing, is_built_in_map)? {
        Some(_) => map.display().to_string(),
        None => path_from(&output_folder().unwrap_or(".".into()), map)?,
    };
    let stem = map.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
    let text = write_mission(setup, (&format!("{stem:.100}"), &path));
    say(&text.map_err(|fault| anyhow!("{}: {fault}", map.display()))?)
}

/// The folder of the file that stdout goes to, if it goes to one.
fn output_folder() -> Option<PathBuf> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    let path = std::fs::File::from(handle.ok()?).path().ok().filter(|path| path.is_file())?;
    Some(path.parent()?.to_owned())
}

/// How a scenario in that folder names the map, so that the two can be moved together to any system.
fn path_from(folder: &Path, map: &Path) -> Result<String> {
    let map = std::path::absolute(map)?;
    // The map itself may be a link, which is to be named and not followed.
    let parts = map.parent().zip(map.file_name()).context("the map is no file")?;
    let path = pathdiff::diff_paths(parts.0.canonicalize()?.join(parts.1), folder.canonicalize()?);
    let path = path.unwrap_or(map);
    let text = path.to_str().with_context(|| {
        format!("{}: a scenario can only name a path that is UTF-8", path.display())
    })?;
    let text = text.replace(std::path::MAIN_SEPARATOR, "/");
    Ok(if is_built_in_map(&text) { format!("./{text}") } else { text })
}
