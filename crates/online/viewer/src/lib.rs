//! The viewer's plugins. They use the public `dragnet` library and nothing else of ours.
//!
//! - The *scenery* is the landscape, meshed in tiles. *Models* hang on view entities.
//! - A *layer* draws one part of why the enemy does what it does, and can be switched.
//! - The *selection* is the vehicle or person that the camera follows and the panel describes.

mod camera;
mod hud;
mod keys;
mod layers;
mod models;
mod player;
mod scenery;
mod sculpt;
mod selection;
mod stages;
mod viewpoint;

use bevy::prelude::*;
use dragnet::view::{DragnetPlugin, DragnetSystems, Landscape};

pub use hud::Panels;
pub use layers::{Layer, Layers};
pub use selection::Selection;
pub use stages::ViewerSystems;
pub use viewpoint::{CameraMode, Viewpoint};

pub fn plugin(app: &mut App) {
    use ViewerSystems::{Camera, Draw, Input};
    app.add_plugins(DragnetPlugin);
    app.configure_sets(
        Update,
        (Input, Camera, Draw).chain().after(DragnetSystems).run_if(resource_exists::<Landscape>),
    );
    app.add_plugins((
        camera::plugin,
        keys::plugin,
        player::plugin,
        selection::plugin,
        sculpt::plugin,
    ));
    app.add_plugins((scenery::plugin, models::plugin, layers::plugin, hud::plugin));
}
