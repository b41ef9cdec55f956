//! One grid of heights, made from all the files.

use std::collections::BTreeSet;
use std::path::PathBuf;

use dragnet_map::{LonLat, cubic_weights};
use glam::{DVec2, IVec2};

use super::grid::{Grid, METRES_PER_DEGREE};
use super::open_voids::OpenVoids;
use super::voids::fill_voids;
use super::{files, hgt};
use crate::datum::Datum;
use crate::framing::Frame;
use crate::{Bbox, ImportError};

/// Finer data than the terrain can hold is thinned to about this.
const FINEST_STEP_DEGREES: f64 = 4.0 / METRES_PER_DEGREE;

/// Where a cell's height came from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Survey,
    Void,
    /// A void that could be the sea.
    OpenVoid,
}

pub(crate) struct Mosaic {
    grid: Grid,
    origins: Vec<Origin>,
}

impl Mosaic {
    /// Every void is filled as if it were land.
    pub fn read(paths: &[PathBuf], frame: &Frame) -> Result<Self, ImportError> {
        let in_files = |cause: String| ImportError::in_files(paths, cause);
        let (mut sources, bbox) = (files::read(paths)?, frame.bbox);
        sources.iter_mut().try_for_each(|it| shift_to_wgs_84(it, bbox)).map_err(in_files)?;
        sources.sort_by(|a, b| a.step.y.total_cmp(&b.step.y));
        check_coverage(&sources, bbox).map_err(in_files)?;
        let mut grid = merge(&sources, frame.with_margin());
        let mut open_voids = OpenVoids::new(&sources);
        let origin = |cell| match grid.at(cell).is_nan() {
            false => Origin::Survey,
            true if open_voids.holds(grid.position(cell)) => Origin::OpenVoid,
            true => Origin::Void,
        };
        let origins = grid.cells().map(origin).collect();
        fill_voids(&mut grid)
            .ok_or_else(|| in_files(format!("every height in the box {bbox} is a void")))?;
        Ok(Self { grid, origins })
    }

    pub fn voids(&self) -> usize {
        self.origins.iter().filter(|&&origin| origin != Origin::Survey).count()
    }

    pub fn has_open_voids(&self) -> bool {
        self.origins.contains(&Origin::OpenVoid)
    }

    /// Whether a place is in a void that could be the sea.
    pub fn is_open_void(&self, place: LonLat) -> bool {
        let cell = self.grid.nearest(DVec2::new(place.lon, place.lat));
        self.origins[self.grid.index(cell)] == Origin::OpenVoid
    }

    /// Puts the voids that are in the sea at zero, so that the land slopes down to them, and fills
    /// the rest again. Says whether there were any.
    pub fn level_sea(&mut self, is_sea: impl Fn(LonLat) -> bool) -> bool {
        let is_in_sea = |cell| {
            let DVec2 { x: lon, y: lat } = self.grid.position(cell);
            is_sea(LonLat { lon, lat })
        };
        let cells = self.grid.cells().zip(&self.origins).enumerate();
        let voids: Vec<(usize, bool)> = cells
            .filter(|(_, (_, origin))| **origin != Origin::Survey)
            .map(|(index, (cell, _))| (index, is_in_sea(cell)))
            .collect();
        if !voids.iter().any(|void| void.1) {
            return false;
        }
        for (index, is_sea) in voids {
            self.grid.heights[index] = if is_sea { 0.0 } else { f32::NAN };
        }
        fill_voids(&mut self.grid).is_some()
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

/// Across one map, a datum's shift varies by far less than a cell.
fn shift_to_wgs_84(grid: &mut Grid, bbox: Bbox) -> Result<(), String> {
    let centre = DVec2::new(bbox.centre().lon, bbox.centre().lat);
    grid.north_west += Datum::near(grid.epsg, centre)?.to_wgs_84(centre)? - centre;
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
    let size = ((last - first) / stride).as_ivec2() + 1;
    let mut grid = Grid::new(finest.position(first.as_ivec2()), finest.step * stride, size);
    let sample = |place: DVec2| {
        let nearest = sources.iter().map(|s| s.cells_outside(place)).fold(f64::MAX, f64::min);
        let covering =
            sources.iter().filter(|source| source.cells_outside(place) <= nearest + 1e-3);
        covering.map(|source| source.bilinear(place)).find(|h| !h.is_nan()).unwrap_or(f32::NAN)
    };
    grid.heights = grid.cells().map(|cell| sample(grid.position(cell))).collect();
    grid
}
