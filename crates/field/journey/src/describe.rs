//! Says in a few words what a vehicle is doing.

use bevy_ecs::prelude::*;
use dragnet_driving::{Activity, Barrier, Driver, Intent};
use dragnet_forces::{Forces, Roster, driver_of, is_active};
use dragnet_physics::{Condition, Motion};
use dragnet_view::OrderState;

use crate::journeys::Journeys;
use crate::order::Stand;

/// What a vehicle is doing, or why it stands.
pub fn describe(journeys: &Journeys, vehicle: Entity) -> String {
    let (roster, order) = (&journeys.roster, journeys.order_for(vehicle));
    let has_driver = driver_of(roster, vehicle).is_some_and(|person| is_active(roster, person));
    let is_waiting = order.is_some_and(|(entity, order)| journeys.waits_for_crew(entity, order));
    let is_across = journeys.stand_of(vehicle) == Some(Stand::Across);
    // Only an order that is kept is told of once it has ended.
    let order =
        order.filter(|it| journeys.is_strict(it.0) || !it.1.state.has_ended()).map(|it| it.1.state);
    let driving = journeys.driver(vehicle).filter(|it| matches!(it.intent(), Intent::Drive { .. }));
    let words = match (roster.read::<Condition>(vehicle), driving.map(Driver::activity), order) {
        (Some(Condition::Destroyed), ..) => "destroyed",
        (Some(Condition::Immobilised), ..) => "immobilised",
        _ if roster.read::<Motion>(vehicle).is_some_and(Motion::is_overturned) => "overturned",
        _ if is_across => "blocking",
        (_, Some(Activity::BlockedBy(barrier)), _) => {
            return format!("blocked by {}", name_barrier(roster, barrier));
        }
        (_, Some(Activity::YieldingTo(other)), _) => {
            return format!("yielding to {}", name_barrier(roster, Barrier::Body(other)));
        }
        (_, Some(Activity::Pushing(other)), _) => {
            return format!("pushing {}", name_barrier(roster, Barrier::Body(other)));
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
        _ => "no driver",
    };
    words.to_owned()
}

pub(crate) fn name_barrier(roster: &Roster, barrier: Barrier) -> String {
    match barrier {
        Barrier::Body(id) => roster.find(id).map_or("", |other| roster.name(other)).to_owned(),
        Barrier::Scenery(scenery) => scenery.phrase(),
        Barrier::Water => "water".to_owned(),
        Barrier::SteepGround => "steep ground".to_owned(),
        Barrier::MapEdge => "the edge of the map".to_owned(),
    }
}
