//! The landscape as tiles, each meshed as finely as its distance from the camera needs.

mod barriers;
mod building;
mod clearing;
mod compounds;
mod daylight;
mod footways;
mod gates;
mod patches;
mod props;
mod roads;
mod terrain;
mod tiles;

pub(crate) use building::plugin;
pub(crate) use clearing::Scenery;
