//! The server's half of a player's browser: it does what the viewer does for a player on UDP.
//!
//! It has only the relay's parcels to go by, so it cannot show him more than those hold.

mod keys;
mod screen;

pub(crate) use keys::Keys;
pub(crate) use screen::Screen;
