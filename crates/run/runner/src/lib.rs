//! Runs a scenario.
//!
//! - A *run* steps one simulation by one scenario's script, and ends in a *report*.
//! - Its *progress* is how far the script and the expectations have got.
//! - A *snapshot* is a run between two ticks, on its way to a save.
//! - A *recorder* gathers what a *replay* needs to do a run again.
//! - A *moment* is a run or a recording at one tick, as journals, plots and *measures* read it.
//!
//! ```
//! fn passes(scenario: dragnet_scenario::Scenario) -> bool {
//!     dragnet_runner::Run::new(scenario).finish().passed
//! }
//! ```

mod firing;
mod measures;
mod moment;
mod recorded;
mod recorder;
mod refusals;
mod replay;
mod report;
mod run;
mod saving;
mod schema;

pub use dragnet_script::Outcome;
pub use measures::Measures;
pub use moment::{Moment, plan_view, point_of, recorded_plan_view};
pub use recorded::{Extent, Recorded};
pub use recorder::{Recorder, RecordingWriter, TICKS_PER_HEAT_MAP};
pub use refusals::REFUSALS;
pub use replay::{Replay, replay, replay_watched};
pub use report::{BROKEN_INVARIANT, HQ_FAILED, Report};
pub use run::Run;
pub use saving::Snapshot;
pub use schema::{SectionSchema, schema};
