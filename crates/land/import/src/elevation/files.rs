//! Opens elevation files, loose or zipped, and reads the grids of heights in them.

use std::fs::File;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;

use super::geotiff::{self, NotHeights};
use super::grid::Grid;
use super::layers::{self, Kind, Layer};
use super::sidecars::{Folder, Sidecars};
use super::{ascii, hgt};
use crate::ImportError;
use crate::input::{self, Input};

/// Of all the files together.
const MAX_CELLS: usize = 80_000_000;
const MAX_ZIPPED_GRIDS: usize = 1000;

pub(super) fn read(paths: &[PathBuf]) -> Result<Vec<Grid>, ImportError> {
    let mut paths: Vec<_> = paths.chunks(1).collect();
    // A shell's `*.tif` gives the companions of an unzipped download too.
    layers::drop_companions(&mut paths, |path| file_name(&path[0]));
    let (mut grids, mut cells) = (Vec::new(), 0);
    for path in paths {
        let found = read_file(&path[0], &mut cells);
        grids.extend(found.map_err(|cause| ImportError::in_files(path, cause))?);
    }
    Ok(grids)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn read_file(path: &Path, cells: &mut usize) -> io::Result<Vec<Grid>> {
    let mut bytes = input::open_unpacked(path)?;
    if bytes.fill_buf()?.starts_with(b"PK\x03\x04") {
        return read_zip(ZipArchive::new(input::open(path)?).map_err(damaged)?, cells);
    }
    let name = file_name(path);
    let sidecars = Sidecars::read(&name, &mut Beside(path))?;
    Ok(vec![read_grid(&name, bytes, sidecars, cells)?])
}

fn read_zip(mut zip: ZipArchive<File>, cells: &mut usize) -> io::Result<Vec<Grid>> {
    if zip.decompressed_size().unwrap_or(0) > u128::from(input::MAX_UNPACKED_MIB << 20) {
        let limit = input::MAX_UNPACKED_MIB;
        return Err(io::Error::other(format!("it holds more than the limit of {limit} MiB")));
    }
    let (mut found, mut first_refusal) = (Vec::new(), None);
    for (index, path) in grid_entries(&zip)? {
        let (name, sidecars) = (last_part(&path), Sidecars::read(&path, &mut zip)?);
        let bytes = input::limited(zip.by_index(index).map_err(damaged)?, input::MAX_UNPACKED_MIB);
        match read_grid(name, bytes, sidecars, cells) {
            Ok(grid) => found.push(Layer { name: name.into(), grid }),
            Err(error) => {
                let refusal = io::Error::other(format!("{name}: {error}"));
                let is_picture = error.get_ref().is_some_and(|cause| cause.is::<NotHeights>());
                if !is_picture || Kind::of(name) > Kind::Unknown {
                    return Err(refusal);
                }
                first_refusal.get_or_insert(refusal);
            }
        }
    }
    if found.is_empty() {
        let no_grid = || io::Error::other("the zip holds no .hgt, .tif or .asc file");
        return Err(first_refusal.unwrap_or_else(no_grid));
    }
    layers::choose(found).map_err(io::Error::other)
}

/// The index and path of each entry that may hold heights.
fn grid_entries(zip: &ZipArchive<File>) -> io::Result<Vec<(usize, String)>> {
    let mut entries = Vec::new();
    for (index, path) in zip.file_names().enumerate() {
        let path = path.map_err(damaged)?;
        let name = last_part(&path).to_lowercase();
        let is_grid = [".hgt", ".asc", ".tif", ".tiff"].iter().any(|ending| name.ends_with(ending));
        // macOS adds a hidden twin of each file that it zips.
        entries.extend((is_grid && !name.starts_with("._")).then(|| (index, path.to_string())));
    }
    layers::drop_companions(&mut entries, |entry| last_part(&entry.1).into());
    if entries.len() > MAX_ZIPPED_GRIDS {
        let cause = format!("it holds more than the limit of {MAX_ZIPPED_GRIDS} grids");
        return Err(io::Error::other(cause));
    }
    Ok(entries)
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

fn damaged(error: ZipError) -> io::Error {
    io::Error::other(format!("the zip is truncated or damaged: {error}"))
}

fn read_grid(
    name: &str,
    mut bytes: Input,
    sidecars: Sidecars,
    cells: &mut usize,
) -> io::Result<Grid> {
    let head = bytes.fill_buf()?;
    let mut grid = if geotiff::MAGICS.iter().any(|magic| head.starts_with(magic)) {
        geotiff::read(bytes, sidecars.band)?
    } else if name.to_lowercase().contains(".hgt") {
        hgt::read(name, bytes)?
    } else {
        ascii::read(input::text(bytes), sidecars.band, Grid::empty)?
    };
    if let Some(mask) = sidecars.mask {
        geotiff::apply_mask_file(mask, &mut grid)
            .map_err(|cause| io::Error::other(format!("{name}.msk: {cause}")))?;
    }
    *cells += grid.heights.len();
    if *cells > MAX_CELLS {
        return Err(io::Error::other(format!(
            "the elevation has more than the limit of {MAX_CELLS} cells in all; give only the tiles that the map needs"
        )));
    }
    Ok(grid)
}

/// The folder that a file is in.
struct Beside<'a>(&'a Path);

impl Folder for Beside<'_> {
    fn open(&mut self, name: &str) -> io::Result<Option<Input<'_>>> {
        let path = self.0.with_file_name(name);
        path.is_file().then(|| input::open_unpacked(&path)).transpose()
    }
}

impl Folder for ZipArchive<File> {
    fn open(&mut self, name: &str) -> io::Result<Option<Input<'_>>> {
        match self.by_name(name) {
            Ok(entry) => Ok(Some(input::limited(entry, input::MAX_UNPACKED_MIB))),
            Err(ZipError::FileNotFound) => Ok(None),
            Err(error) => Err(damaged(error)),
        }
    }
}
