//! Counts, tells the players, and ends the round.

use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Reason, Refusal, SimWorld};
use dragnet_mission::{Counters, EndRound, Round, Say};
use dragnet_radio::Jamming;

use crate::names::ANY_ESCAPEE;

pub(super) fn add(world: &mut World, counter: &str, by: i64) -> Result<(), Refusal> {
    let value = world.resource_mut::<Counters>().add(counter, by)?;
    world.record(GameEvent::CounterChanged { counter: counter.to_owned(), value });
    Ok(())
}

pub(super) fn say(world: &mut World, text: &str, to: Option<&str>) -> Result<(), Refusal> {
    world.act(Say {
        text: text.to_owned(),
        to: to.filter(|&to| to != ANY_ESCAPEE).map(str::to_owned),
    });
    Ok(())
}

pub(super) fn end(world: &mut World, outcome: &str) -> Result<(), Refusal> {
    if let Some(earlier) = world.resource::<Round>().outcome() {
        return Err(Reason::Unable.because(format!("the round has ended already, in {earlier:?}")));
    }
    world.act(EndRound { outcome: outcome.to_owned(), escaped: Vec::new() });
    Ok(())
}

pub(super) fn jam(world: &mut World, is_on: bool) -> Result<(), Refusal> {
    world.insert_resource(Jamming(is_on));
    Ok(())
}
