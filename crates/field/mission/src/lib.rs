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

pub use bot::{Bot, MakeBot};
pub use deeds::DropLoads;
pub use deeds::team::WIDEST_SITE_M;
pub use helicopter::HELICOPTER;
pub use mission::{Deed, Mission, Objective, Respawn, Site};
pub use notes::{Counters, Say};
pub use progress::{Objectives, Progress};
pub use respawn::BringBack;
pub use round::{EndRound, Round};
pub use rules::RoundRules;
pub use scavenging::{Loot, LootSources};
pub use status::mission_status;
pub use trip::DriveTo;

/// The app needs [`Mission`] and [`RoundRules`] as resources.
pub fn plugin(app: &mut App) {
    app.add_plugins((progress::plugin, notes::plugin, round::plugin, objectives::plugin));
    app.add_plugins((help::plugin, respawn::plugin, helicopter::plugin));
    app.add_plugins((bot::plugin, capture::plugin, trip::plugin));
    app.add_plugins((deeds::plugin, scavenging::plugin));
}
