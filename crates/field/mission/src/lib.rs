//! The escape: its objectives, its course from breakout to outcome, and the escapees who play it.
//!
//! - A *mission* is a list of *objectives*. Each has one or more *sites*, and a *deed* to do there.
//! - The *round* is one playing of it.
//! - A *captive* is an escapee whom an objective is yet to free.
//! - A *bot* is an escapee who plays by himself.

mod bot;
mod capture;
mod deeds;
mod helicopter;
mod help;
mod mission;
mod notes;
mod objectives;
mod progress;
mod respawn;
mod round;
mod rules;
mod scavenging;
mod status;
mod trip;

use bevy_app::App;

pub use bot::{Bot, make_bot};
pub use deeds::drop_loads;
pub use helicopter::{HELICOPTER, Helicopter, helicopters};
pub use mission::{Deed, Mission, Objective, Respawn, Site};
pub use notes::{Counters, say};
pub use progress::Objectives;
pub use respawn::respawn;
pub use round::{Round, end_round};
pub use rules::RoundRules;
pub use scavenging::scavenge;
pub use status::mission_status;
pub use trip::drive_to;

/// The app needs [`Mission`] and [`RoundRules`] as resources.
pub fn plugin(app: &mut App) {
    app.add_plugins((progress::plugin, notes::plugin, round::plugin, objectives::plugin));
    app.add_plugins((help::plugin, respawn::plugin, helicopter::plugin));
    app.add_plugins((bot::plugin, capture::plugin, trip::plugin));
}
