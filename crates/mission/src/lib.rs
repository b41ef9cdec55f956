//! The escape: its course from breakout to outcome, and the escapees who play it.
//!
//! - The *round* is one escape.
//! - A *bot* is an escapee who plays by himself.

mod bot;
mod capture;
mod round;
mod rules;
mod scavenging;
mod trip;

use bevy_app::App;

pub use bot::{Bot, make_bot};
pub use round::Round;
pub use rules::RoundRules;
pub use scavenging::scavenge;
pub use trip::drive_to;

/// The app needs [`RoundRules`] as a resource.
pub fn plugin(app: &mut App) {
    app.add_plugins((bot::plugin, capture::plugin, round::plugin, trip::plugin));
}
