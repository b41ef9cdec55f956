//! One view of the world for a Bevy app, the same from a run in this process, a recording or a server.
//!
//! - The *source* is where the view comes from. Insert one, and the rest follows.
//! - A *view entity* is a vehicle or a person, with a smooth `Transform` and nothing to draw it by.
//! - The *landscape* is all that never moves. The *mind* is why the enemy does what it does.
//!
//! ```
//! use bevy::prelude::*;
//!
//! App::new().add_plugins((MinimalPlugins, dragnet_client::DragnetPlugin)).update();
//! ```

mod builder;
mod landscape;
mod local;
mod playback;
mod recorded;
mod remote;
mod source;
mod trail;

use bevy::prelude::*;
use dragnet_core::JournalEntry;
use dragnet_sim::{Action, Insight};

pub use builder::MapBuilder;
pub use landscape::{Block, Ground, Landscape, Mast, Shape, Tree, Wheel};
pub use local::HostControlled;
pub use playback::Playback;
pub use source::Source;
pub use trail::Parts;

/// Keeps view entities in step with the [`Source`]. It needs only Bevy's time plugin, and its settings are resources.
pub struct DragnetPlugin;

impl Plugin for DragnetPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(dragnet_net::ClientPlugin)
            .init_resource::<Playback>()
            .init_resource::<Mind>();
        app.add_message::<Happened>().add_message::<Act>();
        let systems = (source::follow_source, copy_mission, trail::place_figures)
            .chain()
            .in_set(DragnetSystems);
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

/// A journal entry. A player on a server gets none.
#[derive(Message, Clone, Debug)]
pub struct Happened(pub JournalEntry);

/// Write it to have a run in this process carry an action out before its next tick.
#[derive(Message, Clone, Debug)]
pub struct Act(pub Action);

/// Orders, states, messages and beliefs, at most a second old. A player on a server gets none.
#[derive(Resource, Default, Debug)]
pub struct Mind(pub Option<Insight>);
