//! Merges elevation files into one grid over the map, with no voids.

mod ascii;
mod hgt;

use std::collections::BTreeSet;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use dragnet_map::{LonLat, cubic_weights};
use glam::{DVec2, IVec2};

use crate::input::{self, Input};
use crate::{Bbox, ImportError};

const METRES_PER_DEGREE: f64 = 111_200.0;
/// Finer data than the terrain can hold is thinned to about this.
const FINEST_STEP_DEGREES: f64 = 4.0 / METRES_PER_DEGREE;
const EARTHLY_HEIGHTS_M: std::ops::RangeInclusive<f32> = -11_000.0..=9_000.0;
const VOID_SMOOTHING_PASSES: usize = 40;

/// Heights on a lattice of degrees, north row first. A void is NaN.
struct Grid {
    /// The longitude and latitude of the first sample.
    north_west: DVec2,
    step: DVec2,
    size: IVec2,
    heights: Vec<f32>,
}

impl Grid {
    fn position(&self, cell: IVec2) -> DVec2 {
        self.north_west + cell.as_dvec2() * self.step * DVec2::new(1.0, -1.0)
    }

    fn coordinates(&self, place: DVec2) -> DVec2 {
        (place - self.north_west) * DVec2::new(1.0, -1.0) / self.step
    }

    /// The edges carry on outwards.
    fn at(&self, cell: IVec2) -> f32 {
        self.heights[self.index(cell)]
    }

    fn index(&self, cell: IVec2) -> usize {
        let cell = cell.clamp(IVec2::ZERO, self.size - 1);
        (cell.y * self.size.x + cell.x) as usize
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size;
        (0..size.y).flat_map(move |row| (0..size.x).map(move |column| IVec2::new(column, row)))
    }

    /// How many cells outside the grid a place is.
    fn cells_outside(&self, place: DVec2) -> f64 {
        let at = self.coordinates(place);
        (at - at.clamp(DVec2::ZERO, (self.size - 1).as_dvec2())).abs().max_element()
    }

    fn bilinear(&self, place: DVec2) -> f32 {
        let at = self.coordinates(place);
        let (cell, within) = (at.floor().as_ivec2(), (at - at.floor()).as_vec2());
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].into_iter();
        let weighted = corners.map(|c| (c, (1.0 - (within - c.as_vec2()).abs()).element_product()));
        weighted
            .filter(|c| c.1 > 1e-6)
            .map(|(corner, weight)| weight * self.at(cell + corner))
            .sum()
    }

    fn extent(&self) -> Bbox {
        let south_east = self.position(self.size - 1);
        Bbox {
            west: self.north_west.x,
            south: south_east.y,
            east: south_east.x,
            north: self.north_west.y,
        }
    }
}

pub(crate) struct Mosaic {
    grid: Grid,
    pub voids_filled: usize,
}

impl Mosaic {
    pub fn read(paths: &[PathBuf], bbox: Bbox) -> Result<Self, ImportError> {
        let mut sources = Vec::new();
        for path in paths {
            sources.extend(read_file(path).map_err(|cause| ImportError::in_file(path, cause))?);
        }
        sources.sort_by(|a, b| a.step.y.total_cmp(&b.step.y));
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        let in_files = |cause: String| ImportError(format!("{}: {cause}", names.join(", ")));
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

fn read_file(path: &Path) -> io::Result<Vec<Grid>> {
    let mut bytes = input::open_unpacked(path)?;
    if !bytes.fill_buf()?.starts_with(b"PK\x03\x04") {
        return Ok(vec![read_grid(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            bytes,
        )?]);
    }
    let damaged = |error| io::Error::other(format!("the zip is truncated or damaged: {error}"));
    let mut archive = zip::ZipArchive::new(input::open(path)?).map_err(damaged)?;
    if archive.decompressed_size().unwrap_or(0) > u128::from(input::MAX_UNPACKED_MIB << 20) {
        let limit = input::MAX_UNPACKED_MIB;
        return Err(io::Error::other(format!("it holds more than the limit of {limit} MiB")));
    }
    let mut grids = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        let path = entry.name().map_err(damaged)?.to_lowercase();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        // macOS adds a hidden twin of each file that it zips.
        if (name.ends_with(".hgt") || name.ends_with(".asc")) && !name.starts_with("._") {
            grids.push(read_grid(name, input::limited(entry, input::MAX_UNPACKED_MIB))?);
        }
    }
    if grids.is_empty() {
        return Err(io::Error::other("the zip holds no .hgt or .asc file"));
    }
    Ok(grids)
}

fn read_grid(name: &str, bytes: Input) -> io::Result<Grid> {
    if name.to_lowercase().contains(".hgt") {
        hgt::read(name, bytes)
    } else {
        ascii::read(input::text(bytes))
    }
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

/// Grows the known ground into the voids and smooths it. `None` if there is no known ground.
fn fill_voids(grid: &mut Grid) -> Option<usize> {
    const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
    let (voids, mut front): (Vec<_>, Vec<_>) =
        grid.cells().partition(|&cell| grid.at(cell).is_nan());
    front.first()?;
    while !front.is_empty() {
        for cell in std::mem::take(&mut front) {
            for next in SIDES.map(|side| cell + side) {
                let index = grid.index(next);
                if grid.heights[index].is_nan() {
                    grid.heights[index] = grid.at(cell);
                    front.push(next);
                }
            }
        }
    }
    for &cell in std::iter::repeat_n(&voids, VOID_SMOOTHING_PASSES).flatten() {
        let index = grid.index(cell);
        grid.heights[index] = SIDES.iter().map(|&side| grid.at(cell + side)).sum::<f32>() / 4.0;
    }
    Some(voids.len())
}
