//! What is particular to a convoy: its reservation, its readiness, its cargo, and being held.
//!
//! - The *pool* gives one *receipt* for each *source* ID, and a dispatch spends it.
//! - A *squad* is a held truck's infantry, in a covering *team* and a flanking one.

mod cargo;
mod command;
mod convoy;
mod dismount;
mod dispatch;
mod disposal;
mod pool;
mod readiness;
mod status;
mod unloading;

use bevy_app::App;

pub use cargo::Cargo;
pub use command::hold_or_resume;
pub use convoy::{Convoy, stop};
pub use dispatch::dispatch;
pub use pool::{OpenReceipts, Pool, Receipt, reserve};
pub use status::convoy_status;

pub fn plugin(app: &mut App) {
    app.add_plugins((pool::plugin, convoy::plugin, cargo::plugin, readiness::plugin));
    app.add_plugins((unloading::plugin, dismount::plugin, disposal::plugin));
}
