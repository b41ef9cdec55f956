//! Those who have got out of a vehicle.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::FireMasked;
use dragnet_forces::Dismounted;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(step_aside);
}

/// A patrol keeps its place, but a rider is free to move.
fn step_aside(masked: On<FireMasked>, riders: Query<&Dismounted>, mut commands: Commands) {
    if riders.contains(masked.shooter) {
        masked.step_aside(&mut commands);
    }
}
