//! The files that one run writes as it goes.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use dragnet::{RecordingWriter, Report, Run};
use dragnet_core::Seconds;
use dragnet_hq_protocol::{Message, write_line};

use crate::accounts::{AccountArgs, Accounts};
use crate::out_file::OutFile;
use crate::out_kind::OutKind;

#[derive(clap::Args)]
pub struct OutputArgs {
    #[command(flatten)]
    accounts: AccountArgs,
    /// Write a recording, for `dragnet replay`
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
    /// Save the run on the way, for --resume
    #[arg(long, value_name = "F", requires = "save_at", conflicts_with = "hq_command")]
    save: Option<PathBuf>,
    /// When to save
    #[arg(long, value_name = "SECONDS", requires = "save")]
    save_at: Option<f64>,
    /// Write what HQ is told, as lines for `dragnet hq`
    #[arg(long, value_name = "F")]
    pub hq_input: Option<PathBuf>,
}

impl OutputArgs {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.accounts.paths().chain(&self.record).chain(&self.save).chain(&self.hq_input)
    }
}

pub struct Outputs {
    accounts: Accounts,
    recording: Option<RecordingWriter<OutFile>>,
    save: Option<(OutFile, Seconds)>,
    hq_input: Option<OutFile>,
}

impl Outputs {
    /// Opens them all, and takes in the run as it stands.
    pub fn open(args: &OutputArgs, run: &Run) -> Result<Self> {
        let (now, limit) = (run.simulation().seconds(), run.scenario().time_limit());
        let save_at = args.save_at.unwrap_or(now);
        ensure!(
            (now..=limit.max(now)).contains(&save_at),
            "--save-at {save_at} is outside the run; allowed: {now} to {limit}"
        );
        let mut outputs = Self {
            accounts: Accounts::open(&args.accounts, run.scenario())?,
            recording: OutFile::if_wanted(&args.record, OutKind::RECORDING)?
                .map(|file| RecordingWriter::new(file, run))
                .transpose()?,
            save: OutFile::if_wanted(&args.save, OutKind::SAVE)?.map(|it| (it, Seconds(save_at))),
            hq_input: OutFile::if_wanted(&args.hq_input, OutKind::HQ_INPUT)?,
        };
        outputs.take_in(run)?;
        Ok(outputs)
    }

    /// Call it after each step.
    pub fn observe(&mut self, run: &Run) -> Result<()> {
        self.recording.iter_mut().try_for_each(|writer| writer.observe(run))?;
        self.take_in(run)
    }

    /// A file that cannot be written does not cost the others.
    pub fn finish(self, run: &Run, report: &Report) -> Result<()> {
        let recorded = self.recording.map_or(Ok(()), |writer| writer.finish(run)?.commit());
        let end = Message::time(run.simulation().seconds());
        let told = self.hq_input.map_or(Ok(()), |file| file.fill(|out| write_line(out, &end)));
        recorded.and(told).and(self.accounts.finish(run, Some(report.passed), !run.has_ended()))?;
        ensure!(
            self.save.is_none(),
            "the run ended at {:.2} s, before --save-at, so nothing was saved",
            report.sim_seconds
        );
        Ok(())
    }

    fn take_in(&mut self, run: &Run) -> Result<()> {
        self.accounts.observe(run)?;
        if let Some(file) = &mut self.hq_input {
            run.hq_lines().told.iter().try_for_each(|it| write_line(&mut *file, it))?;
        }
        let due = self.save.take_if(|(_, at)| run.simulation().tick() >= at.ticks().0);
        due.map_or(Ok(()), |(file, _)| file.fill(|out| run.save(out)))
    }
}
