//! One view of the world for a Bevy app, the same from a run in this process, a recording or a server.
//!
//! - The *source* is where the view comes from. Insert one, and the rest follows.
//! - A *view entity* is a vehicle or a person, with a smooth `Transform` and nothing to draw it by.
//! - A *puppet* is an entity of the host's that an escapee follows.
//! - The *landscape* is all that never moves. The *mind* is why the enemy does what it does.
//!
//! ```
//! use bevy::prelude::*;
//!
//! App::new().add_plugins((MinimalPlugins, dragnet_client::DragnetPlugin)).update();
//! ```

mod barriers;
mod landscape;
mod local;
mod mind;
mod obstacles;
mod playback;
mod plugin;
mod prediction;
mod puppet;
mod recorded;
mod remote;
mod scene_change;
mod source;
mod trail;

pub use barriers::{Barrier, Compound, Footway, Gate, Panel};
pub use dragnet_map::FootwayKind;
pub use landscape::{Block, Ground, Landscape, Mast, Shape, Tree, Wheel};
pub use mind::Mind;
pub use playback::Playback;
pub use plugin::{DragnetPlugin, DragnetSystems};
pub use prediction::Corrected;
pub use puppet::HostControlled;
pub use source::Source;
pub use trail::{BodyVelocity, Parts};
