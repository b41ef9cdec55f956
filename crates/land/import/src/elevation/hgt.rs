//! Reads an SRTM tile: one degree square of big-endian metres, named after its south-west corner.

use std::io::{self, Read};

use glam::{DVec2, IVec2};

use super::band::EARTHLY_HEIGHTS_M;
use super::grid::Grid;
use crate::input::{self, Input};

/// Samples a side at three arc-seconds and at one.
const SIDES: [i32; 2] = [1201, 3601];
const MAX_MIB: u64 = 25;

pub(super) fn read(name: &str, bytes: Input) -> io::Result<Grid> {
    let corner = corner(name).ok_or_else(|| {
        io::Error::other("an .hgt file must be named after its corner, such as N49E011.hgt")
    })?;
    let mut raw = Vec::new();
    input::limited(bytes, MAX_MIB).read_to_end(&mut raw)?;
    let side = SIDES.into_iter().find(|side| (side * side * 2) as usize == raw.len()).ok_or_else(|| {
        io::Error::other(format!(
            "the tile is truncated or not SRTM: it has {} bytes, not 2884802 (1201 × 1201 samples) \
             or 25934402 (3601 × 3601)",
            raw.len()
        ))
    })?;
    let heights = raw.chunks_exact(2).map(|pair| match i16::from_be_bytes([pair[0], pair[1]]) {
        metres if EARTHLY_HEIGHTS_M.contains(&metres.into()) => metres.into(),
        _ => f32::NAN,
    });
    let step = DVec2::splat(1.0 / f64::from(side - 1));
    Ok(Grid {
        heights: heights.collect(),
        ..Grid::new(corner + DVec2::Y, step, IVec2::splat(side))
    })
}

/// The name of the tile that holds a longitude and latitude.
pub(super) fn tile_name(place: DVec2) -> String {
    let IVec2 { x: lon, y: lat } = place.floor().as_ivec2();
    let (north, east) = (if lat < 0 { 'S' } else { 'N' }, if lon < 0 { 'W' } else { 'E' });
    format!("{north}{:02}{east}{:03}.hgt", lat.abs(), lon.abs())
}

fn corner(name: &str) -> Option<DVec2> {
    let signed = |part: &[u8], [positive, negative]: [u8; 2]| {
        let degrees = f64::from(str::from_utf8(&part[1..]).ok()?.parse::<u8>().ok()?);
        (part[0] == positive).then_some(degrees).or((part[0] == negative).then_some(-degrees))
    };
    let corner =
        |part: &[u8]| Some(DVec2::new(signed(&part[3..], *b"EW")?, signed(&part[..3], *b"NS")?));
    name.to_ascii_uppercase().as_bytes().windows(7).find_map(corner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_corners_agree_in_every_hemisphere() {
        assert_eq!(tile_name(DVec2::new(-70.5, -33.2)), "S34W071.hgt");
        assert_eq!(corner("s34w071.SRTMGL1.hgt"), Some(DVec2::new(-71.0, -34.0)));
        assert_eq!(corner("copy of N49E011 (2).HGT"), Some(DVec2::new(11.0, 49.0)));
        assert_eq!(corner("hills.hgt"), None);
    }
}
