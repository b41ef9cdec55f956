//! Admits a convoy once every crew is seated, or releases it when that takes too long.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, GameEvent, InOrder, Intents, OrderSystems, Reason, SimCommands, StableId, Tick,
};
use dragnet_forces::{ManGuns, Roster};
use dragnet_journey::{ConvoyRules, EndOrder, Journeys, SendOn, VehicleOrder};
use dragnet_view::OrderState;

use crate::convoy::Convoy;
use crate::log::crew_counts;
use crate::release::{Admitted, player_aboard, unfitness_of};

pub(super) fn plugin(app: &mut App) {
    let is_any_seating = |orders: Query<&VehicleOrder, Without<Admitted>>| {
        orders.iter().any(|it| it.state == OrderState::Seating)
    };
    app.add_systems(Tick, admit_convoys.run_if(is_any_seating).in_set(OrderSystems::Admit));
}

fn admit_convoys(
    convoys: Query<(&StableId, Entity, &Convoy)>,
    journeys: Journeys,
    (rules, clock): (Res<ConvoyRules>, Res<Clock>),
    mut commands: Commands,
) {
    let is_seating =
        |convoy| journeys.orders_of(convoy).any(|it| it.1.state == OrderState::Seating);
    for (_, entity, convoy) in convoys.iter().filter(|it| is_seating(it.1)).in_order_of(|it| it.0) {
        let are_all_ready =
            || journeys.orders_of(entity).all(|it| is_ready(&journeys.roster, it.1));
        if clock.now() - convoy.dispatched > rules.ready_deadline.ticks() {
            commands.decide(|intents| give_up(&journeys, entity, rules.ready_deadline.0, intents));
        } else if are_all_ready() && player_aboard(&journeys, entity).is_none() {
            commands.decide(|intents| admit(&journeys, (entity, convoy), intents));
        }
    }
}

fn is_ready(roster: &Roster, order: &VehicleOrder) -> bool {
    order.in_own_seats(roster) == order.crew.len() && unfitness_of(roster, order).is_none()
}

fn admit(journeys: &Journeys, (entity, convoy): (Entity, &Convoy), intents: &mut Intents) {
    intents.push(GameEvent::ConvoyReady {
        source: convoy.source.clone(),
        crew: crew_counts(journeys, entity),
    });
    for (entity, order) in journeys.orders_of(entity) {
        intents.extend(order.vehicle_in(&journeys.roster).map(ManGuns));
        intents.insert(entity, Admitted);
        intents.push(SendOn(entity));
    }
}

/// Each order is released for its own true cause, if it has one.
fn give_up(journeys: &Journeys, convoy: Entity, deadline: f64, intents: &mut Intents) {
    let roster = &journeys.roster;
    let late = journeys.orders_of(convoy).map(|it| it.1).filter(|order| !is_ready(roster, order));
    let late: Vec<_> = late
        .map(|it| {
            format!("{} has {} of {} seated", it.name, it.in_own_seats(roster), it.crew.len())
        })
        .collect();
    let detail = match late.is_empty() {
        true => format!("the last crew was seated only after the deadline of {deadline} s"),
        false => format!("not ready within {deadline} s: {}", late.join(", ")),
    };
    for (entity, order) in journeys.orders_of(convoy) {
        let cause =
            unfitness_of(roster, order).unwrap_or_else(|| Reason::NotReady.because(&detail));
        intents.push(EndOrder(entity, Err(cause)));
    }
}
