//! Moves people: along a footpath, by a player's steering, into and out of vehicles, and through gates and fences.
//!
//! - A *walk* is planned coarsely as *legs*, and each leg finely as *corners*.
//! - One tick of any walk is a [`Footpaths::stride`], a pure function of the map and its openings.
//! - An *opening* is a gate that has moved, or a gap in a barrier.
//!
//! ```
//! use glam::Vec2;
//!
//! let steps: Vec<_> = dragnet_movement::samples(Vec2::ZERO, Vec2::X * 4.0, 2.0).collect();
//! assert_eq!(steps, [Vec2::X * 2.0, Vec2::X * 4.0]);
//! ```

mod boarding;
mod drowning;
mod footpaths;
mod gaits;
mod gatekeeping;
mod hulls;
mod means;
mod openings;
mod pedestrians;
mod posing;
mod ramming;
mod riding;
mod spots;
mod steering;
mod stepping;
mod tiles;
mod walking;
mod walls;
mod ways;
mod working;

use bevy_app::App;

pub use boarding::{Boarded, board, enter};
pub use dragnet_map::samples;
pub use footpaths::Footpaths;
pub use gaits::{Approaching, Face, FaceAlong, Gaits, Halt, Steering};
pub use gatekeeping::GatesInUse;
pub use means::Means;
pub use openings::{Gap, Openings, OrderGate};
pub use posing::TakePose;
pub use riding::{ClimbDown, ClimbIn, GetOut, can_touch, is_at_tailgate, tailgate};
pub use spots::{cheapest, rings};
pub use steering::{HandDriven, Steer};
pub use walking::{ReplanWalksNear, Walk, Walking};
pub use ways::{Errand, Way, Wayfinding};
pub use working::{BeginWork, GateForced, Job, Working};

pub fn plugin(app: &mut App) {
    app.add_plugins((footpaths::plugin, walking::plugin, gaits::plugin));
    app.add_plugins((riding::plugin, boarding::plugin));
    app.add_plugins((steering::plugin, posing::plugin, pedestrians::plugin));
    app.add_plugins((openings::plugin, working::plugin, gatekeeping::plugin));
    app.add_plugins((ramming::plugin, drowning::plugin));
}
