//! All that a strategy is written with. The built-in ones use nothing else of this crate.

mod decision;
mod interface;
mod knowledge;

pub use dragnet_map::Eyesight;
pub use dragnet_signals::core::{Seconds, StableId, TICKS_PER_SECOND, Ticks};
pub use dragnet_signals::{AlertLevel, CrewOrder, Directive, Duty, Kit, Order, Status};
pub use glam::Vec2;

pub(crate) use self::decision::Change;
pub use self::decision::Decision;
pub use self::interface::Strategy;
pub use self::knowledge::Knowledge;
pub use crate::country::{
    Approach, Country, EFFORT_STEPS_PER_M, Flood, Graph, Node, Patches, Roads, Walks,
};
pub use crate::coverage::Cell;
pub use crate::guesses::{Batch, GUARDED_M, Guess};
pub use crate::intercept::Intercept;
pub use crate::outward::Outward;
pub use crate::records::{KnownBelief, KnownUnit};
pub use crate::threat::suggested_threat;
pub use crate::track::Track;
pub use crate::{
    Assignment, Belief, Briefing, Doctrine, Draws, Objective, Proof, Purpose, Ranges, Speeds, Task,
    Why,
};
