//! The one move waypoint that a vehicle owns.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Reason, SimCommands, Ticks};
use dragnet_driving::Course;
use dragnet_forces::{Fault, Faults};
use dragnet_view::OrderState;

use crate::journeys::Journeys;
use crate::layout::RoutePoint;
use crate::order::{OrderFor, VehicleOrder, Waypoint, WaypointOf, Waypoints};
use crate::release::EndOrder;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(send_on).add_observer(relocate).add_observer(hold);
}

/// Gives an order the waypoint at its route index, in place of any other. A failure releases it.
#[derive(Event)]
pub struct SendOn(pub Entity);

/// Takes an order's waypoint away, until it is sent on.
#[derive(Event)]
pub struct Hold(pub Entity);

/// Moves an order's waypoint after a change of course or parking place. Its clock runs on.
#[derive(Event)]
pub(crate) struct Relocate(pub Entity);

fn send_on(
    intent: On<SendOn>,
    journeys: Journeys,
    mut faults: ResMut<Faults>,
    mut commands: Commands,
) {
    let SendOn(entity) = *intent;
    let Some((vehicle, order)) = with_vehicle(&journeys, entity) else { return };
    commands.entity(vehicle).despawn_related::<Waypoints>();
    let Some(waypoint) = journeys.way_of(vehicle).and_then(|way| next_waypoint(order, way)) else {
        return;
    };
    if faults.strikes(&Fault::Waypoint(order.name.clone())) {
        let cause = Reason::WaypointFailed.because("its next waypoint could not be created");
        return commands.trigger(EndOrder(entity, Err(cause)));
    }
    commands.spawn_with_id((waypoint, WaypointOf(vehicle)));
    commands
        .entity(entity)
        .entry::<VehicleOrder>()
        .and_modify(|mut it| it.state = OrderState::Moving);
}

fn hold(
    intent: On<Hold>,
    mut orders: Query<(&mut VehicleOrder, &OrderFor)>,
    mut commands: Commands,
) {
    if let Ok((mut order, &OrderFor(vehicle))) = orders.get_mut(intent.0) {
        order.state = OrderState::Held;
        commands.entity(vehicle).despawn_related::<Waypoints>();
    }
}

fn relocate(
    intent: On<Relocate>,
    journeys: Journeys,
    owned: Query<&Waypoints>,
    mut waypoints: Query<&mut Waypoint>,
) {
    if let Some((vehicle, order)) = with_vehicle(&journeys, intent.0)
        && let Some(next) = journeys.way_of(vehicle).and_then(|way| next_waypoint(order, way))
        && let Some(own) = owned.get(vehicle).ok().and_then(|own| own.iter().next())
        && let Ok(mut waypoint) = waypoints.get_mut(own)
    {
        waypoint.point = next.point;
    }
}

fn with_vehicle<'a>(journeys: &'a Journeys, order: Entity) -> Option<(Entity, &'a VehicleOrder)> {
    let order = journeys.order(order)?;
    Some((order.vehicle_in(&journeys.roster)?, order))
}

fn next_waypoint(
    order: &VehicleOrder,
    (course, route): (&Course, &[RoutePoint]),
) -> Option<Waypoint> {
    let (point, is_last) = (*route.get(order.route_index)?, order.route_index + 1 == route.len());
    // Those at the back park short of the route's last few points.
    let point = match !point.is_later() && (is_last || point.progress > order.park_at) {
        true => RoutePoint::on(course, order.park_at),
        false => point,
    };
    Some(Waypoint { point, is_last, leg_time: Ticks(0) })
}
