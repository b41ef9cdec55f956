//! Adds a scenario's barriers, gates and compounds to a finished map.

mod compound;
mod draft;

pub use self::compound::{COMPOUND_SIDES_M, CompoundPlan, Siting};
pub use self::draft::Works;
