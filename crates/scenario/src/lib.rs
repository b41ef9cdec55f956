//! Scenarios: reading them, running them, and writing down what happened.
//!
//! - A *script* is a list of *lines*. Each has a *trigger* and an action, and fires once.
//! - An *expectation* is a claim about the journal, judged when the run ends.
//! - A *run* steps one simulation by one scenario, and ends in a *report*.
//!
//! ```
//! let action = dragnet_scenario::parse_action(r#"Stop("supply")"#)?;
//! assert_eq!(action.word(), "Stop");
//! # Ok::<(), dragnet_scenario::InputError>(())
//! ```

pub mod bench;
mod chaos;
mod expect;
mod library;
mod load;
pub mod output;
mod pattern;
mod report;
mod ron_file;
mod rules_patch;
mod run;
mod scenario;
mod sequence;
pub mod stored;
pub mod sweep;
mod trigger;

pub use library::{Checked, Library, begins_with};
pub use load::Overrides;
pub use report::{Outcome, Report};
pub use ron_file::{InputError, RonFile, parse_action};
pub use run::Run;
pub use scenario::Scenario;
