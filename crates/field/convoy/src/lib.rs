//! What is particular to a convoy: its reservation, its readiness, its cargo, and being held.
//!
//! - The *pool* gives one *receipt* for each *source* ID, and a dispatch spends it.
//! - A *squad* is a held truck's infantry, in a covering *team* and a flanking one.

mod cargo;
mod command;
mod convoy;
mod crews;
mod dispatch;
mod disposal;
mod log;
mod pool;
mod readiness;
mod release;
mod squad;
mod status;
mod unloading;

use bevy_app::App;

pub use cargo::Cargo;
pub use command::Holds;
pub use convoy::{Convoy, Tactics, stop};
pub use crews::ConvoyCrews;
pub use dispatch::dispatch;
pub use pool::{OpenReceipts, Pool, Receipt, reserve};
pub use release::Admitted;
pub use status::convoy_status;

pub fn plugin(app: &mut App) {
    app.add_plugins((pool::plugin, convoy::plugin, cargo::plugin, readiness::plugin));
    app.add_plugins((unloading::plugin, squad::plugin, disposal::plugin, crews::plugin));
    app.add_plugins((release::plugin, log::plugin, command::plugin));
}
