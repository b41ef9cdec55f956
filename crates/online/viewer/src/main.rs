//! The `dragnet-viewer` command.

mod failure;
mod screenshot;

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use clap::Parser;
use dragnet::view::{Playback, Source, is_recording, open_recording};
use dragnet::{Join, Overrides, Run};
use dragnet_viewer::{CameraMode, Layer, Layers, Panels, Selection, Viewpoint};

const MAX_SECONDS: f64 = 2_592_000.0;

/// A 3D window on a Dragnet scenario, recording or server.
#[derive(Parser)]
#[command(
    version,
    after_help = "With --connect, DRAGNET_PASSWORD is a player's password, DRAGNET_KEY a key in place of the one kept for him, and DRAGNET_ADMIN_TOKEN a spectator's token."
)]
struct Cli {
    /// A scenario file, a built-in name or a recording; `demo` by default
    #[arg(value_name = "SCENARIO | RECORDING", conflicts_with = "connect")]
    source: Option<PathBuf>,
    /// Join a server: as a player, or with an admin token and no --name as a spectator
    #[arg(long, value_name = "URL")]
    connect: Option<String>,
    /// The escapee to play [default: player]
    #[arg(long, requires = "connect")]
    name: Option<String>,
    /// Use this seed
    #[arg(long, value_name = "N", conflicts_with = "connect")]
    seed: Option<u64>,
    /// Use this map
    #[arg(long, conflicts_with = "connect")]
    map: Option<PathBuf>,
    /// Which round of a recording, from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    round: usize,
    /// Write one picture and exit
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Start at this simulated time. On a server a screenshot waits for it
    #[arg(long, value_name = "SECONDS")]
    at: Option<f64>,
    #[arg(long, value_enum, default_value = "follow")]
    camera: CameraMode,
    /// The vehicle or person to select [default: the first]
    #[arg(long, value_name = "NAME")]
    select: Option<String>,
    /// The camera's distance, in metres
    #[arg(long, value_name = "M")]
    distance: Option<f32>,
    /// The camera's turn about its subject and its height above the horizon, in degrees
    #[arg(long, value_names = ["TURN", "HEIGHT"], num_args = 2, allow_negative_numbers = true)]
    angle: Vec<f32>,
    /// The layers to show [default: all]
    #[arg(long, value_enum, value_delimiter = ',', num_args = 0..)]
    layers: Option<Vec<Layer>>,
    /// Show what HQ believes in place of the truth
    #[arg(long)]
    beliefs: bool,
    /// Hide the panels
    #[arg(long)]
    bare: bool,
}

fn main() -> ExitCode {
    failure::explain_panics();
    match view(Cli::parse()) {
        Ok(AppExit::Success) => ExitCode::SUCCESS,
        Ok(AppExit::Error(status)) => ExitCode::from(status.get()),
        Err(error) => failure::complain(&format!("{error:#}")),
    }
}

fn view(cli: Cli) -> Result<AppExit> {
    ensure!(
        cli.at.is_none_or(|at| (0.0..=MAX_SECONDS).contains(&at)),
        "--at is out of range; allowed: 0 to {MAX_SECONDS}"
    );
    ensure!(
        cli.angle.iter().chain(&cli.distance).all(|figure| figure.is_finite()),
        "--angle and --distance take finite numbers"
    );
    let shot =
        cli.screenshot.as_deref().map(|path| screenshot::plugin(path, cli.at)).transpose()?;
    let source = open_source(&cli)?;
    let (mut app, mut playback) = (App::new(), Playback::default());
    cli.at.into_iter().for_each(|at| playback.seek(at));
    playback.paused = shot.is_some();
    let window = Window { title: "Dragnet".into(), resolution: (1280, 720).into(), ..default() };
    app.add_plugins(
        (DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
            .set(LogPlugin {
                level: Level::ERROR,
                filter: "renet=off,wgpu_hal=off".into(),
                ..default()
            })
            // A screenshot's few frames must not skip what is still being compiled.
            .set(RenderPlugin { synchronous_pipeline_compilation: shot.is_some(), ..default() }),
    );
    let mut viewpoint = Viewpoint::new(cli.camera);
    viewpoint.distance = cli.distance.unwrap_or(viewpoint.distance);
    if let [turn, height] = cli.angle[..] {
        (viewpoint.turn, viewpoint.height) = (turn.to_radians(), height.to_radians());
    }
    app.add_plugins(dragnet_viewer::plugin)
        .insert_resource(source)
        .insert_resource(playback)
        .insert_resource(viewpoint);
    app.insert_resource(Layers {
        shown: cli.layers.unwrap_or_else(|| Layers::default().shown),
        is_truth: !cli.beliefs,
    });
    app.insert_resource(Selection(cli.select)).insert_resource(Panels::all(!cli.bare));
    match shot {
        Some(shot) => app.add_plugins(shot),
        None => app.add_systems(Update, failure::report_lost_link),
    };
    Ok(app.run())
}

fn open_source(cli: &Cli) -> Result<Source> {
    let secret = |name| {
        std::env::var(name)
            .ok()
            .map(|value| value.trim().to_owned())
            .filter(|value| !value.is_empty())
    };
    if let Some(url) = &cli.connect {
        let join = match secret("DRAGNET_ADMIN_TOKEN").filter(|_| cli.name.is_none()) {
            Some(token) => Join::spectator(url, &token),
            None => Join::player(url, cli.name.as_deref().unwrap_or("player")),
        };
        let join = secret("DRAGNET_PASSWORD")
            .into_iter()
            .fold(join, |join, password| join.password(&password));
        return Ok(Source::server(
            &secret("DRAGNET_KEY").into_iter().fold(join, |join, key| join.key(&key)),
        )?);
    }
    let path = cli.source.clone().unwrap_or("built-in:demo".into());
    if is_recording(&path) {
        return open_recording(BufReader::new(File::open(&path)?), cli.round)
            .with_context(|| path.display().to_string());
    }
    let overrides = cli
        .map
        .iter()
        .fold(cli.seed.into_iter().fold(Overrides::default(), Overrides::seed), Overrides::map);
    Ok(Source::run(Run::new(dragnet::open_scenario(path, &overrides)?)))
}
