//! `dragnet sweep` and `dragnet sweep-report`.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use dragnet::{Difficulty, LIBRARY};
use dragnet_tools::sweep::{Plan, RunKey, RunResult, Shard, Sweep, SweepReport, write_table};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use crate::console::{RUN_FAILED, say};
use crate::hq::CommanderArgs;
use crate::out_file::OutFile;
use crate::out_kind::OutKind;
use crate::overrides::difficulty_parser;

const WHOLE: Shard = Shard { index: 0, of: 1 };
/// With no terminal to draw a bar on, progress is this many lines.
const PROGRESS_LINES: u64 = 20;

#[derive(clap::Args)]
pub struct SweepArgs {
    /// A file or a built-in name
    scenario: String,
    /// The seeds from A up to, but not including, B
    #[arg(long, value_name = "A..B", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// Use this map: a file or a built-in name
    #[arg(long)]
    map: Option<String>,
    /// Run with each of these values; several multiply
    #[arg(long, value_name = "PATH=V1,V2")]
    set: Vec<String>,
    /// Use this difficulty; for several, give --set difficulty=Easy,Hard
    #[arg(long, ignore_case = true, value_parser = difficulty_parser())]
    difficulty: Option<Difficulty>,
    #[command(flatten)]
    hq: CommanderArgs,
    /// Do only every Nth run, from the Kth; K counts from 0
    #[arg(long, value_name = "K/N", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// The folder for result files. Runs that have one there are not done again
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Runs at a time; by default one for each core
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ReportArgs {
    /// A sweep's --out folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write a row for each run, with its measures
    #[arg(long, value_name = "F")]
    csv: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn parse_seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let seeds = parse_pair(text, "..").map(|(first, end)| first..end);
    seeds.filter(|seeds| !seeds.is_empty()).ok_or("write A..B with A less than B, such as 0..100")
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let shard = parse_pair(text, "/").map(|(index, of)| Shard { index, of });
    shard
        .filter(|shard| shard.index < shard.of)
        .ok_or("write K/N with K from 0 to N-1, such as 0/4")
}

fn parse_pair<T: std::str::FromStr>(text: &str, between: &str) -> Option<(T, T)> {
    let (first, second) = text.split_once(between)?;
    first.trim().parse().ok().zip(second.trim().parse().ok())
}

pub fn sweep(args: SweepArgs) -> Result<ExitCode> {
    let SweepArgs { scenario, seeds, map, mut set, difficulty, hq, shard, out, jobs, json } = args;
    set.extend(difficulty.map(dragnet_scenario::difficulty_setting));
    let plan = Plan { scenario, map, seeds, settings: set, hq_command: hq.words() };
    let sweep = Sweep::open(plan, &hq.commander(), &LIBRARY)?;
    let shard = shard.unwrap_or(WHOLE);
    let mut due: BTreeSet<RunKey> = sweep.plan.runs(shard)?.into_iter().collect();
    let total = due.len() as u64;
    fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;
    let mut results = read_results(&out)?;
    if let Some(other) = results.iter().find(|result| !sweep.agrees_with(result)) {
        bail!(
            "{} is from another scenario, map, HQ program or version; give --out a folder of its own",
            out.join(other.key.file_name()).display()
        );
    }
    results.retain(|result| due.remove(&result.key));

    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} runs, {eta} left")?;
    let progress = ProgressBar::new(total).with_style(style).with_position(results.len() as u64);
    let run = |key: RunKey| {
        let result = sweep.run(&key);
        // With no file, it is tried again next time.
        if !result.has_hq_failed() {
            let file = OutFile::create(&out.join(key.file_name()), OutKind::SWEEP_RESULT)?;
            file.fill(|file| Ok(serde_json::to_writer(file, &result)?))?;
        }
        progress.inc(1);
        let done = progress.position();
        if progress.is_hidden() && done.is_multiple_of(total.div_ceil(PROGRESS_LINES)) {
            eprintln!("{done}/{total} runs");
        }
        Ok(result)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0).into()).build()?;
    results.extend(
        pool.install(|| due.into_iter().par_bridge().map(run).collect::<Result<Vec<_>>>())?,
    );
    progress.finish_and_clear();
    // An earlier, wider sweep's runs are not missing from this one.
    results.iter_mut().for_each(|result| result.plan.clone_from(&sweep.plan));
    tell(&SweepReport::of(results, shard)?, json)
}

pub fn report(args: &ReportArgs) -> Result<ExitCode> {
    let results = read_results(&args.folder)?;
    ensure!(!results.is_empty(), "{}: this folder holds no sweep result", args.folder.display());
    let report = SweepReport::of(results.clone(), WHOLE)?;
    if let Some(path) = &args.csv {
        OutFile::create(path, OutKind::SWEEP_TABLE)?.fill(|out| write_table(out, &results))?;
    }
    tell(&report, args.json)
}

fn tell(report: &SweepReport, json: bool) -> Result<ExitCode> {
    say(&if json { serde_json::to_string(report)? } else { report.to_string() })?;
    let has_passed = report.total.failed + report.missing == 0;
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::from(RUN_FAILED) })
}

/// A damaged result is passed over with a warning, so its run counts as missing.
fn read_results(folder: &Path) -> Result<Vec<RunResult>> {
    let mut results = Vec::new();
    for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !(name.contains("-seed") && name.ends_with(".json")) || name.starts_with('.') {
            continue;
        }
        let bytes = fs::read(&path).with_context(|| path.display().to_string())?;
        match serde_json::from_slice::<RunResult>(&bytes) {
            Ok(result) if result.version <= RunResult::VERSION => results.push(result),
            Ok(_) => bail!("{} is from a newer Dragnet", path.display()),
            Err(error) => eprintln!("warning: {} is damaged: {error}", path.display()),
        }
    }
    Ok(results)
}
