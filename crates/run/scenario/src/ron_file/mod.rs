//! Reads RON files, and reports faults by file, line and field.

mod file;
mod lookalikes;
mod outline;
mod set;

pub use file::{InputError, RonFile, parse_action};
