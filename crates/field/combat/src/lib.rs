//! Shots, from taking aim to the hit. Nobody is given a target that he does not see with his own eyes.
//!
//! - Someone is *engaging* while he has his weapon up.
//! - A weapon's *holder* is the person who carries it, or the vehicle that it is mounted on.

mod aiming;
mod challenging;
mod engaging;
mod fighters;
mod gun_relief;
mod line;
mod rewind;
mod rules;
mod safety;
mod settling;
mod shot;
mod startle;
mod struggle;
mod targeting;
mod trigger;
mod turret;

use bevy_app::App;

pub use engaging::{Engage, Engaging, can_harm, pick_target, weapon_holder, weapon_range};
pub use fighters::Fighters;
pub use rewind::{MAX_VIEW_DELAY, SetViewDelay};
pub use rules::ContactRules;
pub use safety::FireMasked;
pub use shot::LastShot;
pub use startle::{ShotAt, Startle};
pub use struggle::is_out_of_reach;
pub use targeting::Attacking;

/// The app needs [`ContactRules`] as a resource.
pub fn plugin(app: &mut App) {
    app.add_plugins((engaging::plugin, targeting::plugin, turret::plugin));
    app.add_plugins((trigger::plugin, shot::plugin, struggle::plugin, gun_relief::plugin));
    app.add_plugins((rewind::plugin, startle::plugin, challenging::plugin, settling::plugin));
}
