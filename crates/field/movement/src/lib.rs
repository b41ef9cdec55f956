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

mod doorways;
mod footpath;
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

pub use footpath::{Footpaths, note_obstacles, samples};
pub use planning::Wayfinding;
pub use posing::pose;
pub use riding::{Approaching, Boarded, board, climb_down, get_out, is_at_tailgate, tailgate};
pub use spots::{cheapest, rings};
pub use steering::{HandDriven, Steering, enter, steer};
pub use walking::{
    Walking, halt, replan_walks_near, speed_of, stride, walk_in_file, walk_in_file_after, walk_to,
    walk_up_to,
};

pub fn plugin(app: &mut App) {
    app.add_plugins((footpath::plugin, walking::plugin, riding::plugin));
    app.add_plugins((steering::plugin, posing::plugin, pedestrians::plugin));
}
