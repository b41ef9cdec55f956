//! Opens a scenario's files, and says by file, line and field what is wrong with them.
//!
//! - The *library* holds the built-in texts, and finds a scenario, a map, a catalog or rules by name.
//! - *Overrides* change a scenario as it is opened.
//! - A scenario is *written* as its file has it. Once checked, it also has a *setup* for a simulation.
//!
//! ```
//! let action = dragnet_scenario::parse_action(r#"Stop("supply")"#)?;
//! assert_eq!(action.word(), "Stop");
//! # Ok::<(), dragnet_scenario::InputError>(())
//! ```

mod built_in_name;
mod custody;
mod library;
mod load;
mod map_builder;
mod objectives;
mod overrides;
mod reach;
mod reserves;
mod ron_file;
mod rules_patch;
mod scenario;
mod warnings;
mod works;
mod written;

pub use built_in_name::{BUILT_IN, Hides, built_in_name};
pub use library::{Library, begins_with};
pub use load::Checked;
pub use map_builder::MapBuilder;
pub use overrides::{Overrides, difficulty_setting};
pub use ron_file::{InputError, RonFile, parse_action};
pub use scenario::Scenario;
pub use written::Written;
