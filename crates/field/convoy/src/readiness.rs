//! Admits a convoy once every crew is seated, or releases it when that takes too long.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, OrderSystems, Reason, SimWorld, Tick};
use dragnet_forces::man_guns;
use dragnet_journey::{
    Armed, ConvoyRules, OrderOf, VehicleOrder, crew_counts, end_order, orders_of, player_aboard,
    send_on, unfitness_of,
};
use dragnet_view::OrderState;

use crate::Convoy;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Tick, admit_convoys.in_set(OrderSystems::Admit));
}

fn admit_convoys(
    world: &mut World,
    orders: &mut QueryState<(&VehicleOrder, &OrderOf), Without<Armed>>,
) {
    let seating = orders.iter(world).filter(|(order, _)| order.state == OrderState::Seating);
    let convoys: BTreeMap<_, _> = seating.map(|(_, of)| (world.id_of(of.0), of.0)).collect();
    for convoy in convoys.into_values() {
        let Some(task) = world.get::<Convoy>(convoy) else { continue };
        let waited = world.now() - task.dispatched;
        if waited > world.resource::<ConvoyRules>().ready_deadline.ticks() {
            give_up(world, convoy);
        } else if orders_of(world, convoy).all(|(_, order)| is_ready(world, order))
            && player_aboard(world, convoy).is_none()
        {
            admit(world, convoy);
        }
    }
}

fn is_ready(world: &World, order: &VehicleOrder) -> bool {
    order.in_own_seats(world) == order.crew.len() && unfitness_of(world, order).is_none()
}

fn admit(world: &mut World, convoy: Entity) {
    let source = world.get::<Convoy>(convoy).map(|task| task.source.clone()).unwrap_or_default();
    world.record(Event::ConvoyReady { source, crew: crew_counts(world, convoy) });
    let orders: Vec<_> =
        orders_of(world, convoy).map(|(entity, order)| (entity, order.vehicle_in(world))).collect();
    for (order, vehicle) in orders {
        vehicle.into_iter().for_each(|vehicle| man_guns(world, vehicle));
        world.entity_mut(order).insert(Armed);
        send_on(world, order);
    }
}

/// Each order is released for its own true cause, if it has one.
fn give_up(world: &mut World, convoy: Entity) {
    let late = orders_of(world, convoy).filter(|(_, order)| !is_ready(world, order));
    let late: Vec<String> = late
        .map(|(_, order)| {
            format!(
                "{} has {} of {} seated",
                order.name,
                order.in_own_seats(world),
                order.crew.len()
            )
        })
        .collect();
    let deadline = world.resource::<ConvoyRules>().ready_deadline.0;
    let detail = match late.is_empty() {
        true => format!("the last crew was seated only after the deadline of {deadline} s"),
        false => format!("not ready within {deadline} s: {}", late.join(", ")),
    };
    let causes: Vec<_> = orders_of(world, convoy)
        .map(|(entity, order)| (entity, unfitness_of(world, order)))
        .collect();
    for (order, cause) in causes {
        end_order(world, order, Err(cause.unwrap_or_else(|| Reason::NotReady.because(&detail))));
    }
}
