//! The escape: its objectives, its course from breakout to outcome, and the escapees who play it.
//!
//! - A *mission* is a list of *objectives*. Each has one or more *sites*, and a *deed* to do there.
//! - The *round* is one playing of it.
//! - A *captive* is an escapee whom an objective is yet to free.
//! - An *inmate* is an escapee who began in the compound that the mission has in *custody*.
//! - A *bot* is an escapee who plays by himself.

mod bot;
mod capture;
mod custody;
mod deeds;
mod helicopter;
mod help;
mod lost_radios;
mod mission;
mod notes;
mod objectives;
mod progress;
mod respawn;
mod roll_call;
mod round;
mod rules;
mod scavenging;
mod starts;
mod status;
mod surrender;
mod takedown;
mod trip;

use bevy_app::App;

pub use bot::{Bot, BotOrder, MakeBot, TellBots};
pub use custody::Admit;
pub use deeds::DropLoads;
pub use deeds::team::WIDEST_SITE_M;
pub use helicopter::HELICOPTER;
pub use mission::{Custody, Deed, GUARDROOM, Mission, Objective, Respawn, Site};
pub use notes::{Counters, Say};
pub use progress::{Objectives, Progress};
pub use respawn::BringBack;
pub use round::{EndRound, Round};
pub use rules::RoundRules;
pub use scavenging::{Loot, LootSources};
pub use starts::Starts;
pub use status::mission_status;
pub use surrender::{Distrusted, GiveUp};
pub use takedown::{Grappling, Takedowns};
pub use trip::DriveTo;

/// The app needs [`Mission`] and [`RoundRules`] as resources.
pub fn plugin(app: &mut App) {
    app.add_plugins((progress::plugin, notes::plugin, round::plugin, objectives::plugin));
    app.add_plugins((help::plugin, respawn::plugin, helicopter::plugin));
    app.add_plugins((bot::plugin, capture::plugin, trip::plugin));
    app.add_plugins((deeds::plugin, scavenging::plugin, takedown::plugin, surrender::plugin));
    app.add_plugins((custody::plugin, roll_call::plugin, lost_radios::plugin));
}
