//! `dragnet run`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use dragnet::{LIBRARY, Report, Run, TICKS_PER_SECOND};
use dragnet_scenario::{BUILT_IN, Hides};
use dragnet_store::Save;
use dragnet_tools::output::{Summary, write_junit};
use indicatif::{ProgressBar, ProgressStyle};

use crate::console::{RUN_FAILED, complain, say};
use crate::hq::CommanderArgs;
use crate::interrupt::Interrupt;
use crate::out_file::{OutFile, keep_apart};
use crate::out_kind::OutKind;
use crate::outputs::{OutputArgs, Outputs};
use crate::overrides::OverrideArgs;
use crate::stored;

#[derive(clap::Args)]
pub struct RunArgs {
    /// Files, folders or built-in names; `demo` by default
    #[arg(value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// Use this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    overrides: OverrideArgs,
    /// Threads for each tick; the result is the same with any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Fail on any refused action, even of a line that is optional or expects it
    #[arg(long)]
    strict: bool,
    /// Print one JSON object for each run, in place of the summary
    #[arg(long)]
    json: bool,
    /// Go on from a save, which holds its own scenario
    #[arg(long, value_name = "F", conflicts_with_all = ["seed", "map", "set", "difficulty", "hq_command", "hq_input"])]
    resume: Option<PathBuf>,
    #[command(flatten)]
    hq: CommanderArgs,
    #[command(flatten)]
    outputs: OutputArgs,
    /// Write the verdicts as JUnit XML
    #[arg(long, value_name = "F")]
    junit: Option<PathBuf>,
}

pub fn run(args: &RunArgs) -> Result<ExitCode> {
    let mut names = expand_folders(&args.scenarios, |path| !LIBRARY.is_accessory(path))?;
    let is_of_one_run = args.outputs.paths().chain(&args.resume).count() > 0;
    ensure!(
        names.len() <= 1 || !is_of_one_run,
        "every file but --junit holds one run, and {} scenarios were given",
        names.len()
    );
    let (overrides, outputs) =
        (args.overrides.with_seed(args.seed), || args.outputs.paths().chain(&args.junit));
    keep_apart(&args.resume, outputs())?;
    let save = args
        .resume
        .as_deref()
        .map(|path| stored::open(path, Save::read).map(|save| (path, save)))
        .transpose()?;
    names.extend((names.is_empty() && save.is_none()).then(|| format!("{BUILT_IN}demo").into()));
    // All are checked before any is run. They are opened again in turn, so that only one map is held.
    let mut last = None;
    for name in &names {
        let scenario = LIBRARY.scenario(name, &overrides)?;
        keep_apart(scenario.files(), outputs())?;
        if let Some((path, save)) = save.as_ref().filter(|(_, save)| !scenario.made(&save.head)) {
            bail!(
                "{} is a save of {:?}, not of {} as it is now",
                path.display(),
                save.head.scenario,
                name.display()
            );
        }
        last = Some(scenario).filter(|_| names.len() == 1);
    }
    let junit = OutFile::if_wanted(&args.junit, OutKind::JUNIT)?;
    let (mut reports, interrupt) = (Vec::new(), Interrupt::default());
    let ran = match save {
        Some((path, save)) => {
            let run = Run::resume(&save, &LIBRARY, &Default::default())
                .with_context(|| path.display().to_string())?;
            run_one(run, args, &interrupt, &mut reports)
        }
        None => names.iter().take_while(|_| !interrupt.has_come()).try_for_each(|name| {
            let scenario = last.take().map_or_else(|| LIBRARY.scenario(name, &overrides), Ok)?;
            let scenario =
                scenario.with_commander(args.hq.commander(), args.outputs.hq_input.is_some());
            run_one(Run::new(scenario), args, &interrupt, &mut reports)
        }),
    };
    let junit = junit.filter(|_| !reports.is_empty());
    let written = ran.and(junit.map_or(Ok(()), |it| it.fill(|out| write_junit(out, &reports))));
    if interrupt.has_come() {
        written.as_ref().inspect_err(|error| complain(&format!("{error:#}"))).ok();
        complain("interrupted, so the run is cut short; its files hold what was run");
        interrupt.pass_on()?;
    }
    written?;
    let passed = reports.iter().filter(|report| report.passed).count();
    if reports.len() > 1 && !args.json {
        say(&format!("{passed} of {} runs passed", reports.len()))?;
    }
    Ok(if passed == reports.len() { ExitCode::SUCCESS } else { ExitCode::from(RUN_FAILED) })
}

/// Adds its report to `reports`, even if one of its files could not be written.
fn run_one(
    mut run: Run,
    args: &RunArgs,
    interrupt: &Interrupt,
    reports: &mut Vec<Report>,
) -> Result<()> {
    if reports.is_empty() {
        interrupt.catch()?;
    }
    run.set_threads(NonZeroUsize::new(args.threads.into()).unwrap_or(NonZeroUsize::MIN));
    let (mut outputs, mut summary) = (Outputs::open(&args.outputs, &run)?, Summary::default());
    let style = ProgressStyle::with_template("{prefix} {bar:30} {pos}/{len} s  {wide_msg}")?;
    let progress = ProgressBar::new(run.scenario().time_limit() as u64).with_style(style);
    progress.set_prefix(run.scenario().name().to_owned());
    summary.observe(&run);
    let mut observed = Ok(());
    while !run.has_ended() && !interrupt.has_come() && observed.is_ok() {
        if let Some((kind, who)) =
            run.step().iter().find_map(|event| Some((event.kind(), event.text("who")?)))
        {
            progress.set_message(format!("{kind} {who}"));
        }
        if run.simulation().tick().is_multiple_of(TICKS_PER_SECOND) {
            progress.set_position(run.simulation().seconds() as u64);
        }
        observed = outputs.observe(&run);
        summary.observe(&run);
    }
    progress.finish_and_clear();
    let mut report = run.report();
    report.failures.extend(summary.refusals().filter(|_| args.strict));
    if !run.has_ended() {
        report.failures.insert(0, format!("the run was cut short at {:.1} s", report.sim_seconds));
    }
    report.passed &= report.failures.is_empty();
    // First, so that what goes to stdout is whole before the summary follows it.
    let written = observed.and(outputs.finish(&run, &report));
    let text =
        if args.json { serde_json::to_string(&report)? } else { summary.text(&run, &report) };
    reports.push(report);
    say(&text).and(written)
}

/// Puts each folder's wanted `.ron` files in its place, in order of name.
pub fn expand_folders(
    names: &[PathBuf],
    is_wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for name in names {
        if LIBRARY.built_in(name, Hides::FileOrFolder)?.is_some() || !name.is_dir() {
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
