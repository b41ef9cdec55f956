//! Reads scenarios and runs them.
//!
//! - A *script* is a list of *lines*. Each has a *trigger* and an action, and fires once unless it repeats.
//! - An *expectation* is a claim about the journal, judged when the run ends.
//! - A *run* steps one simulation by one scenario, and ends in a *report*.
//!
//! ```
//! let action = dragnet_scenario::parse_action(r#"Stop("supply")"#)?;
//! assert_eq!(action.word(), "Stop");
//! # Ok::<(), dragnet_scenario::InputError>(())
//! ```

mod built_in_name;
mod chaos;
mod expect;
mod library;
mod load;
mod map_builder;
mod objectives;
mod pattern;
mod recorder;
mod replay;
mod report;
mod ron_file;
mod rules_patch;
mod run;
mod saving;
mod scenario;
mod schema;
mod script;
mod sequence;
mod trigger;
mod warnings;

pub use built_in_name::{BUILT_IN, Hides, built_in_name};
pub use library::{Checked, Library, begins_with, is_built_in_map};
pub use load::Overrides;
pub use map_builder::MapBuilder;
pub use recorder::{Recorder, RecordingWriter};
pub use replay::{Replay, replay};
pub use report::{BROKEN_INVARIANT, Outcome, REFUSALS, Report};
pub use ron_file::{InputError, RonFile, parse_action};
pub use run::Run;
pub use saving::Snapshot;
pub use scenario::Scenario;
pub use schema::{SectionSchema, schema};
