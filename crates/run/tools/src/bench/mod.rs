//! A heavy load with everything on, and the time that its ticks take.

mod blocks;
mod highways;
mod layout;
mod load;
mod timing;

pub use highways::MAX_VEHICLES;
pub use load::Load;
pub use timing::{Bench, MAX_TIMED_SECONDS, Measurement};
