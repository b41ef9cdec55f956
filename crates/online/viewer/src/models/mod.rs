//! Hangs a model on each view entity, and moves its parts.

mod beams;
mod dog;
mod dressing;
mod helicopter;
mod lamps;
mod obstacles;
mod people;
mod vehicles;

pub(crate) use dressing::plugin;
