//! Many runs of one scenario, and what they add up to.
//!
//! - A *variant* is the scenario with one value of each swept setting.
//! - A *plan* is every variant on every seed. Its runs are numbered, and a *shard* is every Nth.
//! - A *result* is one run's verdict. It carries its plan, so results alone tell what is missing.

mod plan;
mod result;
mod table;
mod tally;

pub use plan::{Plan, RunKey, Shard, Sweep};
pub use result::RunResult;
pub use table::{TABLE_START, write_table};
pub use tally::{Share, SweepReport, Z_95};
