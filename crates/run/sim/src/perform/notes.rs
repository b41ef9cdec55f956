//! Counts, tells the players or HQ, and ends the round.

use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Reason, Refusal, SimWorld, WithParams};
use dragnet_mission::{Counters, EndRound, Round, Say};
use dragnet_radio::{FixedRadios, Jamming};
use dragnet_signals::{News, Observation};
use glam::Vec3Swizzles;

use crate::names::ANY_ESCAPEE;
use crate::position::Position;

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

/// Its radio is named for where it stands.
pub(super) fn report(
    world: &mut World,
    (from, seen): (&Position, &Position),
    spread: f32,
) -> Result<(), Refusal> {
    let (antenna, at) = (from.resolve(world)?.xz(), seen.resolve(world)?.xz());
    let (name, time) = (format!("{:.0},{:.0}", antenna.x + 0.0, antenna.y + 0.0), world.now());
    world.with::<FixedRadios, _>(|radios, _| match spread > 0.0 {
        true => radios.send_news(
            ("sensor", &name),
            antenna,
            News::Tip { seen: Observation { at, time }, spread },
        ),
        false => radios.send_sighting((&name, antenna), at, (false, 1)),
    });
    Ok(())
}
