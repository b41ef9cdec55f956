//! `dragnet review`, and whatever else is written from what a recording holds.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use anyhow::{Context, Result};
use dragnet::LIBRARY;
use dragnet_runner::{Moment, Recorded};
use dragnet_store::StoredError;

use crate::accounts::{AccountArgs, Accounts};
use crate::console::say;
use crate::out_file::keep_apart;

#[derive(clap::Args)]
pub struct RoundArgs {
    /// A file from --record
    #[arg(value_name = "F")]
    pub recording: PathBuf,
    /// Which of a server's rounds to write, counted from 1 [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    round: Option<u32>,
}

impl RoundArgs {
    pub fn number(&self) -> usize {
        self.round.unwrap_or(1) as usize
    }
}

#[derive(clap::Args)]
pub struct ReviewArgs {
    #[command(flatten)]
    round: RoundArgs,
    /// The page to write [default: the recording's name, with .html]
    #[arg(long, value_name = "F.html")]
    out: Option<PathBuf>,
}

pub fn review(ReviewArgs { round, out }: ReviewArgs) -> Result<()> {
    let path = out.clone().unwrap_or_else(|| round.recording.with_extension("html"));
    let files = AccountArgs::only_review(path.clone());
    keep_apart([&round.recording], files.paths())?;
    write_from_recording(&round, &files)?;
    out.map_or_else(|| say(&format!("Wrote {}", path.display())), |_| Ok(()))
}

pub fn write_from_recording(round: &RoundArgs, files: &AccountArgs) -> Result<()> {
    let (name, mut accounts) = (round.recording.display(), None);
    let input = BufReader::new(File::open(&round.recording).context(name.to_string())?);
    let played = Recorded::play(input, (round.number(), &LIBRARY), |now| match &mut accounts {
        None => accounts.insert(Accounts::open(files, now.scenario())?).observe(now),
        Some(accounts) => accounts.observe(now),
    });
    let (last, extent) = played.map_err(|error| match error.is::<StoredError>() {
        true => error.context(name.to_string()),
        false => error,
    })?;
    if extent.has_later_round && round.round.is_none() {
        eprintln!("warning: {name} holds more rounds than this first one; pick one with --round");
    }
    if extent.was_cut_off {
        eprintln!("warning: {name} is truncated; it was written out up to its last whole second");
    }
    accounts.map_or(Ok(()), |it| it.finish(&last, None, extent.was_cut_off))
}
