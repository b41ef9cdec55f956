//! Random faults, and random orders.

mod faults;
mod mishaps;
mod orders;
mod plan;

pub use faults::CHAOS;
pub use plan::Chaos;
