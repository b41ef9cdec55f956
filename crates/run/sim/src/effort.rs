//! Counts the planning that actions do in one tick, so that a script can leave the rest for the next.

use bevy_ecs::prelude::*;
use dragnet_physics::Ground;

use crate::action::Action;

/// Each is in metres of route, of which 10 km take 1 to 2 ms to lay.
const PER_TICK: f32 = 12_000.0;
const PER_VEHICLE: f32 = 400.0;
const PER_LINK_SEARCHED: f32 = 2.0;

/// It starts afresh at each tick, and so is no state.
#[derive(Resource, Default)]
pub(crate) struct Effort(f32);

impl Effort {
    pub fn add_search(world: &mut World) {
        let links = world.resource::<Ground>().0.network().links().len();
        world.resource_mut::<Self>().0 += PER_LINK_SEARCHED * links as f32;
    }

    pub fn add_column(world: &mut World, vehicles: usize, metres: f32) {
        world.resource_mut::<Self>().0 += PER_VEHICLE * vehicles as f32 + metres;
    }

    /// Whether an action would plan more, in a tick that has had its share.
    pub fn is_spent_for(&self, action: &Action) -> bool {
        use Action::{Dispatch, DispatchAuthored, Resupply, SpawnUnit};
        self.0 >= PER_TICK
            && matches!(
                action,
                Dispatch { .. } | DispatchAuthored { .. } | Resupply { .. } | SpawnUnit { .. }
            )
    }
}
