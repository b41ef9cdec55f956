//! Moves people: along a footpath, by a player's steering, and into and out of vehicles.
//!
//! - A *walk* is planned coarsely as *legs*, and each leg finely as *corners*.
//! - One tick of any walk is a [`stride`], a pure function of the map.
//!
//! ```
//! use glam::Vec2;
//!
//! let steps: Vec<_> = dragnet_movement::samples(Vec2::ZERO, Vec2::X * 4.0, 2.0).collect();
//! assert_eq!(steps, [Vec2::X * 2.0, Vec2::X * 4.0]);
//! ```

mod boarding;
mod doorways;
mod footpath;
mod gaits;
mod grid_search;
mod hulls;
mod pedestrians;
mod planning;
mod posing;
mod riding;
mod spots;
mod steering;
mod walking;
mod walls;

use bevy_app::App;

pub use boarding::{Boarded, board, enter};
pub use footpath::{Footpaths, note_obstacles, samples};
pub use gaits::{Approaching, Face, FaceAlong, Gaits, Halt, Steering};
pub use planning::Wayfinding;
pub use posing::TakePose;
pub use riding::{ClimbDown, ClimbIn, GetOut, is_at_tailgate, tailgate};
pub use spots::{cheapest, rings};
pub use steering::{HandDriven, Steer};
pub use walking::{ReplanWalksNear, Walk, Walking, stride};

pub fn plugin(app: &mut App) {
    app.add_plugins((footpath::plugin, walking::plugin, gaits::plugin));
    app.add_plugins((riding::plugin, boarding::plugin));
    app.add_plugins((steering::plugin, posing::plugin, pedestrians::plugin));
}
