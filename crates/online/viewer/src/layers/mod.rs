//! What can be drawn over the world to explain it.

mod choice;
mod convoys;
mod fight;
mod mind;
mod pen;
mod radio;
mod sounds;

use bevy::prelude::*;

pub use self::choice::{Layer, Layers};
use crate::ViewerSystems;

pub(crate) fn plugin(app: &mut App) {
    let mut store = app.init_resource::<Layers>().world_mut().resource_mut::<GizmoConfigStore>();
    let config = store.config_mut::<DefaultGizmoConfigGroup>().0;
    // Slightly ahead of the ground, so a line on it does not flicker, and a hill still hides it.
    (config.depth_bias, config.line.width) = (-0.002, 2.5);
    let systems = (
        convoys::draw_states,
        fight::draw_tracers,
        fight::draw_objectives,
        sounds::draw_sounds,
        mind::draw_beliefs,
        mind::draw_hunt,
        mind::draw_units,
        convoys::draw_routes,
        convoys::draw_orders,
        radio::draw_messages,
        mind::draw_ground,
    );
    app.add_systems(
        Update,
        systems.chain().in_set(ViewerSystems::Draw).before(crate::hud::place_labels),
    );
}
