//! A dispatched convoy, and the one way to call it off.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, RegisterState, SimWorld, Ticks, WithParams};
use dragnet_journey::{EndOrder, Journeys, Orders};
use serde::{Deserialize, Serialize};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Convoy>("convoy");
}

/// Beside its unit and its [`Journey`](dragnet_journey::Journey). Nothing in it changes after the dispatch.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Convoy {
    pub source: String,
    pub faction: String,
    pub dispatched: Ticks,
    /// The index of the vehicle that carries its cargo.
    pub cargo_truck: Option<usize>,
    pub tactics: Tactics,
}

/// What a convoy's crews do when they are told to hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tactics {
    /// They stay in their vehicles.
    #[default]
    MountedCover,
    /// The troop truck's infantry get out in two teams: one covers, and the other flanks.
    Dismount,
}

fn find_convoy(world: &World, source: &str) -> Option<Entity> {
    world.each_that::<Convoy>(|convoy| convoy.source == source).next().map(|found| found.0)
}

/// Releases every order of a convoy that is still open.
pub fn stop(world: &mut World, source: &str) -> Result<(), Refusal> {
    let convoy = find_convoy(world, source).ok_or_else(|| {
        Reason::UnknownName.because(format!("no convoy {source:?} has been dispatched"))
    })?;
    if !world.view::<Journeys, _>(|journeys| journeys.is_under_way(convoy)) {
        return Err(Reason::Unable.because(format!("convoy {source:?} has ended already")));
    }
    release_all(world, convoy, &Reason::Stopped.because("the convoy was told to stop"));
    Ok(())
}

pub(crate) fn release_all(world: &mut World, convoy: Entity, cause: &Refusal) {
    for order in world.related::<Orders>(convoy).collect::<Vec<_>>() {
        world.act(EndOrder(order, Err(cause.clone())));
    }
}
