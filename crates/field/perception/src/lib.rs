//! Who notices what. It decides nothing, and tells nobody.
//!
//! - A *lookout* is what a group has noticed. Only its members' own eyes feed it.
//! - A *glance* is a group's turn to look, which comes four times a second.
//! - *Conspicuity* is how much someone stands out: 1 for a man who stands still in the open by day.
//!
//! ```
//! use glam::Vec2;
//!
//! assert!(dragnet_perception::is_in_view(Vec2::NEG_Y, Vec2::new(1.0, -1.0), 150.0));
//! assert!(!dragnet_perception::is_in_view(Vec2::NEG_Y, Vec2::X, 150.0));
//! ```

mod cadence;
mod conspicuity;
mod escapee_eyes;
mod hearing;
mod impressions;
mod lights;
mod lookout;
mod rules;
mod sight;
mod sounds;
mod surroundings;
mod targets;

use bevy_app::App;

pub use cadence::{Cadence, GLANCE, Glancing, is_anyones_turn, is_glance_tick};
pub use escapee_eyes::EscapeeEyes;
pub use hearing::Hearing;
pub use impressions::impressions;
pub use lights::{Light, carries_light};
pub use lookout::{Lookout, Notice, Notices};
pub use rules::{HearingRules, SightRules};
pub use sight::{
    Conditions, Eyes, LYING_M, Sight, Vision, eye_height, head_height, is_in_view, top_of,
};
pub use sounds::{MakeSound, Sound, SoundKind, Sounds};
pub use surroundings::Surroundings;
pub use targets::{Target, TargetKind};

/// The app needs [`SightRules`], [`HearingRules`] and [`Conditions`] as resources.
pub fn plugin(app: &mut App) {
    app.add_plugins((cadence::plugin, lookout::plugin, conspicuity::plugin));
    app.add_plugins((sounds::plugin, hearing::plugin, surroundings::plugin, lights::plugin));
}
