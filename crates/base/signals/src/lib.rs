//! All that can pass between HQ and the field, as plain data.
//!
//! - A *report* goes up to HQ. It has *news*, the sender's *status*, or both.
//! - A *command* goes down to one group, and carries a *directive*.
//!
//! Groups go by their names. No entity or stable ID of either world is in a signal, so nothing
//! can be learnt from one but what it says.
//!
//! ```
//! use dragnet_signals::Order;
//!
//! assert_eq!(Order::Garrison { at: glam::Vec2::ZERO }.word(), "garrison");
//! ```

mod alert;
mod command;
mod evidence;
mod look;
mod order;
mod phrases;
mod report;

pub use alert::AlertLevel;
pub use command::{Command, CommandId, CrewAddress, Directive};
/// HQ's world is built of the same parts as the field's, and gets them here.
pub use dragnet_core as core;
pub use evidence::Evidence;
pub use look::{Aid, Arcs, Look};
pub use order::Order;
pub use phrases::Phrase;
pub use report::{
    Ammunition, CrewOrder, Duty, Kit, News, Observation, Report, Status, Sweep, Tasking,
};
