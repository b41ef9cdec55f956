//! Counts, and tells the players.

use bevy_ecs::prelude::*;
use dragnet_core::{Event, Refusal, SimWorld};
use dragnet_mission::Counters;

use crate::ANY_ESCAPEE;

pub(super) fn add(world: &mut World, counter: &str, by: i64) -> Result<(), Refusal> {
    let value = world.resource_mut::<Counters>().add(counter, by)?;
    world.record(Event::CounterChanged { counter: counter.to_owned(), value });
    Ok(())
}

pub(super) fn say(world: &mut World, text: &str, to: Option<&str>) -> Result<(), Refusal> {
    dragnet_mission::say(world, text, to.filter(|&to| to != ANY_ESCAPEE));
    Ok(())
}
