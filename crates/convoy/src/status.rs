//! A copy of how each convoy stands, for summaries and host programs.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_driving::{Activity, Barrier, Driver, Intent};
use dragnet_forces::{Life, Vehicle, driver_of, is_active, seat_name};
use dragnet_physics::{Condition, Motion};
use serde::{Deserialize, Serialize};

use crate::order::{Carries, orders_of};
use crate::wheel::waits_for_crew;
use crate::{Cargo, CargoStatus, Convoy, Order, OrderState};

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
            route: convoy.route.iter().map(|point| point.at.to_array()).collect(),
            vehicles,
            cargo: world.get::<Cargo>(entity).map(|cargo| cargo.status).unwrap_or_default(),
        }
    };
    world.each::<Convoy>().map(status).collect()
}

fn vehicle_status(world: &World, order: &Order) -> VehicleStatus {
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

/// What a vehicle is doing, or why it stands.
pub fn describe(world: &World, vehicle: Entity) -> String {
    let has_driver = driver_of(world, vehicle).is_some_and(|person| is_active(world, person));
    let order = world.related::<Carries>(vehicle).find_map(|order| world.get::<Order>(order));
    let (is_waiting, order) =
        (order.is_some_and(|order| waits_for_crew(world, order)), order.map(Order::state));
    let driving = world
        .get::<Driver>(vehicle)
        .filter(|driver| matches!(driver.intent(), Intent::Drive { .. }));
    let words = match (world.get::<Condition>(vehicle), driving.map(Driver::activity), order) {
        (Some(Condition::Destroyed), ..) => "destroyed",
        (Some(Condition::Immobilised), ..) => "immobilised",
        _ if world.get::<Motion>(vehicle).is_some_and(Motion::is_overturned) => "overturned",
        (_, Some(Activity::BlockedBy(barrier)), _) => {
            return format!("blocked by {}", name_barrier(world, barrier));
        }
        (_, Some(Activity::YieldingTo(other)), _) => {
            return format!("yielding to {}", name_barrier(world, Barrier::Body(other)));
        }
        (_, Some(Activity::TurningRound), _) => "turning round",
        (_, Some(Activity::Driving), _) => "driving",
        (_, Some(Activity::KeepingDistance(_)), _) => "keeping distance",
        (_, Some(Activity::WaitingForFollower(_)), _) => "waiting for follower",
        (_, Some(Activity::Passing), _) => "passing",
        (_, Some(Activity::Recovering), _) if driving.is_some_and(Driver::is_stranded) => "stuck",
        (_, Some(Activity::Recovering), _) => "recovering",
        (.., Some(OrderState::Held)) => "held",
        (_, Some(Activity::Parked), _) | (.., None | Some(OrderState::Arrived)) => "parked",
        (.., Some(OrderState::Seating)) => "seating",
        (.., Some(OrderState::Released(_))) => "released",
        (.., Some(OrderState::Moving)) if is_waiting => "waiting for crew",
        (.., Some(OrderState::Moving)) if has_driver => "driving",
        (.., Some(OrderState::Moving)) => "no driver",
    };
    words.to_owned()
}

pub(crate) fn name_barrier(world: &World, barrier: Barrier) -> String {
    match barrier {
        Barrier::Body(id) => {
            world.entity_of(id).map_or("", |other| world.label_of(other)).to_owned()
        }
        Barrier::Scenery(scenery) => scenery.phrase(),
        Barrier::Water => "water".to_owned(),
        Barrier::SteepGround => "steep ground".to_owned(),
        Barrier::MapEdge => "the edge of the map".to_owned(),
    }
}
