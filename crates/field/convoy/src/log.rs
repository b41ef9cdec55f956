//! Writes how a convoy's orders go to the journal. Those of other units are too many to be of use.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Log, Refusal};
use dragnet_journey::{Journeys, OrderEnded, OrderOf, VehicleOrder, WaypointReached};
use dragnet_view::OrderState;

use crate::convoy::Convoy;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(note_waypoint).add_observer(note_end);
}

pub(crate) fn crew_counts(journeys: &Journeys, convoy: Entity) -> Vec<usize> {
    journeys.orders_of(convoy).map(|(_, order)| order.in_own_seats(&journeys.roster)).collect()
}

fn note_waypoint(
    reached: On<WaypointReached>,
    orders: Query<(&VehicleOrder, &OrderOf)>,
    convoys: Query<(), With<Convoy>>,
    mut log: Log,
) {
    if let Some((order, _)) = orders.get(reached.0).ok().filter(|it| convoys.contains(it.1.0)) {
        log.record(GameEvent::WaypointReached { who: order.name.clone(), index: reached.1 });
    }
}

/// The last order to end ends the convoy.
fn note_end(ended: On<OrderEnded>, journeys: Journeys, convoys: Query<&Convoy>, mut log: Log) {
    let Some((order, (entity, _))) = journeys.order(ended.0).zip(journeys.journey_of(ended.0))
    else {
        return;
    };
    let Ok(Convoy { source, .. }) = convoys.get(entity) else { return };
    let who = order.name.clone();
    log.record(match ended.1.clone() {
        Ok(()) => GameEvent::VehicleArrived { who },
        Err(Refusal { reason, detail, .. }) => GameEvent::VehicleReleased { who, reason, detail },
    });
    if !journeys.is_under_way(entity) {
        let (source, crew) = (source.clone(), crew_counts(&journeys, entity));
        let arrived =
            journeys.orders_of(entity).filter(|it| it.1.state == OrderState::Arrived).count();
        log.record(GameEvent::ConvoyEnded {
            source,
            arrived,
            released: crew.len() - arrived,
            crew,
        });
    }
}
