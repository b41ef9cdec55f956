//! Sends a vehicle that has met a dead end, and those behind it, by another road.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, RegisterState, Rounded, SimWorld, StableId, Tick};
use dragnet_driving::{Course, Driver, InColumn};
use dragnet_physics::Chassis;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::order::{Carries, OrderOf, orders_of};
use crate::plan::{Blocked, WayOut, plan_detour};
use crate::status::name_barrier;
use crate::{Convoy, ConvoySystems, Order, RoutePoint, waypoint};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Detour>("detour");
    app.add_systems(Tick, take_detours.in_set(ConvoySystems::Divert));
}

/// Beside the course of vehicles that have left their convoy's.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Detour {
    /// The convoy's route, point for point, as it lies on this course.
    route: Vec<RoutePoint>,
    /// Where these vehicles have found the road closed.
    closures: Vec<Vec3>,
}

/// The course that a vehicle drives for its convoy, and the route on it. `None` once it has been
/// driven off by someone else.
pub(crate) fn way_of(world: &World, vehicle: Entity) -> Option<(&Course, &[RoutePoint])> {
    let column = world.get::<InColumn>(vehicle)?.0;
    let route = match world.get::<Convoy>(column) {
        Some(convoy) => &convoy.route,
        None => &world.get::<Detour>(column)?.route,
    };
    Some((world.get(column)?, route))
}

/// A vehicle that goes along, and its order.
struct Member {
    order: Entity,
    vehicle: Entity,
    progress: f32,
}

fn take_detours(world: &mut World, drivers: &mut QueryState<(&StableId, Entity, &Driver)>) {
    let stopped = drivers.iter(world).filter(|found| found.2.is_at_dead_end());
    let mut stopped: Vec<_> = stopped.map(|(&id, vehicle, _)| (id, vehicle)).collect();
    stopped.sort();
    for (_, vehicle) in stopped {
        divert(world, vehicle);
    }
}

fn divert(world: &mut World, vehicle: Entity) -> Option<()> {
    let dead_end = world.get_mut::<Driver>(vehicle)?.take_dead_end()?;
    let convoy = world.get::<OrderOf>(world.related::<Carries>(vehicle).next()?)?.0;
    let (course, route) = way_of(world, vehicle)?;
    let members = members(world, convoy, vehicle)?;
    let orders = || members.iter().filter_map(|member| world.get::<Order>(member.order));
    let earlier = world.get::<Detour>(world.get::<InColumn>(vehicle)?.0);
    let mut closures = earlier.map(|detour| detour.closures.clone()).unwrap_or_default();
    closures.push(course.road_point(dead_end.progress).at);
    let length = |vehicle| world.get::<Chassis>(vehicle).map_or(0.0, |chassis| chassis.spec.length);
    let blocked = Blocked {
        course,
        route,
        next_index: orders().map(Order::route_index).min()?,
        vehicles: members.iter().map(|member| (member.progress, length(member.vehicle))).collect(),
        park_at: orders().map(|order| order.park_at).fold(0.0, f32::max),
        destination: world.get::<Convoy>(convoy)?.destination,
        closed_at: dead_end.progress,
        closures: &closures,
        may_retreat: !dead_end.has_retreated,
    };
    match plan_detour(world, &blocked)? {
        WayOut::Retreat(metres) => world.get_mut::<Driver>(vehicle)?.retreat(metres, dead_end),
        WayOut::Detour { course, route, places, moved } => {
            let column = world.spawn_with_id((course, Detour { route, closures }));
            let around = name_barrier(world, dead_end.barrier);
            for (member, (progress, park_at)) in members.iter().zip(places) {
                world.entity_mut(member.vehicle).insert(InColumn(column));
                world.get_mut::<Driver>(member.vehicle)?.change_course(progress);
                world.get_mut::<Order>(member.order)?.park_at = park_at;
                waypoint::relocate(world, member.order);
                let (who, around) = (world.label_of(member.vehicle).to_owned(), around.clone());
                let metres = Rounded(park_at - progress);
                world.record(Event::VehicleRerouted { who, around, metres, moved });
            }
        }
    }
    Some(())
}

/// A vehicle and those behind it on its course whose orders are open, from the front back.
fn members(world: &World, convoy: Entity, first: Entity) -> Option<Vec<Member>> {
    let (column, front) = (world.get::<InColumn>(first)?.0, world.get::<Driver>(first)?.progress());
    let open = orders_of(world, convoy).filter(|(_, order)| !order.state.has_ended());
    let mut members: Vec<Member> = open
        .filter_map(|(entity, order)| {
            let vehicle = order.vehicle_in(world)?;
            let driver = world.get::<Driver>(vehicle)?;
            let can_come = vehicle == first || !driver.is_stranded();
            (can_come && driver.progress() <= front && world.get::<InColumn>(vehicle)?.0 == column)
                .then_some(Member { order: entity, vehicle, progress: driver.progress() })
        })
        .collect();
    members.sort_by(|a, b| b.progress.total_cmp(&a.progress));
    Some(members)
}
