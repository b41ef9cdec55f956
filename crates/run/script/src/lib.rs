//! The language of scripts. It knows of a simulation, and of no file.
//!
//! - A *script* is a list of *lines*. Each has a *trigger* and an action, and fires once unless it repeats.
//! - A *watch* is what one trigger has seen of a run.
//! - An *expectation* is a claim about the journal. Its *tally* is judged when the run ends.
//! - *Chaos* is a script that is drawn from the seed.
//!
//! ```
//! let text = r#"(when: Every(5), then: Stop("supply"))"#;
//! let line: dragnet_script::Line = dragnet_script::ron_options().from_str(text)?;
//! assert!(line.repeats());
//! # Ok::<(), ron::error::SpannedError>(())
//! ```

mod chaos;
mod expect;
mod explain;
mod line;
mod pattern;
mod sequence;
mod syntax;
mod trigger;
mod watch;

pub use chaos::{CHAOS, Chaos};
pub use expect::{Expectation, Outcome, Tally};
pub use line::{Line, MAX_SPAWNED, check_difficulties, is_outside_the_budget, loop_in, names_of};
pub use syntax::{MAX_SECONDS, ron_options};
pub use trigger::Trigger;
pub use watch::Watch;
