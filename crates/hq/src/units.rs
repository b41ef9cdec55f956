//! HQ's own groups, as their reports describe them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::Status;
use dragnet_signals::core::{Label, RegisterState, SimWorld};
use serde::{Deserialize, Serialize};

use crate::halts::Attended;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Unit>("unit");
}

/// The newest status that a group has got through. Its label is the group's name.
#[derive(Component, Debug, Serialize, Deserialize)]
pub(crate) struct Unit(pub Status);

pub(crate) fn note_status(world: &mut World, name: &str, status: &Status) {
    let unit = world.labelled(name).unwrap_or_else(|| world.spawn_with_id(Label(name.to_owned())));
    if world.get::<Unit>(unit).is_none_or(|known| known.0.time <= status.time) {
        world.entity_mut(unit).insert((Unit(status.clone()), Attended));
    }
}
