//! Who notices what. It decides nothing, and tells nobody.
//!
//! - A *lookout* is what a group has noticed. Only its members' own eyes feed it.
//! - A *glance* is a group's turn to look, which comes four times a second.
//!
//! ```
//! use glam::Vec2;
//!
//! assert!(dragnet_perception::is_in_view(Vec2::NEG_Y, Vec2::new(1.0, -1.0), 150.0));
//! assert!(!dragnet_perception::is_in_view(Vec2::NEG_Y, Vec2::X, 150.0));
//! ```

mod cadence;
mod lookout;
mod rules;
mod sight;
mod targets;

use bevy_app::App;

pub use cadence::{Cadence, GLANCE, Glancing, is_glance_tick};
pub use lookout::{Lookout, Notice, Notices};
pub use rules::SightRules;
pub use sight::{Eyes, LYING_M, Sight, Vision, head_height, is_in_view, top_of};
pub use targets::{Target, TargetKind};

/// The app needs [`SightRules`] as a resource.
pub fn plugin(app: &mut App) {
    app.add_plugins((cadence::plugin, lookout::plugin));
}
