//! The one move waypoint that a vehicle owns.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Reason, RegisterState, SimWorld, Ticks};
use dragnet_forces::{Fault, Faults};
use dragnet_view::OrderState;
use serde::{Deserialize, Serialize};

use crate::way::way_of;
use crate::{RoutePoint, VehicleOrder, end_order};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Waypoint>("waypoint").register_link::<WaypointOf>("waypoint_of");
}

#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Waypoint {
    pub point: RoutePoint,
    /// Whether it is the vehicle's parking place.
    pub is_last: bool,
    /// How long this leg has taken.
    pub leg_time: Ticks,
}

/// Links a waypoint to its vehicle.
#[derive(Component)]
#[relationship(relationship_target = Waypoints)]
pub struct WaypointOf(pub Entity);

/// A list, not a single link, so that a second waypoint would show instead of hiding the first.
#[derive(Component)]
#[relationship_target(relationship = WaypointOf, linked_spawn)]
pub struct Waypoints(Vec<Entity>);

/// Gives an order the waypoint at its route index, in place of any other, and says whether it
/// could. A failure releases the order.
pub fn send_on(world: &mut World, entity: Entity) -> bool {
    take_away(world, entity);
    let Some((vehicle, waypoint)) = next_waypoint(world, entity) else { return false };
    if Faults::strikes(world, Fault::Waypoint(world.label_of(vehicle).to_owned())) {
        end_order(
            world,
            entity,
            Err(Reason::WaypointFailed.because("its next waypoint could not be created")),
        );
        return false;
    }
    world.spawn_with_id((waypoint, WaypointOf(vehicle)));
    if let Some(mut order) = world.get_mut::<VehicleOrder>(entity) {
        order.state = OrderState::Moving;
    }
    true
}

/// Moves an order's waypoint after a change of course or parking place. Its clock runs on.
pub(crate) fn relocate(world: &mut World, order: Entity) -> Option<()> {
    let (vehicle, Waypoint { point, .. }) = next_waypoint(world, order)?;
    let waypoint = world.related::<Waypoints>(vehicle).next()?;
    world.get_mut::<Waypoint>(waypoint)?.point = point;
    Some(())
}

pub fn take_away(world: &mut World, order: Entity) {
    if let Some(vehicle) =
        world.get::<VehicleOrder>(order).and_then(|order| order.vehicle_in(world))
    {
        world.entity_mut(vehicle).despawn_related::<Waypoints>();
    }
}

fn next_waypoint(world: &World, entity: Entity) -> Option<(Entity, Waypoint)> {
    let order = world.get::<VehicleOrder>(entity)?;
    let vehicle = order.vehicle_in(world)?;
    let (course, route) = way_of(world, vehicle)?;
    let (point, is_last) = (*route.get(order.route_index)?, order.route_index + 1 == route.len());
    // Those at the back park short of the route's last few points.
    let point = match !point.is_later() && (is_last || point.progress > order.park_at) {
        true => RoutePoint::on(course, order.park_at),
        false => point,
    };
    Some((vehicle, Waypoint { point, is_last, leg_time: Ticks(0) }))
}
