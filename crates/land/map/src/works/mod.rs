//! Adds a scenario's barriers, gates and compounds to a finished map.

mod carriageways;
mod compound;
mod draft;
mod siting;

pub use self::compound::{COMPOUND_SIDES_M, Siting};
pub use self::draft::Works;
pub use self::siting::CompoundPlan;
