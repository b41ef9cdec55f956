//! Merges elevation files into one grid over the map, with no voids.

mod ascii;
mod band;
mod files;
mod geotiff;
mod grid;
mod heightmap;
mod hgt;
mod layers;
mod metadata;
mod mosaic;
mod open_voids;
mod sidecars;
mod voids;

pub(crate) use heightmap::Heightmap;
pub(crate) use mosaic::Mosaic;
