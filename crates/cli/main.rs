//! The `dragnet` command.

mod accounts;
mod bench;
mod built_ins;
mod check;
mod console;
mod hq;
mod interrupt;
mod logging;
mod map;
mod new;
mod out_file;
mod out_kind;
mod outputs;
mod overrides;
mod play;
mod replay;
mod review;
mod run;
mod serve;
mod stored;
mod sweep;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use dragnet_server::{LogFormat, ServerError};
use tracing::Level;

use crate::console::{BAD_INPUT, RUN_FAILED, complain};

/// A simulation of an enemy that hunts escaped prisoners, and does not cheat.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 all passed, 1 a run or the server failed, 2 bad input or usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log each action to stderr
    #[arg(long, short, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Play a mission in your browser
    Play(play::PlayArgs),
    /// Run scenarios as fast as possible
    Run(run::RunArgs),
    /// Print a playable mission for a map
    New(new::NewArgs),
    /// Run a scenario on many seeds and values, with one result file each
    Sweep(sweep::SweepArgs),
    /// Merge a sweep's result files
    SweepReport(sweep::ReportArgs),
    /// Run a scenario in real time, as a dedicated server
    Serve(serve::ServeArgs),
    /// Be HQ for a game of your own: reports in, and orders out
    Hq(hq::HqArgs),
    /// Write a recorded round as one page, for a browser
    Review(review::ReviewArgs),
    /// Run a recording's inputs again, check its hashes, and write its journal, trace or plot
    Replay(replay::ReplayArgs),
    /// Measure how many vehicles this machine can carry
    Bench(bench::BenchArgs),
    /// Validate any of Dragnet's files without running
    Check(check::CheckArgs),
    /// List the built-in scenarios, maps and files
    List,
    /// Print a built-in scenario, `rules`, `catalog` or `config`, to start your own from
    Show { name: String },
    /// Make maps and look at them
    #[command(subcommand)]
    Map(map::MapCommand),
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    if !matches!(cli.command, Command::Serve(_)) {
        logging::start(
            if cli.verbose { Level::DEBUG } else { Level::WARN },
            LogFormat::Text,
            io::stderr,
        );
    }
    let done = |()| ExitCode::SUCCESS;
    let result = match cli.command {
        Command::Play(args) => play::play(&args),
        Command::Run(args) => run::run(&args),
        Command::New(args) => new::new(&args).map(done),
        Command::Sweep(args) => sweep::sweep(args),
        Command::SweepReport(args) => sweep::report(&args),
        Command::Serve(args) => serve::serve(args, cli.verbose),
        Command::Hq(args) => hq::hq(&args).map(done),
        Command::Review(args) => review::review(args).map(done),
        Command::Replay(args) => replay::replay(args),
        Command::Bench(args) => bench::bench(&args),
        Command::Check(args) => check::check(&args),
        Command::List => built_ins::list().map(done),
        Command::Show { name } => built_ins::show(&name).map(done),
        Command::Map(command) => map::perform(command).map(done),
    };
    result.unwrap_or_else(|error| {
        complain(&format!("{error:#}"));
        let may_pass = error.downcast_ref().is_some_and(ServerError::may_pass);
        ExitCode::from(if may_pass { RUN_FAILED } else { BAD_INPUT })
    })
}
