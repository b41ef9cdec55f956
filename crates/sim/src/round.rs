//! A copy of how the escape stands.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_core::{SimWorld, Ticks};
use dragnet_forces::{Books, Inventory, Life, Person, Stock};
use dragnet_mission::{Round, Stage};
use serde::{Deserialize, Serialize};

/// The escape, and the ammunition that it has cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RoundStatus {
    /// How far it has got, or how it ended.
    pub stage: Stage,
    /// The seconds until time runs out, while it is under way.
    pub time_left: Option<f64>,
    /// The seconds until the helicopter lands, while it is on its way.
    pub helicopter_in: Option<f64>,
    /// Each escapee by name.
    pub escapees: BTreeMap<String, Life>,
    /// By both sides.
    pub rounds_fired: u64,
    /// For each base that has been given anything: how many it has of each item.
    pub stocks: BTreeMap<String, BTreeMap<String, u32>>,
}

pub(crate) fn status(world: &World) -> RoundStatus {
    let (round, until) = (world.resource::<Round>(), |due: Ticks| (due - world.now()).seconds());
    let escapees = world.each::<Person>().filter(|(_, person)| person.character.is_none());
    let stock =
        |(entity, stock): (Entity, &Stock)| Some((stock.base.clone(), items(world.get(entity)?)));
    RoundStatus {
        stage: round.stage,
        time_left: round.deadline.filter(|_| round.stage.outcome().is_none()).map(until),
        helicopter_in: round.landing.filter(|_| round.stage == Stage::Called).map(until),
        escapees: escapees
            .filter_map(|(it, _)| Some((world.label_of(it).to_owned(), *world.get(it)?)))
            .collect(),
        rounds_fired: world.resource::<Books>().fired,
        stocks: world.each::<Stock>().filter_map(stock).collect(),
    }
}

pub(crate) fn items(inventory: &Inventory) -> BTreeMap<String, u32> {
    inventory.items().map(|(item, count)| (item.to_owned(), count)).collect()
}
