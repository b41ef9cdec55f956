//! Merges elevation files into one grid over the map, with no voids.

mod ascii;
mod geotiff;
mod grid;
mod hgt;
mod voids;

use std::collections::BTreeSet;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use dragnet_map::{LonLat, cubic_weights};
use glam::{DVec2, IVec2};

use self::grid::Grid;
use self::voids::fill_voids;
use crate::input::{self, Input};
use crate::{Bbox, ImportError};

const METRES_PER_DEGREE: f64 = 111_200.0;
/// Finer data than the terrain can hold is thinned to about this.
const FINEST_STEP_DEGREES: f64 = 4.0 / METRES_PER_DEGREE;
const EARTHLY_HEIGHTS_M: std::ops::RangeInclusive<f32> = -11_000.0..=9_000.0;
/// Of all the files together.
const MAX_CELLS: usize = 80_000_000;

pub(crate) struct Mosaic {
    grid: Grid,
    pub voids_filled: usize,
}

impl Mosaic {
    pub fn read(paths: &[PathBuf], bbox: Bbox) -> Result<Self, ImportError> {
        let mut sources = Vec::new();
        for path in paths.chunks(1) {
            read_file(&path[0], &mut sources)
                .map_err(|cause| ImportError::in_files(path, cause))?;
        }
        sources.sort_by(|a, b| a.step.y.total_cmp(&b.step.y));
        let in_files = |cause: String| ImportError::in_files(paths, cause);
        check_coverage(&sources, bbox).map_err(in_files)?;
        let mut grid = merge(&sources, bbox);
        let voids_filled = fill_voids(&mut grid)
            .ok_or_else(|| in_files(format!("every height in the box {bbox} is a void")))?;
        Ok(Self { grid, voids_filled })
    }

    pub fn spacing_m(&self) -> f32 {
        (self.grid.step.y * METRES_PER_DEGREE) as f32
    }

    pub fn height(&self, place: LonLat) -> f32 {
        let at = self.grid.coordinates(DVec2::new(place.lon, place.lat));
        let (cell, within) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
        let (across, down) = (cubic_weights(within.x), cubic_weights(within.y));
        let row = |z: i32| {
            (-1..).zip(across).map(move |(x, w)| w * self.grid.at(cell + IVec2::new(x, z)))
        };
        (-1..).zip(down).map(|(z, weight)| weight * row(z).sum::<f32>()).sum()
    }
}

fn read_file(path: &Path, grids: &mut Vec<Grid>) -> io::Result<()> {
    let mut bytes = input::open_unpacked(path)?;
    if !bytes.fill_buf()?.starts_with(b"PK\x03\x04") {
        return read_grid(&path.file_name().unwrap_or_default().to_string_lossy(), bytes, grids);
    }
    let damaged = |error| io::Error::other(format!("the zip is truncated or damaged: {error}"));
    let mut archive = zip::ZipArchive::new(input::open(path)?).map_err(damaged)?;
    if archive.decompressed_size().unwrap_or(0) > u128::from(input::MAX_UNPACKED_MIB << 20) {
        let limit = input::MAX_UNPACKED_MIB;
        return Err(io::Error::other(format!("it holds more than the limit of {limit} MiB")));
    }
    let before = grids.len();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        let path = entry.name().map_err(damaged)?.to_lowercase();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        // macOS adds a hidden twin of each file that it zips, and ASTER one that counts its passes.
        let is_grid = [".hgt", ".asc", ".tif", ".tiff"].iter().any(|ending| name.ends_with(ending));
        if is_grid && !name.starts_with("._") && !name.ends_with("_num.tif") {
            read_grid(name, input::limited(entry, input::MAX_UNPACKED_MIB), grids)?;
        }
    }
    if grids.len() == before {
        return Err(io::Error::other("the zip holds no .hgt, .tif or .asc file"));
    }
    Ok(())
}

fn read_grid(name: &str, mut bytes: Input, grids: &mut Vec<Grid>) -> io::Result<()> {
    let head = bytes.fill_buf()?;
    grids.push(if geotiff::MAGICS.iter().any(|magic| head.starts_with(magic)) {
        geotiff::read(bytes)?
    } else if name.to_lowercase().contains(".hgt") {
        hgt::read(name, bytes)?
    } else {
        ascii::read(input::text(bytes))?
    });
    if grids.iter().map(|grid| grid.heights.len()).sum::<usize>() > MAX_CELLS {
        return Err(io::Error::other(format!(
            "the elevation has more than the limit of {MAX_CELLS} cells in all; give only the tiles that the map needs"
        )));
    }
    Ok(())
}

fn check_coverage(sources: &[Grid], bbox: Bbox) -> Result<(), String> {
    const PROBES: u8 = 64;
    let (corner, far) = (DVec2::new(bbox.west, bbox.south), DVec2::new(bbox.east, bbox.north));
    let probes =
        (0..=PROBES).flat_map(|x| (0..=PROBES).map(move |y| DVec2::new(x.into(), y.into())));
    let missing: BTreeSet<String> = probes
        .map(|probe| {
            corner
                + (far - corner)
                    * (probe / f64::from(PROBES))
                        .clamp(DVec2::splat(1e-6), DVec2::splat(1.0 - 1e-6))
        })
        .filter(|&place| sources.iter().all(|source| source.cells_outside(place) > 1.0))
        .map(hgt::tile_name)
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    let covered: Vec<_> = sources.iter().map(|source| source.extent().to_string()).collect();
    Err(format!(
        "the elevation covers {}, which is not all of the box {bbox}; add --elevation for {}, or \
         choose a smaller --bbox",
        covered.join(" and "),
        Vec::from_iter(missing).join(" and "),
    ))
}

/// Resamples the sources, finest first, onto the finest one's lattice.
fn merge(sources: &[Grid], bbox: Bbox) -> Grid {
    let finest =
        sources.iter().find(|source| source.extent().overlaps(bbox)).unwrap_or(&sources[0]);
    let stride = (FINEST_STEP_DEGREES / finest.step).floor().max(DVec2::ONE);
    let first = finest.coordinates(DVec2::new(bbox.west, bbox.north)).floor() - 3.0 * stride;
    let last = finest.coordinates(DVec2::new(bbox.east, bbox.south)).ceil() + 3.0 * stride;
    let mut grid = Grid {
        north_west: finest.position(first.as_ivec2()),
        step: finest.step * stride,
        size: ((last - first) / stride).as_ivec2() + 1,
        heights: Vec::new(),
    };
    let sample = |place: DVec2| {
        let nearest = sources.iter().map(|s| s.cells_outside(place)).fold(f64::MAX, f64::min);
        let covering =
            sources.iter().filter(|source| source.cells_outside(place) <= nearest + 1e-3);
        covering.map(|source| source.bilinear(place)).find(|h| !h.is_nan()).unwrap_or(f32::NAN)
    };
    grid.heights = grid.cells().map(|cell| sample(grid.position(cell))).collect();
    grid
}
