//! Turns the protocol's lines into HQ's own signals, and back.

mod bounds;
mod briefing;
mod news;
mod orders;
mod statuses;

pub use bounds::Bounds;
pub(crate) use briefing::briefing_of;
pub use news::messages_of;
pub(crate) use news::{Heard, heard_in};
pub(crate) use orders::order_of;
pub use orders::{command_of, event_of};
pub(crate) use statuses::status_of;
