//! `dragnet map`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use dragnet::LIBRARY;
use dragnet_import::{Bbox, MetresRequest, Request, import_metres_watched, import_watched};
use dragnet_map::{Label, Map, generate_island};
use dragnet_tools::output::{Zoom, write_map_plot};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use crate::console::say;
use crate::out_file::{OutFile, keep_apart};
use crate::out_kind::OutKind;

#[derive(clap::Subcommand)]
pub enum MapCommand {
    /// Make a map from real data, or from a game's own level
    Import {
        /// OSM XML, OSM PBF, Overpass JSON or GeoJSON (also in gzip or bzip2); several are merged
        #[arg(long, value_name = "F", num_args = 1.., required_unless_present = "metres")]
        roads: Vec<PathBuf>,
        /// SRTM .hgt, GeoTIFF or ESRI ASCII (also zipped), once for each file; without it the ground is flat
        #[arg(long, value_name = "F", num_args = 1..)]
        elevation: Vec<PathBuf>,
        /// The part to take, in degrees; all the roads by default
        #[arg(long, value_name = "W,S,E,N", allow_hyphen_values = true)]
        bbox: Option<Bbox>,
        #[command(flatten)]
        level: LevelArgs,
        /// The map file to write
        #[arg(long, value_name = "F")]
        out: PathBuf,
    },
    /// Make an island from a seed
    Generate {
        /// Seed 1 is the built-in `island`
        #[arg(long, value_name = "N")]
        seed: u64,
        /// The map file to write
        #[arg(long, value_name = "F")]
        out: PathBuf,
    },
    /// Print a map's size, roads and places
    Info {
        /// A file, or `island`
        map: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Draw a map
    Plot {
        /// A file, or `island`
        map: PathBuf,
        /// The picture to write
        #[arg(long, value_name = "F.svg")]
        out: PathBuf,
        /// Show only what is around a place, a village or X,Z
        #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
        around: Option<String>,
        /// How far around
        #[arg(long, value_name = "METRES", default_value_t = 500.0, requires = "around")]
        radius: f32,
    },
}

#[derive(clap::Args)]
#[command(next_help_heading = "A game's own level")]
pub struct LevelArgs {
    /// The files are in metres from the map's centre, with Y north: GeoJSON, and an ASCII grid or a 16-bit PNG
    #[arg(long, conflicts_with = "bbox")]
    metres: bool,
    /// The map's size; that of the grid or the shapes by default
    #[arg(long, value_name = "WIDTH,DEPTH", requires = "metres", value_parser = parse_metres)]
    size: Option<[f32; 2]>,
    /// The heights of a PNG's black and white
    #[arg(long, value_name = "BLACK,WHITE", requires_all = ["metres", "elevation"], allow_hyphen_values = true, value_parser = parse_metres)]
    height_range: Option<[f32; 2]>,
    /// Ground below this height is sea; by default none is
    #[arg(long, value_name = "METRES", requires_all = ["metres", "elevation"], allow_hyphen_values = true)]
    sea_level: Option<f32>,
}

fn parse_metres(text: &str) -> Result<[f32; 2], &'static str> {
    let numbers: Result<Vec<f32>, _> = text.split(',').map(|it| it.trim().parse()).collect();
    numbers.ok().and_then(|it| it.try_into().ok()).ok_or("write two numbers with a comma between")
}

impl LevelArgs {
    fn request(&self, shapes: Vec<PathBuf>, mut heights: Vec<PathBuf>) -> Result<MetresRequest> {
        ensure!(heights.len() <= 1, "--metres takes one --elevation file");
        ensure!(
            heights.len() + shapes.len() > 0 || self.size.is_some(),
            "give --roads, --elevation or --size"
        );
        ensure!(self.sea_level.is_none_or(|it| it.abs() <= 1000.0), "--sea-level is -1000 to 1000");
        let Self { size, height_range, sea_level, .. } = *self;
        Ok(MetresRequest { shapes, heights: heights.pop(), size, height_range, sea_level })
    }
}

