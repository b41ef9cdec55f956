//! Writes a playable mission for any map, by a seed.

mod forces;
mod masts;
mod sites;
mod template;

pub use masts::add_masts;
pub use template::write_mission;
