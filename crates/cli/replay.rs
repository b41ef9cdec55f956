//! `dragnet replay`.

use std::process::ExitCode;

use anyhow::Result;
use dragnet::{LIBRARY, Replay, Run};
use dragnet_runner::replay_watched;
use dragnet_sim::SIMULATION_VERSION;
use dragnet_store::StoredError;
use dragnet_tools::output::Trace;

use crate::accounts::AccountArgs;
use crate::console::{RUN_FAILED, say};
use crate::out_file::{OutFile, keep_apart};
use crate::out_kind::OutKind;
use crate::review::{RoundArgs, write_from_recording};
use crate::stored::open;

#[derive(clap::Args)]
pub struct ReplayArgs {
    #[command(flatten)]
    round: RoundArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: AccountArgs,
}

/// With files to write, one that this build cannot run again is no failure.
pub fn replay(ReplayArgs { round, json, mut files }: ReplayArgs) -> Result<ExitCode> {
    keep_apart([&round.recording], files.paths())?;
    let has_files = files.paths().next().is_some();
    let replay = match run_again(&round, &mut files) {
        // Such as a host's, which needs its plugins.
        Err(error)
            if has_files && matches!(error.downcast_ref(), Some(StoredError::Unusable(_))) =>
        {
            write_from_recording(&round, &files)?;
            eprintln!("warning: it was written out, but not replayed: {error:#}");
            return Ok(ExitCode::SUCCESS);
        }
        other => other?,
    };
    if files.paths().next().is_some() {
        write_from_recording(&round, &files)?;
    }
    let name = round.recording.display();
    if replay.was_cut_off {
        eprintln!("warning: {name} is truncated; it was replayed up to its last whole second");
    } else if replay.replayed && replay.first_differing_tick.is_none() && !replay.has_ended {
        eprintln!("warning: {name} is cut short: its last round had not ended");
    }
    say(&if json { serde_json::to_string(&replay)? } else { verdict(&replay) })?;
    let has_failed = replay.first_differing_tick.is_some() || !(replay.replayed || has_files);
    Ok(if has_failed { ExitCode::from(RUN_FAILED) } else { ExitCode::SUCCESS })
}

/// A recording has speeds and states only roughly. So where the run comes out the same, the trace
/// is written from that, and taken out of `files`.
fn run_again(round: &RoundArgs, files: &mut AccountArgs) -> Result<Replay> {
    let (mut trace, mut traced) = (None, Ok(()));
    let mut observe = |run: &Run| -> Result<()> {
        if trace.is_none() {
            trace =
                OutFile::if_wanted(&files.trace, OutKind::TRACE)?.map(Trace::new).transpose()?;
        }
        Ok(trace.iter_mut().try_for_each(|it| it.observe(run))?)
    };
    let mut watch = |number: usize, run: &Run| {
        if number == round.number() && traced.is_ok() {
            traced = observe(run);
        }
    };
    let host = Default::default();
    let replay = open(&round.recording, |it| replay_watched(it, (&LIBRARY, &host), &mut watch))?;
    traced?;
    if let Some(trace) = trace.filter(|_| replay.first_differing_tick.is_none()) {
        trace.finish()?.commit()?;
        files.trace = None;
    }
    Ok(replay)
}

fn verdict(replay: &Replay) -> String {
    match replay.first_differing_tick {
        _ if !replay.replayed => format!(
            "NOT REPLAYED {}: simulation version {} recorded it, and this is version {SIMULATION_VERSION}; the viewer still plays it, and `dragnet review` shows it",
            replay.scenario.escape_debug(),
            replay.simulation
        ),
        None => format!(
            "SAME {}: {} ticks and {} inputs replayed, in {} round(s); state {}",
            replay.scenario, replay.ticks, replay.inputs, replay.rounds, replay.state_hash
        ),
        Some(tick) => format!(
            "DIFFERENT {}: tick {tick} of round {} is the first that differs; recorded by Dragnet {}, replayed by {}",
            replay.scenario,
            replay.rounds,
            replay.written_by.escape_default(),
            env!("CARGO_PKG_VERSION")
        ),
    }
}
