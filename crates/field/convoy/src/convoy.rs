//! A dispatched convoy, and the one way to call it off.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, RegisterState, SimWorld, Ticks};
use dragnet_journey::{is_under_way, release_all};
use serde::{Deserialize, Serialize};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Convoy>("convoy");
}

/// Beside its [`Journey`](dragnet_journey::Journey). Nothing in it changes after the dispatch.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Convoy {
    pub source: String,
    pub faction: String,
    pub dispatched: Ticks,
    /// The index of the vehicle that carries its cargo.
    pub cargo_truck: Option<usize>,
}

pub(crate) fn find_convoy(world: &World, source: &str) -> Option<Entity> {
    world.each_that::<Convoy>(|convoy| convoy.source == source).next().map(|found| found.0)
}

/// Releases every order of a convoy that is still open.
pub fn stop(world: &mut World, source: &str) -> Result<(), Refusal> {
    let convoy = find_convoy(world, source).ok_or_else(|| {
        Reason::UnknownName.because(format!("no convoy {source:?} has been dispatched"))
    })?;
    if !is_under_way(world, convoy) {
        return Err(Reason::Unable.because(format!("convoy {source:?} has ended already")));
    }
    release_all(world, convoy, &Reason::Stopped.because("the convoy was told to stop"));
    Ok(())
}
