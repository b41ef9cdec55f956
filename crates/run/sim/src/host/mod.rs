//! What a host adds to a run: plugins in the field's tick, and a strategy in HQ.

mod app;
mod code;
mod events;
mod orders;
mod saved;
mod sensors;

pub use self::app::{Step, TickApp};
pub use self::code::{HostCode, TickPlugin};
pub(crate) use self::code::{Resumed, check_all_is_registered, take_acts, unsaved_component};
pub use self::events::Events;
pub use self::orders::{AtWork, Soldier, Units};
pub(crate) use self::saved::FIELD;
pub use self::saved::{SavedState, is_plugins_section};
pub use self::sensors::{Seen, Senses, Sighted};
