//! Turns terrain, road lines and scenery into a map, as a pipeline of steps.

mod barriers;
mod blueprint;
mod boring;
mod carve;
mod clear;
mod clip;
mod closing;
mod easing;
mod elimination;
mod factor;
mod flare;
mod footways;
mod join;
mod lay;
mod levels;
mod mending;
mod noding;
mod overlaps;
mod passages;
mod profile;
mod report;
mod road_room;
mod solids;
mod solver;
mod terraces;
mod trial;
mod turns;
mod way;

pub use self::barriers::Openings;
pub(crate) use self::blueprint::fit_on_foot;
pub use self::blueprint::{Blueprint, Progress};
pub(crate) use self::closing::close;
pub use self::report::BuildReport;
pub use self::trial::{STEEPEST_ROAD, TestVehicle};
pub use self::way::{Span, Way};
