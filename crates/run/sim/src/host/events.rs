//! Lets a plugin read what has happened.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, GameEvent, Journal};

/// A system parameter: what has happened in this tick so far, in order.
///
/// Actions are carried out between ticks, so their events are not among these.
#[derive(SystemParam)]
pub struct Events<'w> {
    journal: Res<'w, Journal>,
    clock: Res<'w, Clock>,
}

impl Events<'_> {
    /// In [`Step::Last`](super::Step::Last), that is all of the tick's.
    pub fn iter(&self) -> impl Iterator<Item = &GameEvent> {
        self.journal.on(self.clock.now())
    }
}
