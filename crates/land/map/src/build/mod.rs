//! Turns terrain, road lines and scenery into a map, as a pipeline of steps.

mod blueprint;
mod boring;
mod carve;
mod clear;
mod closing;
mod flare;
mod join;
mod lay;
mod levels;
mod mending;
mod noding;
mod overlaps;
mod profile;
mod report;
mod solids;
mod solver;
mod terraces;
mod trial;
mod turns;
mod way;

pub use self::blueprint::Blueprint;
pub(crate) use self::closing::close;
pub use self::report::BuildReport;
pub use self::trial::{STEEPEST_ROAD, TestVehicle};
pub use self::way::{Span, Way};
