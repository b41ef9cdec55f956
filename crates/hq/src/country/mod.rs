//! The map as a planner reads it: what can be crossed, how quickly, and what can be seen from where.
//! It follows from the briefing alone, and so is no state.

mod graph;
mod patches;
mod roads;
mod survey;
mod walks;

pub use self::graph::{Flood, Graph, Node};
pub use self::patches::{EFFORT_STEPS_PER_M, Patches};
pub use self::roads::Roads;
pub use self::survey::{Approach, Country};
pub use self::walks::Walks;
