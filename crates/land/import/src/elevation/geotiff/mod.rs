//! Reads a GeoTIFF of heights whose pixels are in degrees, as SRTM and Copernicus come.

mod heights;
mod image;
mod keys;

pub(super) use heights::{MAGICS, NotHeights, apply_mask_file, read};
