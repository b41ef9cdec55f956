//! The plugin, and the order of its systems.

use bevy::prelude::*;
use dragnet_net::StepSystems;
use dragnet_sim::Act;

use crate::puppet::{carry_riders, online};
use crate::{
    Corrected, Mind, Playback, Source, mind, obstacles, prediction, remote, scene_change, source,
    trail,
};

/// Keeps view entities in step with the [`Source`]. It needs only Bevy's time plugin, and its settings are resources.
pub struct DragnetPlugin;

impl Plugin for DragnetPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(dragnet_net::ClientPlugin)
            .init_resource::<Playback>()
            .init_resource::<online::Tether>()
            .init_resource::<Mind>();
        app.add_message::<Act>().add_message::<Corrected>();
        app.configure_sets(Update, StepSystems.in_set(DragnetSystems));
        let before = (remote::note_shown_tick, online::offer_pose).before(StepSystems);
        let after = (
            source::follow_source,
            (remote::take_bulletins, remote::start_trails, remote::follow_server)
                .chain()
                .run_if(resource_exists::<remote::Remote>),
            scene_change::follow_scene.run_if(resource_exists::<scene_change::SceneWatch>),
            (mind::copy_mission, obstacles::place_obstacles),
            (online::correct_pose, online::shown_at.pipe(prediction::predict))
                .chain()
                .run_if(resource_exists::<prediction::Predictor>),
            trail::place_figures,
            carry_riders,
        );
        let systems = (before, after.chain().after(StepSystems)).in_set(DragnetSystems);
        app.add_systems(Update, systems.run_if(resource_exists::<Source>));
    }
}

/// In `Update`. Move a [`HostControlled`](crate::HostControlled) body before it, and read the view after it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct DragnetSystems;
