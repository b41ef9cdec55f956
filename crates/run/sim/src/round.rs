//! A copy of how the escape stands.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_forces::{Books, Inventory, Removed, Side, Stock};
use dragnet_mission::{Counters, Objectives, Round, mission_status};
use dragnet_view::{RoundStatus, Stage};

pub(crate) fn status(world: &World) -> RoundStatus {
    let (round, mission) = (world.resource::<Round>(), mission_status(world));
    let landing = world.resource::<Objectives>().next_landing(world.resource());
    let escapees = world
        .each::<Side>()
        .filter(|&(it, &side)| side == Side::Escapees && world.get::<Removed>(it).is_none());
    let stock =
        |(entity, stock): (Entity, &Stock)| Some((stock.base.clone(), items(world.get(entity)?)));
    RoundStatus {
        stage: round.stage,
        time_left: mission.time_left,
        helicopter_in: landing
            .filter(|_| round.stage == Stage::Called)
            .map(|it| (it - world.now()).seconds()),
        escapees: escapees
            .filter_map(|(it, _)| Some((world.label_of(it).to_owned(), *world.get(it)?)))
            .collect(),
        rounds_fired: world.resource::<Books>().fired,
        stocks: world.each::<Stock>().filter_map(stock).collect(),
        outcome: mission.outcome.clone(),
        counters: world.resource::<Counters>().0.clone(),
        mission,
    }
}

pub(crate) fn items(inventory: &Inventory) -> BTreeMap<String, u32> {
    inventory.items().map(|(item, count)| (item.to_owned(), count)).collect()
}
