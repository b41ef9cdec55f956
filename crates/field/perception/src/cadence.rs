//! When each group takes its glance. Groups take turns, so that no tick has all their work.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, InOrder, RegisterState, Sense, StableId, Ticks};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The time from one glance to the next.
pub const GLANCE: Ticks = Ticks(15);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Cadence>("cadence").init_resource::<Glancing>();
    app.add_systems(Sense, call_turns.in_set(FieldSystems::Turns));
}

/// On a group: which tick of each few is its own.
#[derive(Component, Serialize, Deserialize)]
pub struct Cadence(u64);

impl Cadence {
    pub fn is_due(&self, now: Ticks) -> bool {
        now.0 % GLANCE.0 == self.0
    }

    /// The time until it is next due.
    pub fn wait(&self, now: Ticks) -> Ticks {
        Ticks((self.0 % GLANCE.0 + GLANCE.0 - now.0 % GLANCE.0) % GLANCE.0)
    }

    /// It is not taken from an ID, which unseen things can shift.
    pub fn of(name: &str) -> Self {
        Self(xxh3_64(name.as_bytes()) % GLANCE.0)
    }
}

/// The groups whose turn it is, in order of ID. It is filled afresh at each tick, and so is no state.
#[derive(Resource, Default)]
pub struct Glancing(pub Vec<Entity>);

/// A run condition, for what is done as often as a glance but for everyone at once.
pub fn is_glance_tick(clock: Res<Clock>) -> bool {
    clock.now().0.is_multiple_of(GLANCE.0)
}

/// A run condition, for what is done on a group's own glance.
pub fn is_anyones_turn(glancing: Res<Glancing>) -> bool {
    !glancing.0.is_empty()
}

fn call_turns(
    groups: Query<(&StableId, Entity, &Cadence)>,
    clock: Res<Clock>,
    mut glancing: ResMut<Glancing>,
) {
    let due = groups.iter().filter(|(.., cadence)| cadence.is_due(clock.now()));
    glancing.0 = due.in_order_of(|it| it.0).map(|found| found.1).collect();
}
