//! Reads an ESRI ASCII grid.

use std::collections::BTreeMap;
use std::io::{self, BufRead};

use glam::DVec2;

use super::band::{Band, EARTHLY_HEIGHTS_M};
use super::grid::Grid;
use crate::input::Input;

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

type Header = BTreeMap<String, f64>;
/// Checks a south-west sample, a step and a size, in the units that are expected.
type MakeGrid = fn(DVec2, DVec2, DVec2) -> Result<Grid, String>;

/// `overruling` is what the files beside it say.
pub(super) fn read(text: Input, overruling: Band, make: MakeGrid) -> io::Result<Grid> {
    let mut header = Header::new();
    let mut grid = None;
    for (number, line) in (1..).zip(text.split(b'\n')) {
        let at_line = |cause: String| io::Error::other(format!("line {number}: {cause}"));
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        let mut words = line.split_whitespace().peekable();
        // More than one may share a line, as when lines end in a bare carriage return.
        while let Some(key) =
            words.next_if(|word| grid.is_none() && KEYS.contains(&word.to_lowercase().as_str()))
        {
            header.insert(
                key.to_lowercase(),
                parse(words.next().unwrap_or_default()).map_err(at_line)?,
            );
        }
        if words.peek().is_none() {
            continue;
        }
        let grid = match &mut grid {
            Some(grid) => grid,
            None => grid.insert(empty_grid(&header, make).map_err(io::Error::other)?),
        };
        let band =
            overruling.or(Band { no_data: header.get("nodata_value").copied(), ..Band::default() });
        for word in words {
            grid.heights.push(height(word, &band).map_err(at_line)?);
            if grid.heights.len() > grid.size.element_product() as usize {
                return Err(at_line("there are more heights than ncols × nrows".into()));
            }
        }
    }
    let grid = grid.map_or_else(|| empty_grid(&header, make), Ok).map_err(io::Error::other)?;
    let (found, wanted) = (grid.heights.len(), grid.size.element_product() as usize);
    if found < wanted {
        return Err(io::Error::other(format!(
            "the grid is truncated: it has {found} of {wanted} heights"
        )));
    }
    Ok(grid)
}

fn parse(word: &str) -> Result<f64, String> {
    word.parse().map_err(|_| format!("expected a number such as 312.5, found {word:.40?}"))
}

fn height(word: &str, band: &Band) -> Result<f32, String> {
    match band.metres(parse(word)? as f32) {
        metres if metres.is_nan() || EARTHLY_HEIGHTS_M.contains(&metres) => Ok(metres),
        _ => Err(format!(
            "{word} is no height on Earth in metres; if it marks a void, set NODATA_value"
        )),
    }
}

fn empty_grid(header: &Header, make: MakeGrid) -> Result<Grid, String> {
    if header.is_empty() {
        return Err(
            "expected an SRTM .hgt tile, a GeoTIFF or an ESRI ASCII grid, which starts with `ncols`".into()
        );
    }
    let field = |keys: &[&str]| {
        let value = keys.iter().find_map(|&key| header.get(key)).filter(|value| value.is_finite());
        value.copied().ok_or_else(|| format!("the header needs a number for `{}`", keys[0]))
    };
    let size = DVec2::new(field(&["ncols"])?, field(&["nrows"])?);
    let step = DVec2::new(field(&["cellsize", "dx"])?, field(&["cellsize", "dy"])?);
    let centre = |corner: &str, centre: &str, step: f64| {
        field(&[corner])
            .map(|edge| edge + step / 2.0)
            .or_else(|cause| field(&[centre]).or(Err(cause)))
    };
    let south_west = DVec2::new(
        centre("xllcorner", "xllcenter", step.x)?,
        centre("yllcorner", "yllcenter", step.y)?,
    );
    make(south_west, step, size)
}
