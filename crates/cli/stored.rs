//! `dragnet replay`, and opening saves and recordings.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use dragnet::LIBRARY;
use dragnet_sim::SIMULATION_VERSION;
use dragnet_store::StoredError;

use crate::console::{RUN_FAILED, say};

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// A file from --record
    #[arg(value_name = "F")]
    recording: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// An error names the file.
pub fn open<T>(
    path: &Path,
    read: impl FnOnce(BufReader<File>) -> Result<T, StoredError>,
) -> Result<T> {
    let file = File::open(path).map_err(StoredError::from);
    file.and_then(|file| read(BufReader::new(file))).with_context(|| path.display().to_string())
}

pub fn replay(args: &ReplayArgs) -> Result<ExitCode> {
    let replay =
        open(&args.recording, |file| dragnet_runner::replay(file, &LIBRARY, &Default::default()))?;
    if replay.was_cut_off {
        eprintln!(
            "warning: {} is truncated; it was replayed up to its last whole second",
            args.recording.display()
        );
    } else if replay.replayed && replay.first_differing_tick.is_none() && !replay.has_ended {
        eprintln!(
            "warning: {} is cut short: its last round had not ended",
            args.recording.display()
        );
    }
    say(&match (args.json, replay.first_differing_tick) {
        (true, _) => serde_json::to_string(&replay)?,
        _ if !replay.replayed => format!(
            "NOT REPLAYED {}: simulation version {} recorded it, and this is version {SIMULATION_VERSION}; the viewer still plays it",
            replay.scenario.escape_debug(),
            replay.simulation
        ),
        (_, None) => format!(
            "SAME {}: {} ticks and {} inputs replayed, in {} round(s); state {}",
            replay.scenario, replay.ticks, replay.inputs, replay.rounds, replay.state_hash
        ),
        (_, Some(tick)) => format!(
            "DIFFERENT {}: tick {tick} of round {} is the first that differs; recorded by Dragnet {}, replayed by {}",
            replay.scenario,
            replay.rounds,
            replay.written_by.escape_default(),
            env!("CARGO_PKG_VERSION")
        ),
    })?;
    Ok(if replay.first_differing_tick.is_some() || !replay.replayed {
        ExitCode::from(RUN_FAILED)
    } else {
        ExitCode::SUCCESS
    })
}
