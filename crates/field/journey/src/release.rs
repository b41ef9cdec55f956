//! Ends orders, and releases those whose vehicles can no longer be driven.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Directory, OrderSystems, Reason, Refusal, Tick};
use dragnet_forces::{Forces, PlayerControlled, can_drive, is_active, occupants_of};
use dragnet_physics::{Condition, Motion};
use dragnet_view::OrderState;

use crate::changes::{Changes, is_review_due};
use crate::journeys::Journeys;
use crate::order::{Carries, Journey, Strict, VehicleOrder, Waypoints};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(end_order).add_observer(pull_up);
    app.add_systems(Tick, review_orders.run_if(is_review_due).in_set(OrderSystems::Review));
}

/// Ends an order that is still open: it has arrived, or is released.
#[derive(Event)]
pub struct EndOrder(pub Entity, pub Result<(), Refusal>);

/// An order has just ended in that way.
#[derive(Event)]
pub struct OrderEnded(pub Entity, pub Result<(), Refusal>);

/// Has a vehicle brake to a stop on its course.
#[derive(Event)]
pub struct PullUp(pub Entity);

fn end_order(
    intent: On<EndOrder>,
    mut orders: Query<&mut VehicleOrder>,
    directory: Res<Directory>,
    mut commands: Commands,
) {
    let EndOrder(entity, outcome) = &*intent;
    let Some(mut order) = orders.get_mut(*entity).ok().filter(|it| !it.state.has_ended()) else {
        return;
    };
    order.state = outcome
        .as_ref()
        .map_or_else(|it| OrderState::Released(it.reason), |()| OrderState::Arrived);
    if let Some(vehicle) = order.vehicle.and_then(|id| directory.entity(id)) {
        commands.entity(vehicle).despawn_related::<Waypoints>();
    }
    commands.trigger(OrderEnded(*entity, outcome.clone()));
}

fn pull_up(intent: On<PullUp>, vehicles: Query<&Carries>, mut commands: Commands) {
    if let Some(order) = vehicles.get(intent.0).ok().and_then(|own| own.iter().next()) {
        commands.trigger(EndOrder(order, Ok(())));
    }
}

fn review_orders(
    loose: Query<Entity, (With<Journey>, Without<Strict>)>,
    journeys: Journeys,
    mut changes: ResMut<Changes>,
    mut commands: Commands,
) {
    changes.to_review = false;
    let open = loose.iter().flat_map(|journey| journeys.open_orders_of(journey));
    for (order, _) in open.filter(|it| !is_drivable(&journeys.roster, it.1)) {
        commands.trigger(EndOrder(order, Err(Reason::Unable.because("it cannot be driven"))));
    }
}

/// Whether a unit can send a vehicle anywhere: it is sound, no player is in it, and one of its own
/// who is aboard can drive.
pub fn is_drivable(forces: &impl Forces, order: &VehicleOrder) -> bool {
    let Some(vehicle) = order.vehicle_in(forces) else { return false };
    let aboard = || occupants_of(forces, vehicle);
    let is_player = |it| forces.has::<PlayerControlled>(it) && is_active(forces, it);
    let is_own = |it| forces.id(it).is_some_and(|id| order.crew.iter().any(|post| post.0 == id));
    forces.read(vehicle) == Some(&Condition::Sound)
        && forces.read::<Motion>(vehicle).is_some_and(|motion| !motion.is_overturned())
        && !aboard().any(is_player)
        && aboard().any(|it| is_own(it) && can_drive(forces, it))
}
