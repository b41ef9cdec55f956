//! The landscape as tiles, each meshed as finely as its distance from the camera needs.

mod building;
mod daylight;
mod props;
mod roads;
mod terrain;
mod tiles;

pub(crate) use building::plugin;
