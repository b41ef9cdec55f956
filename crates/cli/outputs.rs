//! The files that one run writes as it goes.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use dragnet::{RecordingWriter, Report, Run};
use dragnet_core::{GameEvent, JournalEntry, Seconds, Ticks};
use dragnet_tools::output::{Sketch, Trace, Zoom};

use crate::out_file::OutFile;
use crate::out_kind::OutKind;

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Write every event, as JSON Lines
    #[arg(long, value_name = "F")]
    journal: Option<PathBuf>,
    /// Write every body's position ten times a second, as CSV
    #[arg(long, value_name = "F")]
    trace: Option<PathBuf>,
    /// Draw the run on its map
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    /// Draw every layer of a mission, and not only its story
    #[arg(long, requires = "plot")]
    plot_all: bool,
    /// Draw only what is around a place, a village or X,Z
    #[arg(long, value_name = "PLACE", requires = "plot", allow_hyphen_values = true)]
    plot_around: Option<String>,
    /// How far around
    #[arg(long, value_name = "METRES", default_value_t = 500.0, requires = "plot_around")]
    plot_radius: f32,
    /// Draw only what happens from then on
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, requires = "plot")]
    plot_from: f64,
    /// Draw only what happens until then
    #[arg(long, value_name = "SECONDS", requires = "plot")]
    plot_to: Option<f64>,
    /// Write a recording, for `dragnet replay`
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
    /// Save the run on the way, for --resume
    #[arg(long, value_name = "F", requires = "save_at")]
    save: Option<PathBuf>,
    /// When to save
    #[arg(long, value_name = "SECONDS", requires = "save")]
    save_at: Option<f64>,
}

impl OutputArgs {
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.journal, &self.trace, &self.plot, &self.record, &self.save].into_iter().flatten()
    }

    fn sketch(&self, run: &Run) -> Result<Sketch> {
        let (setup, span) =
            (run.scenario().setup(), self.plot_from..=self.plot_to.unwrap_or(f64::MAX));
        ensure!(
            self.plot_from >= 0.0 && span.start() < span.end(),
            "--plot-from must be 0 or more, and less than --plot-to"
        );
        let zoom = |it: &String| Zoom::new(it, self.plot_radius, (&setup.map, &setup.places));
        let zoom = self.plot_around.as_ref().map(zoom).transpose();
        Ok(Sketch::new(zoom.map_err(|fault| anyhow!("--plot-around: {fault}"))?, span)
            .with_all_layers(self.plot_all))
    }
}

pub struct Outputs {
    journal: Option<OutFile>,
    trace: Option<Trace<OutFile>>,
    plot: Option<(OutFile, Sketch)>,
    recording: Option<RecordingWriter<OutFile>>,
    save: Option<(OutFile, Seconds)>,
}

impl Outputs {
    /// Opens them all, and takes in the run as it stands.
    pub fn open(args: &OutputArgs, run: &Run) -> Result<Self> {
        let create = |path: &Option<PathBuf>, kind| {
            path.as_deref().map(|path| OutFile::create(path, kind)).transpose()
        };
        let (now, limit) = (run.simulation().seconds(), run.scenario().time_limit());
        let save_at = args.save_at.unwrap_or(now);
        ensure!(
            (now..=limit.max(now)).contains(&save_at),
            "--save-at {save_at} is outside the run; allowed: {now} to {limit}"
        );
        let sketch = args.sketch(run)?;
        let mut outputs = Self {
            journal: create(&args.journal, OutKind::JOURNAL)?,
            trace: create(&args.trace, OutKind::TRACE)?.map(Trace::new).transpose()?,
            plot: create(&args.plot, OutKind::PLOT)?.map(|file| (file, sketch)),
            recording: create(&args.record, OutKind::RECORDING)?
                .map(|file| RecordingWriter::new(file, run))
                .transpose()?,
            save: create(&args.save, OutKind::SAVE)?.map(|file| (file, Seconds(save_at))),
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
        let end_journal = |file: OutFile| {
            let last = JournalEntry::new(Ticks(run.simulation().tick()), GameEvent::RunCutShort {});
            file.fill(|out| match run.has_ended() {
                true => Ok(()),
                false => writeln!(out, "{}", serde_json::json!(last)),
            })
        };
        let written = [
            self.recording.map(|writer| writer.finish(run)?.commit()),
            self.journal.map(end_journal),
            self.trace.map(|trace| trace.finish()?.commit()),
            self.plot.map(|(file, sketch)| file.fill(|out| sketch.write(out, run, report))),
        ];
        written.into_iter().flatten().collect::<Result<()>>()?;
        ensure!(
            self.save.is_none(),
            "the run ended at {:.2} s, before --save-at, so nothing was saved",
            report.sim_seconds
        );
        Ok(())
    }

    fn take_in(&mut self, run: &Run) -> Result<()> {
        if let Some(journal) = &mut self.journal {
            run.events()
                .iter()
                .try_for_each(|entry| writeln!(journal, "{}", serde_json::json!(entry)))?;
        }
        self.trace.iter_mut().try_for_each(|trace| trace.observe(run))?;
        self.plot.iter_mut().for_each(|(_, sketch)| sketch.observe(run));
        let due = self.save.take_if(|(_, at)| run.simulation().tick() >= at.ticks().0);
        due.map_or(Ok(()), |(file, _)| file.fill(|out| run.save(out)))
    }
}
