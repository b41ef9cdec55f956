//! Reads the files that lie beside a grid and change what it means.

use std::io::{self, Read};

use super::band::Band;
use super::metadata;
use crate::input::{self, Input};

const MAX_TEXT_MIB: u64 = 16;

pub(super) struct Sidecars {
    /// It overrules the grid's own file.
    pub band: Band,
    /// A TIFF that is zero at each void.
    pub mask: Option<Vec<u8>>,
}

/// A folder or a zip.
pub(super) trait Folder {
    /// `None` if there is no such file.
    fn open(&mut self, name: &str) -> io::Result<Option<Input<'_>>>;
}

impl Sidecars {
    pub fn read(grid_name: &str, folder: &mut impl Folder) -> io::Result<Self> {
        let name = grid_name.trim_end_matches(".gz").trim_end_matches(".bz2");
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_upper_case = ending.starts_with(char::is_uppercase);
        let prj = format!("{stem}.{}", if is_upper_case { "PRJ" } else { "prj" });
        let aux = read_band(folder, &format!("{name}.aux.xml"), metadata::from_aux_xml)?;
        let band = aux.or(read_band(folder, &prj, metadata::from_prj)?);
        let mask = folder.open(&format!("{name}.msk"))?.map(input::read_whole).transpose()?;
        Ok(Self { band, mask })
    }
}

fn read_band(
    folder: &mut impl Folder,
    name: &str,
    parse: fn(&str) -> Result<Band, String>,
) -> io::Result<Band> {
    let Some(bytes) = folder.open(name)? else { return Ok(Band::default()) };
    let mut text = Vec::new();
    input::limited(input::text(bytes), MAX_TEXT_MIB)
        .read_to_end(&mut text)
        .map_err(|error| error.to_string())
        .and_then(|_| parse(&String::from_utf8_lossy(&text)))
        .map_err(|cause| io::Error::other(format!("{name}: {cause}")))
}
