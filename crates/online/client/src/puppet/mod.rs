//! A host's own player: an entity that the host moves, and that an escapee follows.

mod body;
pub(crate) mod local;
pub(crate) mod online;

pub use body::HostControlled;
pub(crate) use body::carry_riders;
