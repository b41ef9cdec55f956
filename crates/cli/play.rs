//! `dragnet play`.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use dragnet_scenario::BUILT_IN;
use dragnet_server::ServerBuilder;

use crate::console::{RUN_FAILED, say};
use crate::overrides::OverrideArgs;
use crate::serve::with_secrets;

/// A browser keeps a player's name for each port, so this one is taken if it is free.
const USUAL_PORT: u16 = 7777;

#[derive(clap::Args)]
pub struct PlayArgs {
    /// A file or a built-in name; `escape` by default
    scenario: Option<PathBuf>,
    /// Play this seed and then the next ones; by default each round's is random and secret
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    overrides: OverrideArgs,
    /// Serve the page on this port of loopback [default: 7777, or any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the link
    #[arg(long)]
    no_open: bool,
    /// Write a recording, for `dragnet review`
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
}

pub fn play(args: &PlayArgs) -> Result<ExitCode> {
    let name = args.scenario.clone().unwrap_or_else(|| format!("{BUILT_IN}escape").into());
    let scenario = dragnet::open_scenario(name, &args.overrides.with_seed(args.seed))?;
    let title = scenario.name().to_owned();
    let loopback = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    let free = || TcpListener::bind(loopback(USUAL_PORT)).map_or(0, |_| USUAL_PORT);
    let builder = dragnet::server::builder(scenario)
        .http(loopback(args.port.unwrap_or_else(free)))
        .listen(loopback(0))
        .wait_for(1)
        .pause_when_empty(true)
        .share_reviews(true)
        .stop_on_signals();
    let server = with_secrets(args.record.iter().fold(builder, ServerBuilder::record)).start()?;
    say(&format!("Play {title} at {}\n  Ctrl-C stops it", server.url())).ok();
    if !args.no_open && open::that_detached(server.url()).is_err() {
        eprintln!("No browser could be opened, so open that link yourself");
    }
    Ok(if server.wait()? { ExitCode::SUCCESS } else { ExitCode::from(RUN_FAILED) })
}
