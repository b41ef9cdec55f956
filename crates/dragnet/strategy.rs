//! Your own way of hunting, in place of the one that the rules name.
//!
//! HQ still keeps its beliefs, holds its convoys and repeats lost orders. A [`Strategy`] decides
//! where units go. It is given HQ's [`Knowledge`] and nothing else, so it cannot cheat by accident.
//! The built-in [`Intercept`] and [`Outward`] are written with this module alone, and yours can wrap them.
//!
//! ```
//! use dragnet::strategy::{Decision, Knowledge, Strategy};
//!
//! /// Sends everyone to each new sighting.
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! struct Swarm {
//!     last_report: u64,
//! }
//!
//! impl Strategy for Swarm {
//!     const NAME: &'static str = "swarm";
//!
//!     fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision> {
//!         let Some(belief) = knowledge.beliefs().find(|it| it.report > self.last_report) else {
//!             return Vec::new();
//!         };
//!         self.last_report = belief.report;
//!         knowledge.available().map(|unit| Decision::search(&unit.name, belief.at)).collect()
//!     }
//! }
//!
//! let scenario = dragnet::open_scenario("hq-search", &Default::default())?;
//! let mut run = dragnet::Run::new(scenario.with_strategy(&Swarm::default())?);
//! while !run.step().iter().any(|event| event.text("why") == Some("strategy")) {}
//! # Ok::<(), dragnet::InputError>(())
//! ```

use std::io::Read;

use dragnet_sim::custom::Custom;
use dragnet_sim::host::HostCode;
pub use dragnet_sim::strategy::*;

use crate::{InputError, Replay, Run};

/// Like [`crate::resume`], for a save that was made with a strategy of this type. Its state comes from the save.
pub fn resume(save: impl Read, strategy: &impl Strategy) -> Result<Run, InputError> {
    crate::resume_as(save, &code_of(strategy)?)
}

/// Like [`crate::replay`], for a recording that was made with a strategy of this type.
pub fn replay(recording: impl Read, strategy: &impl Strategy) -> Result<Replay, InputError> {
    crate::replay_as(recording, &code_of(strategy)?)
}

fn code_of(strategy: &impl Strategy) -> Result<HostCode, InputError> {
    Custom::new(strategy).map(HostCode::of_strategy).map_err(|it| InputError::at("strategy", it))
}
