//! The files that tell of one round: its journal, trace, plot and review. A run or a recording can fill them.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use dragnet::Scenario;
use dragnet_core::{GameEvent, JournalEntry, Ticks};
use dragnet_page::Chronicle;
use dragnet_runner::Moment;
use dragnet_tools::output::{Sketch, Trace, Zoom};

use crate::out_file::OutFile;
use crate::out_kind::OutKind;

#[derive(Clone, Default, clap::Args)]
pub struct AccountArgs {
    /// Write every event, as JSON Lines
    #[arg(long, value_name = "F")]
    journal: Option<PathBuf>,
    /// Write every body's position ten times a second, as CSV
    #[arg(long, value_name = "F")]
    pub trace: Option<PathBuf>,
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
    /// Write the round as one page, for a browser
    #[arg(long, value_name = "F.html")]
    review: Option<PathBuf>,
}

impl AccountArgs {
    pub fn only_review(path: PathBuf) -> Self {
        Self { review: Some(path), ..Self::default() }
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.journal, &self.trace, &self.plot, &self.review].into_iter().flatten()
    }

    fn sketch(&self, scenario: &Scenario) -> Result<Sketch> {
        let (setup, span) = (scenario.setup(), self.plot_from..=self.plot_to.unwrap_or(f64::MAX));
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

pub struct Accounts {
    journal: Option<OutFile>,
    trace: Option<Trace<OutFile>>,
    plot: Option<(OutFile, Sketch)>,
    review: Option<(OutFile, Chronicle)>,
}

impl Accounts {
    pub fn open(args: &AccountArgs, scenario: &Scenario) -> Result<Self> {
        let sketch = args.plot.as_ref().map(|_| args.sketch(scenario)).transpose()?;
        Ok(Self {
            journal: OutFile::if_wanted(&args.journal, OutKind::JOURNAL)?,
            trace: OutFile::if_wanted(&args.trace, OutKind::TRACE)?.map(Trace::new).transpose()?,
            plot: OutFile::if_wanted(&args.plot, OutKind::PLOT)?.zip(sketch),
            review: OutFile::if_wanted(&args.review, OutKind::REVIEW)?
                .map(|file| (file, Chronicle::new(scenario))),
        })
    }

    /// Call it once for each tick.
    pub fn observe(&mut self, now: &dyn Moment) -> Result<()> {
        if let Some(journal) = &mut self.journal {
            now.events()
                .iter()
                .try_for_each(|it| writeln!(journal, "{}", serde_json::json!(it)))?;
        }
        self.trace.iter_mut().try_for_each(|trace| trace.observe(now))?;
        self.plot.iter_mut().for_each(|(_, sketch)| sketch.observe(now));
        self.review.iter_mut().for_each(|(_, chronicle)| chronicle.observe(now));
        Ok(())
    }

    /// A file that cannot be written does not cost the others.
    pub fn finish(self, last: &dyn Moment, passed: Option<bool>, is_cut_short: bool) -> Result<()> {
        let end_journal = |file: OutFile| {
            let last = JournalEntry::new(Ticks(last.tick()), GameEvent::RunCutShort {});
            file.fill(|out| match is_cut_short {
                true => writeln!(out, "{}", serde_json::json!(last)),
                false => Ok(()),
            })
        };
        let end_review = |(file, mut chronicle): (OutFile, Chronicle)| {
            chronicle.close(last);
            file.fill(|out| chronicle.write_review(out))
        };
        let written = [
            self.journal.map(end_journal),
            self.trace.map(|trace| trace.finish()?.commit()),
            self.plot.map(|(file, sketch)| file.fill(|out| sketch.write(out, last, passed))),
            self.review.map(end_review),
        ];
        written.into_iter().flatten().collect()
    }
}
