//! `dragnet run`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use dragnet::{LIBRARY, Overrides, Report, Run, Scenario, TICKS_PER_SECOND};
use dragnet_scenario::output::{Sketch, Trace, summary, write_junit};
use indicatif::{ProgressBar, ProgressStyle};

use crate::out_file::{OutFile, keep_apart};
use crate::{RUN_FAILED, say};

#[derive(clap::Args)]
pub struct RunArgs {
    /// Files, folders or built-in names
    #[arg(default_value = "demo", value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Use this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use this map: a file, or `island`
    #[arg(long)]
    map: Option<PathBuf>,
    /// Set one value, such as time_limit=600 or rules.convoy.limit=8
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// Threads for each tick; the result is the same with any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Print one JSON object for each run, in place of the summary
    #[arg(long)]
    json: bool,
    /// Write every event, as JSON Lines
    #[arg(long, value_name = "F")]
    journal: Option<PathBuf>,
    /// Write every body's position ten times a second, as CSV
    #[arg(long, value_name = "F")]
    trace: Option<PathBuf>,
    /// Draw the run on its map
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    /// Write the verdicts as JUnit XML
    #[arg(long, value_name = "F")]
    junit: Option<PathBuf>,
}

pub fn run(args: &RunArgs) -> Result<ExitCode> {
    let names = expand_folders(&args.scenarios, |path| !LIBRARY.is_accessory(path))?;
    let of_one_run = || [&args.journal, &args.trace, &args.plot].into_iter().flatten();
    ensure!(
        names.len() == 1 || of_one_run().count() == 0,
        "--journal, --trace and --plot hold one run, and {} scenarios were given",
        names.len()
    );
    let overrides = args.overrides();
    // All are checked before any is run. They are opened again in turn, so that only one map is held.
    let mut last = None;
    for name in &names {
        let scenario = LIBRARY.scenario(name, &overrides)?;
        keep_apart(scenario.files(), of_one_run().chain(&args.junit))?;
        last = Some(scenario).filter(|_| names.len() == 1);
    }
    let junit = create(&args.junit)?;
    let mut reports = Vec::new();
    for name in &names {
        reports.push(run_one(
            last.take().map_or_else(|| LIBRARY.scenario(name, &overrides), Ok)?,
            args,
        )?);
    }
    junit.map(|file| file.fill(|out| write_junit(out, &reports))).transpose()?;
    let passed = reports.iter().filter(|report| report.passed).count();
    if reports.len() > 1 && !args.json {
        say(&format!("{passed} of {} runs passed", reports.len()))?;
    }
    Ok(if passed == reports.len() { ExitCode::SUCCESS } else { ExitCode::from(RUN_FAILED) })
}

impl RunArgs {
    fn overrides(&self) -> Overrides {
        let overrides = self.set.iter().fold(Overrides::default(), Overrides::set);
        self.map.iter().fold(self.seed.into_iter().fold(overrides, Overrides::seed), Overrides::map)
    }
}

fn run_one(scenario: Scenario, args: &RunArgs) -> Result<Report> {
    let (journal, plot) = (create(&args.journal)?, create(&args.plot)?);
    let mut trace = create(&args.trace)?.map(Trace::new).transpose()?;
    let mut plot = plot.map(|file| (file, Sketch::default()));
    let style = ProgressStyle::with_template("{prefix} {bar:30} {pos}/{len} s  {wide_msg}")?;
    let progress = ProgressBar::new(scenario.time_limit() as u64)
        .with_style(style)
        .with_prefix(scenario.name().to_owned());

    let mut run = Run::new(scenario);
    run.simulation_mut()
        .set_threads(NonZeroUsize::new(args.threads.into()).unwrap_or(NonZeroUsize::MIN));
    loop {
        trace.iter_mut().try_for_each(|trace| trace.observe(&run))?;
        plot.iter_mut().for_each(|(_, sketch)| sketch.observe(&run));
        if run.has_ended() {
            break;
        }
        if let Some(event) = run.step().last() {
            progress.set_message(format!(
                "{} {}",
                event.kind(),
                event.text("who").unwrap_or_default()
            ));
        }
        if run.simulation().tick().is_multiple_of(TICKS_PER_SECOND) {
            progress.inc(1);
        }
    }
    progress.finish_and_clear();

    let report = run.report();
    trace.map(|trace| trace.finish()?.commit()).transpose()?;
    plot.map(|(file, sketch)| file.fill(|out| sketch.write(out, &run, &report))).transpose()?;
    let lines = |out: &mut OutFile| {
        run.journal().iter().try_for_each(|entry| writeln!(out, "{}", serde_json::json!(entry)))
    };
    journal.map(|file| file.fill(lines)).transpose()?;
    say(&if args.json { serde_json::to_string(&report)? } else { summary(&run, &report) })?;
    Ok(report)
}

fn create(path: &Option<PathBuf>) -> Result<Option<OutFile>> {
    path.as_deref().map(OutFile::create).transpose()
}

/// Puts each folder's wanted `.ron` files in its place, in order of name.
pub fn expand_folders(
    names: &[PathBuf],
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for name in names {
        if !name.is_dir() || LIBRARY.built_in(name).is_some() {
            all.push(name.clone());
            continue;
        }
        let entries =
            name.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut files: Vec<PathBuf> = entries.with_context(|| name.display().to_string())?;
        files.retain(|path| {
            let is_hidden =
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            let is_ron =
                path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
            is_ron && !is_hidden && path.is_file() && is_wanted(path)
        });
        ensure!(!files.is_empty(), "{}: this folder holds no .ron scenario", name.display());
        files.sort();
        all.extend(files);
    }
    Ok(all)
}
