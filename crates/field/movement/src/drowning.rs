//! Deep water drowns an engine.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, InOrder, Sense, StableId, every};
use dragnet_forces::Immobilise;
use dragnet_map::Water;
use dragnet_physics::{Condition, Ground, Motion};

/// Nothing is fast enough to cross the narrowest deep water in this many ticks.
const CHECK_TICKS: u64 = 8;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, drown_engines.run_if(every(CHECK_TICKS)).in_set(FieldSystems::Drown));
}

fn drown_engines(
    vehicles: Query<(&StableId, Entity, &Motion, &Condition)>,
    ground: Res<Ground>,
    mut commands: Commands,
) {
    let sunk = vehicles
        .iter()
        .filter(|it| *it.3 == Condition::Sound && ground.0.water_at(it.2.position) == Water::Deep);
    sunk.in_order_of(|it| it.0).for_each(|it| commands.trigger(Immobilise(it.1)));
}
