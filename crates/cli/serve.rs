//! `dragnet serve`.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use dragnet::LIBRARY;
use dragnet_server::{Config, LogFormat, ServerBuilder};
use tracing::Level;

use crate::console::{RUN_FAILED, say};
use crate::logging;
use crate::overrides::OverrideArgs;

const PASSWORD: &str = "DRAGNET_PASSWORD";

#[derive(clap::Args)]
#[command(
    after_help = "DRAGNET_ADMIN_TOKEN and DRAGNET_PASSWORD set the admin token and the players' password."
)]
pub struct ServeArgs {
    /// A file or a built-in name; `escape` by default
    scenario: Option<PathBuf>,
    /// A config file, which flags override; see `dragnet show config`
    #[arg(long, value_name = "F")]
    config: Option<PathBuf>,
    /// The game's UDP address [default: 127.0.0.1:7777]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// The HOST or HOST:PORT that players reach that address by, from outside a NAT
    #[arg(long, value_name = "ADDR")]
    public_addr: Option<String>,
    /// The TCP address of the page, and of the other HTTP routes [default: 127.0.0.1:7777]
    #[arg(long, value_name = "ADDR")]
    http: Option<SocketAddr>,
    /// The folder for saves and the admin token [default: dragnet-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Start anew, and keep the saves that are there
    #[arg(long)]
    fresh: bool,
    /// Go back to this save, in place of the newest, and keep the newer ones
    #[arg(long, value_name = "F", conflicts_with = "fresh")]
    resume: Option<PathBuf>,
    /// Play this seed and then the next ones; by default each round's is random and secret
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    overrides: OverrideArgs,
    /// Hold each round until so many players are ready
    #[arg(long, value_name = "N")]
    wait_for: Option<usize>,
    /// Write a recording, for `dragnet review` and `dragnet replay`
    #[arg(long, value_name = "F")]
    record: Option<PathBuf>,
    /// The log's format [default: text]
    #[arg(long, value_name = "FORMAT", value_parser = ["text", "json"])]
    log: Option<String>,
}

pub fn read_config(path: &Path) -> Result<Config> {
    Ok(Config::read(path, &LIBRARY)?)
}

pub fn serve(args: ServeArgs, is_verbose: bool) -> Result<ExitCode> {
    let mut config = args.config.as_deref().map(read_config).transpose()?.unwrap_or_default();
    config.scenario = args.scenario.unwrap_or(config.scenario);
    (config.listen, config.http) =
        (args.listen.unwrap_or(config.listen), args.http.unwrap_or(config.http));
    (config.public_addr, config.record) =
        (args.public_addr.or(config.public_addr), args.record.or(config.record));
    config.data = args.data.unwrap_or(config.data);
    config.wait_for = args.wait_for.unwrap_or(config.wait_for);
    config.log = args.log.map_or(config.log, |format| {
        if format == "json" { LogFormat::Json } else { LogFormat::Text }
    });

    // A full pipe or disk behind the log costs lines, not ticks.
    let (writer, _flush) = tracing_appender::non_blocking::NonBlockingBuilder::default()
        .buffered_lines_limit(4096)
        .finish(std::io::stderr());
    logging::start(if is_verbose { Level::DEBUG } else { Level::INFO }, config.log, writer);
    let overrides = args.overrides.with_seed(args.seed);
    let scenario = dragnet::open_scenario(&config.scenario, &overrides)?;
    let builder = dragnet::server::builder(scenario).config(config).fresh(args.fresh);
    let builder = args.resume.into_iter().fold(builder.stop_on_signals(), ServerBuilder::resume);
    let server = with_secrets(builder).start()?;
    let password = secret(PASSWORD).map_or("no password", |_| "the password in DRAGNET_PASSWORD");
    let token =
        server.token_file().map_or("DRAGNET_ADMIN_TOKEN".to_owned(), |it| it.display().to_string());
    // Nowhere to print is no reason not to play.
    say(&format!(
        "Serving at http://{http}\n  Players join at that URL, with {password}; the viewer then plays over UDP {}\n  \
         Play in a browser: {link}/\n  The console: {link}/#console\n  The admin token is in {token}",
        server.game_address(),
        link = server.url(),
        http = server.http_address()
    )).ok();
    Ok(if server.wait()? { ExitCode::SUCCESS } else { ExitCode::from(RUN_FAILED) })
}

pub fn secret(variable: &str) -> Option<String> {
    let value = std::env::var_os(variable)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

/// With the password and the admin token that the environment gives.
pub fn with_secrets(builder: ServerBuilder) -> ServerBuilder {
    let builder = secret(PASSWORD).iter().fold(builder, |it, secret| it.password(secret));
    secret("DRAGNET_ADMIN_TOKEN").iter().fold(builder, |it, token| it.admin_token(token))
}
