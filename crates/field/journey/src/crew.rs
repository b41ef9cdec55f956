//! A group's part in a journey.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_forces::{CrewOf, Group, Record, Seat, kind_of};
use dragnet_signals::{CrewAddress, Duty};

use crate::order::{is_convoys, order_for};
use crate::{Journey, OrderOf, Orders, Tactics, VehicleOrder, change_of_crew};

/// What a crew's status says of its order; `None` for a group that is no crew.
pub fn crew_duty(world: &World, group: Entity) -> Option<Duty> {
    let (entity, order) = convoy_order_of(world, group)?;
    let is_original = change_of_crew(world, order).is_none();
    Some(Duty::Crew {
        address: address(world, entity, group)?,
        is_original,
        dismounts: !infantry_of(world, group).is_empty(),
        order: order.as_reported(),
    })
}

/// Those of a crew who get out on a hold: all who were given neither the wheel nor a gun, if the
/// convoy's tactics say so and there are enough for two teams.
pub fn infantry_of(world: &World, group: Entity) -> Vec<Entity> {
    let listed = || {
        let (entity, order) = convoy_order_of(world, group)?;
        let tactics = world.get::<Journey>(world.get::<OrderOf>(entity)?.0)?.tactics;
        let seats = &kind_of(world, order.vehicle_in(world)?)
            .filter(|_| tactics == Tactics::Dismount)?
            .seats;
        let posts = order.crew.iter().filter(|(_, Seat(seat))| !seats[*seat].is_crews());
        Some(posts.filter_map(|post| world.entity_of(post.0)).collect::<Vec<_>>())
    };
    listed().filter(|infantry| infantry.len() >= 2).unwrap_or_default()
}

/// The order of a crew's vehicle.
pub fn order_of(world: &World, group: Entity) -> Option<(Entity, &VehicleOrder)> {
    order_for(world, world.get::<CrewOf>(group)?.0)
}

/// The same, while that is the order that it was dispatched with.
pub fn convoy_order_of(world: &World, group: Entity) -> Option<(Entity, &VehicleOrder)> {
    order_of(world, group).filter(|&(order, _)| is_convoys(world, order))
}

/// By the group's ledger record, and the order's place in its convoy.
pub fn address(world: &World, order: Entity, group: Entity) -> Option<CrewAddress> {
    let Record::Convoy { source } = &world.get::<Group>(group)?.record else { return None };
    let index =
        world.related::<Orders>(world.get::<OrderOf>(order)?.0).position(|other| other == order)?;
    Some(CrewAddress { source: source.clone(), index })
}
