//! Headquarters. It lives in a world of its own, which holds the map and what the radio delivered,
//! and so has nothing true to read.
//!
//! - A *belief* is where an escapee is thought to be. It is less sure and wider the older it is.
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

mod allotment;
mod belief;
mod coverage;
mod halts;
mod headquarters;
mod intake;
mod outbox;
mod returns;
mod rules;
mod supply;
mod tasking;
mod threat;
mod units;
mod view;

pub use belief::{confidence, radius};
pub use headquarters::{Briefing, Hq};
pub use rules::{BeliefRules, HoldRules, SearchRules, SupplyRules};
pub use supply::Need;
