//! Says in a few words what a vehicle is doing.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_driving::{Activity, Barrier, Driver, Intent};
use dragnet_forces::{driver_of, is_active};
use dragnet_physics::{Condition, Motion};
use dragnet_view::OrderState;

use crate::order::{is_convoys, order_for};
use crate::stand::Stand;
use crate::wheel::waits_for_crew;

/// What a vehicle is doing, or why it stands.
pub fn describe(world: &World, vehicle: Entity) -> String {
    let has_driver = driver_of(world, vehicle).is_some_and(|person| is_active(world, person));
    let order = order_for(world, vehicle);
    let is_waiting = order.is_some_and(|(entity, order)| waits_for_crew(world, entity, order));
    let is_across = order.is_some_and(|(entity, _)| world.get(entity) == Some(&Stand::Across));
    // Only a convoy's order is told of once it has ended.
    let order =
        order.filter(|it| is_convoys(world, it.0) || !it.1.state.has_ended()).map(|it| it.1.state);
    let driving = world
        .get::<Driver>(vehicle)
        .filter(|driver| matches!(driver.intent(), Intent::Drive { .. }));
    let words = match (world.get::<Condition>(vehicle), driving.map(Driver::activity), order) {
        (Some(Condition::Destroyed), ..) => "destroyed",
        (Some(Condition::Immobilised), ..) => "immobilised",
        _ if world.get::<Motion>(vehicle).is_some_and(Motion::is_overturned) => "overturned",
        _ if is_across => "blocking",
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
        _ => "no driver",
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
