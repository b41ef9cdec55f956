//! Headquarters. It lives in a world of its own, which holds the map and what the radio delivered,
//! and so has nothing true to read.
//!
//! - A *belief* is where an escapee is thought to be. It is less sure and wider the older it is.
//! - A *guess* is one timed journey that he may be making. A belief has a few hundred.
//! - A *strategy* sees HQ's *knowledge*, and decides each unit's *task*.
//! - A *unit* is a group as its own reports describe it.
//! - A *contact* is a recent sighting near where a convoy's vehicle said that it was.
//! - *Coverage* is the grid of cells that patrols have swept.
//! - An *objective* is a place that escapees must reach, and its *threat* is how likely that looks.
//!
//! ```
//! use dragnet_hq::{confidence, radius};
//! use dragnet_signals::core::Seconds;
//!
//! let ten_minutes = Seconds(600.0);
//! assert_eq!(confidence(1.0, ten_minutes.ticks(), ten_minutes), 0.5);
//! assert_eq!(radius(25.0, 1.2, ten_minutes.ticks()), 745.0);
//! ```

mod alert;
mod belief;
mod believing;
mod breakout;
mod briefing;
mod channel;
mod country;
mod coverage;
pub mod custom;
mod doctrine;
mod guesses;
mod halts;
mod headquarters;
mod intercept;
mod outbox;
mod outward;
mod records;
mod returns;
mod rules;
mod schedule;
pub mod strategy;
mod supply;
mod task;
mod tasking;
#[cfg(test)]
mod testing;
mod threat;
mod track;
mod units;
mod view;

pub use belief::{Belief, confidence, radius};
pub use briefing::{Briefing, Objective, Proof, Ranges, Speeds};
pub use doctrine::Doctrine;
pub use dragnet_signals::core::Draws;
pub use headquarters::Hq;
pub use rules::{AlertRules, BeliefRules, HoldRules, SearchRules, StrategyName, SupplyRules};
pub use supply::{Need, choose_need};
pub use task::{Assignment, Purpose, Task, Why};
pub use tasking::MAX_LOOP_POINTS;
