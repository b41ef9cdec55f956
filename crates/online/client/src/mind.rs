//! Why the enemy does what it does.

use bevy::prelude::*;
use dragnet_sim::Insight;

/// Orders, states, messages and beliefs, at most a second old. A player on a server gets none.
#[derive(Resource, Default, Debug)]
pub struct Mind(pub Option<Insight>);

/// A player on a server is sent his mission. Anyone else has it as part of the mind.
pub(crate) fn copy_mission(mind: Res<Mind>, mut mission: ResMut<dragnet_net::Mission>) {
    if let Some(insight) = mind.0.as_ref().filter(|_| mind.is_changed()) {
        mission.0 = insight.round.mission.clone();
    }
}
