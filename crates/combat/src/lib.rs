//! Shots, from taking aim to the hit. Nobody is given a target that he does not see with his own eyes.
//!
//! - Someone is *engaging* while he has his weapon up.
//! - A weapon's *holder* is the person who carries it, or the vehicle that it is mounted on.

mod engaging;
mod gun_relief;
mod safety;
mod shot;
mod struggle;
mod targeting;
mod trigger;
mod turret;

use bevy_app::App;

pub use engaging::{Engaging, can_harm, pick_target, weapon_range};
pub use safety::FireMasked;
pub use shot::{ShotAt, has_fired_within, last_shot};
pub use targeting::attack;

pub fn plugin(app: &mut App) {
    app.add_plugins((engaging::plugin, targeting::plugin, turret::plugin));
    app.add_plugins((trigger::plugin, shot::plugin, struggle::plugin, gun_relief::plugin));
}