pub fn perform(command: MapCommand) -> Result<()> {
    match command {
        MapCommand::Import { roads, elevation, bbox, level, out } => {
            keep_apart(elevation.iter().chain(&roads), [&out])?;
            let file = OutFile::create(&out, OutKind::MAP)?;
            let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}")?;
            let bar = ProgressBar::new(100).with_style(style).with_finish(ProgressFinish::AndClear);
            let progress = |step: &'static str, share: f32| {
                bar.set_position((100.0 * share) as u64);
                bar.set_message(step);
            };
            let imported = match level.metres {
                true => import_metres_watched(&level.request(roads, elevation)?, &progress)?,
                false => import_watched(&Request { roads, elevation, bbox }, &progress)?,
            };
            drop(bar);
            save(&imported.map, file, &out)?;
            imported.notes.iter().try_for_each(|note| say(&format!("  note: {note}")))
        }
        MapCommand::Generate { seed, out } => {
            let file = OutFile::create(&out, OutKind::MAP)?;
            save(&generate_island(seed), file, &out)
        }
        MapCommand::Info { map, json: true } => say(&as_json(&*LIBRARY.map(&map)?).to_string()),
        MapCommand::Info { map, json: false } => say(&describe(&*LIBRARY.map(&map)?, &map)),
        MapCommand::Plot { map: name, out, around, radius } => {
            keep_apart([&name], [&out])?;
            let (map, title) =
                (LIBRARY.map(&name)?, name.file_stem().unwrap_or_default().to_string_lossy());
            let zoom = around.map(|it| Zoom::new(&it, radius, (&map, map.places()))).transpose();
            let zoom = zoom.map_err(|fault| anyhow!("--around: {fault}"))?;
            OutFile::create(&out, OutKind::PLOT)?
                .fill(|out| write_map_plot(out, &map, &title, zoom))
        }
    }
}

fn save(map: &Map, file: OutFile, path: &Path) -> Result<()> {
    file.fill(|out| map.write(out))?;
    say(&describe(map, path))
}

/// West, south, east and north.
fn bounds(map: &Map) -> Option<[f64; 4]> {
    let [low, high] = map.corners()?;
    Some([low.lon, low.lat, high.lon, high.lat])
}

fn closed_km(map: &Map) -> f64 {
    let network = map.network();
    let closed = (0..network.links().len()).filter(|&link| !network.links()[link].is_open());
    f64::from(closed.fold(0.0, |sum, link| sum + network.line(link).length())).round() / 1000.0
}

fn describe(map: &Map, name: &Path) -> String {
    let (size, (lowest, highest), network, scenery) =
        (map.size(), map.terrain().height_range(), map.network(), map.scenery());
    let mut lines = vec![
        format!(
            "{}: {} × {} m, ground from {lowest:.0} to {highest:.0} m, {:.0}% water",
            name.display(),
            size.x,
            size.y,
            map.terrain().water_fraction() * 100.0
        ),
        format!(
            "road: {:.1} km; junctions: {}; bridges: {}; tunnels: {}; closed: {:.1} km",
            network.length() / 1000.0,
            network.junctions(),
            network.bridges(),
            network.tunnels(),
            closed_km(map)
        ),
        format!(
            "buildings: {}; lone trees: {}; power lines: {}; relay masts: {}",
            scenery.buildings.len(),
            scenery.trees.len(),
            scenery.power_lines.len(),
            scenery.masts.len()
        ),
        format!(
            "barriers: {:.1} km; gates: {}; paths: {:.1} km",
            scenery.barrier_km(),
            scenery.gates.len(),
            scenery.path_km()
        ),
    ];
    lines.extend(
        bounds(map)
            .map(|[w, s, e, n]| format!("longitude {w:.4} to {e:.4}, latitude {s:.4} to {n:.4}")),
    );
    lines.extend(
        map.places()
            .iter()
            .map(|(name, at)| format!("place {name:?} at Xz({:.0}, {:.0})", at.x, at.y)),
    );
    let village = |it: &Label| {
        format!(
            "village {:?} at Xz({:.0}, {:.0})",
            it.name,
            it.at.x.round() + 0.0,
            it.at.y.round() + 0.0
        )
    };
    lines.extend(map.labels().iter().map(village));
    lines.extend((!map.credit().is_empty()).then(|| map.credit().replace(char::is_control, " ")));
    lines.join("\n  ")
}

fn as_json(map: &Map) -> serde_json::Value {
    let ((lowest, highest), network, scenery) =
        (map.terrain().height_range(), map.network(), map.scenery());
    json!({
        "width_m": map.size().x,
        "depth_m": map.size().y,
        "road_km": f64::from(network.length()).round() / 1000.0,
        "lowest_m": lowest,
        "highest_m": highest,
        "junctions": network.junctions(),
        "bridges": network.bridges(),
        "tunnels": network.tunnels(),
        "closed_km": closed_km(map),
        "barrier_km": f64::from(scenery.barrier_km() * 1000.0).round() / 1000.0,
        "path_km": f64::from(scenery.path_km() * 1000.0).round() / 1000.0,
        "gates": Vec::from_iter(scenery.gates.iter().map(|it| json!({ "name": it.name, "at": it.at, "state": it.state }))),
        "water_fraction": map.terrain().water_fraction(),
        "buildings": scenery.buildings.len(),
        "masts": scenery.masts.len(),
        "places": map.places(),
        "villages": Vec::from_iter(map.labels().iter().map(|it| json!({ "name": it.name, "at": it.at }))),
        "bbox": bounds(map),
        "credit": map.credit(),
    })
}
