//! A copy of how each convoy stands, for summaries and host programs.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_forces::{Vehicle, seat_name};
use dragnet_journey::{Journey, VehicleOrder, describe, orders_of};
use dragnet_view::{ConvoyStatus, CrewStatus, OrderState, Phase, VehicleStatus};

use crate::{Cargo, Convoy};

/// In order of dispatch.
pub fn convoy_status(world: &World) -> Vec<ConvoyStatus> {
    let status = |(entity, convoy): (Entity, &Convoy)| {
        let vehicles: Vec<_> =
            orders_of(world, entity).map(|(_, order)| vehicle_status(world, order)).collect();
        let phase =
            match vehicles.iter().map(|vehicle| vehicle.order).find(|order| !order.has_ended()) {
                Some(OrderState::Seating) => Phase::Seating,
                Some(_) => Phase::Travelling,
                None => Phase::Ended,
            };
        ConvoyStatus {
            source: convoy.source.clone(),
            phase,
            route: world
                .get::<Journey>(entity)
                .iter()
                .flat_map(|journey| &journey.route)
                .map(|point| point.at.to_array())
                .collect(),
            vehicles,
            cargo: world.get::<Cargo>(entity).map(|cargo| cargo.status).unwrap_or_default(),
        }
    };
    world.each::<Convoy>().map(status).collect()
}

fn vehicle_status(world: &World, order: &VehicleOrder) -> VehicleStatus {
    let vehicle = order.vehicle_in(world);
    let member = |person: Entity| {
        let seat = seat_name(world, person).map(str::to_owned);
        Some(CrewStatus {
            name: world.label_of(person).to_owned(),
            life: *world.get(person)?,
            seat,
        })
    };
    VehicleStatus {
        name: order.name.clone(),
        model: vehicle.and_then(|vehicle| Some(world.get::<Vehicle>(vehicle)?.kind.clone())),
        order: order.state,
        route_index: order.route_index,
        state: vehicle.map_or_else(|| "absent".to_owned(), |vehicle| describe(world, vehicle)),
        crew: order.crew_in(world).filter_map(member).collect(),
    }
}
