//! A copy of how the escape stands.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_core::{SimWorld, Ticks};
use dragnet_forces::{Books, Inventory, Person, Stock};
use dragnet_mission::Round;
use dragnet_view::{RoundStatus, RoundStatusFields, Stage};

pub(crate) fn status(world: &World) -> RoundStatus {
    let (round, until) = (world.resource::<Round>(), |due: Ticks| (due - world.now()).seconds());
    let escapees = world.each::<Person>().filter(|(_, person)| person.character.is_none());
    let stock =
        |(entity, stock): (Entity, &Stock)| Some((stock.base.clone(), items(world.get(entity)?)));
    RoundStatusFields {
        stage: round.stage,
        time_left: round.deadline.filter(|_| round.stage.outcome().is_none()).map(until),
        helicopter_in: round.landing.filter(|_| round.stage == Stage::Called).map(until),
        escapees: escapees
            .filter_map(|(it, _)| Some((world.label_of(it).to_owned(), *world.get(it)?)))
            .collect(),
        rounds_fired: world.resource::<Books>().fired,
        stocks: world.each::<Stock>().filter_map(stock).collect(),
    }
    .into()
}

pub(crate) fn items(inventory: &Inventory) -> BTreeMap<String, u32> {
    inventory.items().map(|(item, count)| (item.to_owned(), count)).collect()
}
