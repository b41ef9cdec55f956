//! A copy of how each convoy stands, for summaries and host programs.

use bevy_ecs::prelude::*;
use dragnet_core::{SimWorld, WithParams};
use dragnet_forces::{Forces, Vehicle, seat_name};
use dragnet_journey::{Journey, Journeys, VehicleOrder, describe};
use dragnet_view::{ConvoyStatus, CrewStatus, OrderState, Phase, VehicleStatus};

use crate::cargo::Cargo;
use crate::convoy::Convoy;

/// In order of dispatch.
pub fn convoy_status(world: &World) -> Vec<ConvoyStatus> {
    let status = |journeys: &Journeys, (entity, convoy): (Entity, &Convoy)| {
        let vehicles: Vec<_> =
            journeys.orders_of(entity).map(|(_, order)| vehicle_status(journeys, order)).collect();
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
    world.view::<Journeys, _>(|journeys| {
        world.each::<Convoy>().map(|it| status(journeys, it)).collect()
    })
}

fn vehicle_status(journeys: &Journeys, order: &VehicleOrder) -> VehicleStatus {
    let roster = &journeys.roster;
    let vehicle = order.vehicle_in(roster);
    let member = |person: Entity| {
        let seat = seat_name(roster, person).map(str::to_owned);
        Some(CrewStatus { name: roster.name(person).to_owned(), life: *roster.read(person)?, seat })
    };
    VehicleStatus {
        name: order.name.clone(),
        model: vehicle.and_then(|vehicle| Some(roster.read::<Vehicle>(vehicle)?.kind.clone())),
        order: order.state,
        route_index: order.route_index,
        state: vehicle.map_or_else(|| "absent".to_owned(), |vehicle| describe(journeys, vehicle)),
        crew: order.crew_in(roster).filter_map(member).collect(),
    }
}
