//! A copy of how each convoy stands, for summaries and host programs.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_forces::{Life, Vehicle, seat_name};
use dragnet_journey::{Journey, OrderState, VehicleOrder, describe, orders_of};
use serde::{Deserialize, Serialize};

use crate::{Cargo, CargoStatus, Convoy};

/// Where a convoy's task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    /// The crews are taking their seats.
    Seating,
    /// At least one order is neither arrived nor released.
    Travelling,
    /// Every order is arrived or released.
    Ended,
}

/// One dispatched convoy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ConvoyStatus {
    /// The source ID that it was dispatched under.
    pub source: String,
    /// Where its task stands.
    pub phase: Phase,
    /// The route's points.
    pub route: Vec<[f32; 3]>,
    /// From the lead back.
    pub vehicles: Vec<VehicleStatus>,
    /// What came of loading the ammunition truck.
    pub cargo: CargoStatus,
}

/// One vehicle of a convoy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VehicleStatus {
    /// Such as `supply/0`.
    pub name: String,
    /// Its name in the catalog; `None` if it was never created.
    pub model: Option<String>,
    /// Where its order stands.
    pub order: OrderState,
    /// The count of waypoints that it has reached, and so the index of its next.
    pub route_index: usize,
    /// What it is doing, or why it stands.
    pub state: String,
    /// Its original crew.
    pub crew: Vec<CrewStatus>,
}

/// One member of a crew.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CrewStatus {
    /// Such as `supply/0/gunner`.
    pub name: String,
    /// Whether he lives and is free.
    pub life: Life,
    /// The seat that he is in now.
    pub seat: Option<String>,
}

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
