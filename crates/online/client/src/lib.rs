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

mod landscape;
mod local;
mod obstacles;
mod playback;
mod prediction;
mod puppet;
mod recorded;
mod remote;
mod source;
mod trail;

use bevy::prelude::*;
use dragnet_net::StepSystems;
use dragnet_sim::{Act, Insight};

pub use landscape::{Block, Ground, Landscape, Mast, Shape, Tree, Wheel};
pub use playback::Playback;
pub use prediction::Corrected;
pub use puppet::HostControlled;
pub use source::Source;
pub use trail::{BodyVelocity, Parts};

/// Keeps view entities in step with the [`Source`]. It needs only Bevy's time plugin, and its settings are resources.
pub struct DragnetPlugin;

impl Plugin for DragnetPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(dragnet_net::ClientPlugin)
            .init_resource::<Playback>()
            .init_resource::<Mind>();
        app.add_message::<Act>().add_message::<Corrected>();
        app.configure_sets(Update, StepSystems.in_set(DragnetSystems));
        let before = (remote::note_shown_tick, puppet::online::offer_pose).before(StepSystems);
        let after = (
            source::follow_source,
            (copy_mission, obstacles::place_obstacles),
            (puppet::online::correct_pose, prediction::predict)
                .chain()
                .run_if(resource_exists::<prediction::Predictor>),
            trail::place_figures,
            puppet::carry_riders,
        );
        let systems = (before, after.chain().after(StepSystems)).in_set(DragnetSystems);
        app.add_systems(Update, systems.run_if(resource_exists::<Source>));
    }
}

/// A player on a server is sent his mission. Anyone else has it as part of the mind.
fn copy_mission(mind: Res<Mind>, mut mission: ResMut<dragnet_net::Mission>) {
    if let Some(insight) = mind.0.as_ref().filter(|_| mind.is_changed()) {
        mission.0 = insight.round.mission.clone();
    }
}

/// In `Update`. Move a [`HostControlled`] body before it, and read the view after it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct DragnetSystems;

/// Orders, states, messages and beliefs, at most a second old. A player on a server gets none.
#[derive(Resource, Default, Debug)]
pub struct Mind(pub Option<Insight>);
