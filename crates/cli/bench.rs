//! `dragnet bench`.

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use dragnet::{LIBRARY, TICKS_PER_SECOND};
use dragnet_tools::bench::{Bench, Load, MAX_TIMED_SECONDS, MAX_VEHICLES, Measurement};
use indicatif::{ProgressBar, ProgressStyle};

use crate::console::{RUN_FAILED, complain, say};

const TICK_BUDGET_MS: f64 = 1000.0 / TICKS_PER_SECOND as f64;

#[derive(clap::Args)]
pub struct BenchArgs {
    /// What is simulated
    #[arg(long, default_value = "roads", value_parser = load_parser())]
    load: Load,
    /// How many vehicles, or people for a hunt; rounded up to whole units
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_VEHICLES as i64))]
    vehicles: u16,
    /// Threads for each tick; the result is the same with any number
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
    /// Simulated seconds to time, after the load is under way
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = value_parser!(u64).range(1..=MAX_TIMED_SECONDS))]
    seconds: u64,
    /// Print one JSON object, in place of the summary
    #[arg(long)]
    json: bool,
}

fn load_parser() -> impl TypedValueParser<Value = Load> {
    PossibleValuesParser::new(Load::ALL.map(Load::name))
        .try_map(|name| Load::ALL.into_iter().find(|it| it.name() == name).ok_or("no such load"))
}

pub fn bench(args: &BenchArgs) -> Result<ExitCode> {
    let (load, count) = (args.load, usize::from(args.vehicles));
    let (name, most) = (load.name(), load.max_count());
    ensure!(count <= most, "--vehicles is at most {most} with --load {name}");
    let style = ProgressStyle::with_template("{msg} {bar:30} {pos}/{len} s")?;
    let progress = ProgressBar::new(args.seconds).with_style(style);
    progress.set_message("getting under way");
    let threads = NonZeroUsize::new(args.threads.into()).unwrap_or(NonZeroUsize::MIN);
    let mut bench = Bench::new(&LIBRARY, load, count, threads)?;
    progress.set_message("timing");
    progress.wrap_iter(0..args.seconds).for_each(|_| bench.time_a_second());
    progress.finish_and_clear();
    let measured = bench.measurement();
    say(&if args.json { serde_json::to_string(&measured)? } else { summary(load, &measured) })?;
    complain(&measured.failures.join("\n"));
    Ok(if measured.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::from(RUN_FAILED) })
}

fn summary(load: Load, measured: &Measurement) -> String {
    let Measurement { vehicles, crew, threads, messages, orders, state_hash, .. } = measured;
    let Measurement { tick_ms_mean: mean, tick_ms_p99: p99, tick_ms_max: most, .. } = *measured;
    let verdict = if p99 <= TICK_BUDGET_MS { "holds" } else { "does not hold" };
    let (bodies, each) = match load {
        Load::Hunt => (format!("{vehicles} people"), "person"),
        _ => (format!("{vehicles} vehicles, {crew} crew"), "vehicle"),
    };
    [
        format!("load     {bodies}, {:.1}% moving", 100.0 * measured.moving_fraction),
        format!("radio    {messages} messages delivered, {orders} orders from HQ"),
        format!("threads  {threads}"),
        format!("tick     mean {mean:.2} ms, p99 {p99:.2} ms, longest {most:.2} ms"),
        format!(
            "CPU      mean {:.2} ms, longest {:.2} ms",
            measured.cpu_ms_mean, measured.cpu_ms_max
        ),
        format!("cost     {:.2} µs per {each} per tick", measured.us_per_vehicle_tick),
        format!(
            "60 Hz    {verdict}: the p99 tick takes {:.0}% of its time",
            100.0 * p99 / TICK_BUDGET_MS
        ),
        format!("hash     {state_hash}"),
    ]
    .join("\n")
}
