//! Sends a column back from where its authored route turns round.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{OrderSystems, SimWorld, TICKS_PER_SECOND, Tick};
use dragnet_driving::{Activity, Driver};
use dragnet_forces::locate;
use dragnet_physics::Motion;
use glam::Vec3Swizzles;

use crate::column::{Member, members};
use crate::order::Carries;
use crate::plan::{END_ROOM_M, Stretch, lay_stretch, offsets_of};
use crate::way::{Detour, way_of};
use crate::{OrderOf, RoutePoint, VehicleOrder, Waypoint, WaypointOf};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Tick, turn_back.in_set(OrderSystems::TurnBack));
}

fn turn_back(world: &mut World, waypoints: &mut QueryState<(&Waypoint, &WaypointOf)>) {
    if !world.now().0.is_multiple_of(TICKS_PER_SECOND) {
        return;
    }
    let waiting = waypoints.iter(world).filter(|found| found.0.point.is_later());
    let mut waiting: Vec<_> = waiting.map(|(_, of)| (world.id_of(of.0), of.0)).collect();
    waiting.sort();
    for (_, vehicle) in waiting {
        begin_stretch(world, vehicle);
    }
}

/// Once a column has all come to rest at the end of its course, lays the next along the rest of its route.
fn begin_stretch(world: &mut World, vehicle: Entity) -> Option<()> {
    let is_parked =
        |vehicle| world.get::<Driver>(vehicle).is_some_and(|it| it.activity() == Activity::Parked);
    let order = world.related::<Carries>(vehicle).next().filter(|_| is_parked(vehicle))?;
    let members = members(world, world.get::<OrderOf>(order)?.0, vehicle, f32::MAX)?;
    let (_, old_route) = way_of(world, vehicle)?;
    let next = old_route.iter().position(RoutePoint::is_later)?;
    let is_ready = |member: &Member| {
        is_parked(member.vehicle)
            && world.get(member.vehicle).is_some_and(Motion::is_at_rest)
            && world.get::<VehicleOrder>(member.order).is_some_and(|it| it.route_index == next)
    };
    members.iter().all(is_ready).then_some(())?;
    let standing = members.iter().filter_map(|member| locate(world, member.vehicle));
    let standing: Vec<_> = standing.map(|(at, heading)| (at.xz(), heading)).collect();
    let points: Vec<_> = old_route[next..].iter().map(|point| point.at.xz()).collect();
    let Stretch { course, route, progress, turns } = lay_stretch(world, &standing, &points).ok()?;
    let lengths: Vec<f32> = members.iter().map(|member| member.length).collect();
    let (first_place, offsets) =
        (course.line().length() - END_ROOM_M, offsets_of(world, &lengths, turns));
    let route = [&old_route[..next], &route].concat();
    let column = world.spawn_with_id((course, Detour { route, closures: Vec::new() }));
    for ((member, progress), offset) in members.iter().zip(progress).zip(offsets) {
        member.join(world, column, progress, (first_place - offset).max(progress))?;
    }
    Some(())
}
