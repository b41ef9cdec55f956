//! Puts vehicles on a new course: round a dead end, or back from where their route turns round.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, RegisterState, Rounded, SimWorld, StableId, Tick};
use dragnet_driving::{Activity, Course, Driver, InColumn, REST_SPEED};
use dragnet_forces::locate;
use dragnet_physics::{Chassis, Condition, Motion};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::order::{Carries, OrderOf, orders_of};
use crate::plan::{Blocked, END_ROOM_M, Stage, WayOut, lay_stage, offsets_of, plan_detour};
use crate::status::name_barrier;
use crate::{Convoy, ConvoySystems, Order, RoutePoint, Waypoint, WaypointOf, waypoint};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Detour>("detour");
    app.add_systems(Tick, (take_detours, turn_back).chain().in_set(ConvoySystems::Divert));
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
    length: f32,
}

impl Member {
    fn join(&self, world: &mut World, column: Entity, progress: f32, park_at: f32) -> Option<()> {
        world.entity_mut(self.vehicle).insert(InColumn(column));
        world.get_mut::<Driver>(self.vehicle)?.change_course(progress);
        world.get_mut::<Order>(self.order)?.park_at = park_at;
        waypoint::relocate(world, self.order);
        Some(())
    }
}

fn turn_back(world: &mut World, waypoints: &mut QueryState<(&Waypoint, &WaypointOf)>) {
    let waiting = waypoints.iter(world).filter(|found| found.0.point.is_later());
    let mut waiting: Vec<_> = waiting.map(|(_, of)| (world.id_of(of.0), of.0)).collect();
    waiting.sort();
    for (_, vehicle) in waiting {
        begin_stage(world, vehicle);
    }
}

/// Once a column has all come to rest at the end of its course, lays the next along the rest of its route.
fn begin_stage(world: &mut World, vehicle: Entity) -> Option<()> {
    let is_parked =
        |vehicle| world.get::<Driver>(vehicle).is_some_and(|it| it.activity() == Activity::Parked);
    let order = world.related::<Carries>(vehicle).next().filter(|_| is_parked(vehicle))?;
    let members = members(world, world.get::<OrderOf>(order)?.0, vehicle, f32::MAX)?;
    let (_, old_route) = way_of(world, vehicle)?;
    let next = old_route.iter().position(RoutePoint::is_later)?;
    let is_ready = |member: &Member| {
        is_parked(member.vehicle)
            && is_at_rest(world, member.vehicle)
            && world.get::<Order>(member.order).is_some_and(|it| it.route_index == next)
    };
    members.iter().all(is_ready).then_some(())?;
    let standing = members.iter().filter_map(|member| locate(world, member.vehicle));
    let standing: Vec<_> = standing.map(|(at, heading)| (at.xz(), heading)).collect();
    let points: Vec<_> = old_route[next..].iter().map(|point| point.at.xz()).collect();
    let Stage { course, route, progress, turns } = lay_stage(world, &standing, &points).ok()?;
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

fn is_at_rest(world: &World, vehicle: Entity) -> bool {
    world.get::<Motion>(vehicle).is_some_and(|motion| motion.velocity.length() < REST_SPEED)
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
    let (course, route) =
        way_of(world, vehicle).filter(|way| !way.1.iter().any(RoutePoint::is_later))?;
    let members = members(world, convoy, vehicle, world.get::<Driver>(vehicle)?.progress())?;
    let orders = || members.iter().filter_map(|member| world.get::<Order>(member.order));
    let earlier = world.get::<Detour>(world.get::<InColumn>(vehicle)?.0);
    let mut closures = earlier.map(|detour| detour.closures.clone()).unwrap_or_default();
    closures.push(course.road_point(dead_end.progress).at);

    let blocked = Blocked {
        course,
        route,
        next_index: orders().map(Order::route_index).min()?,
        vehicles: members.iter().map(|member| (member.progress, member.length)).collect(),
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
                member.join(world, column, progress, park_at)?;
                let (who, around) = (world.label_of(member.vehicle).to_owned(), around.clone());
                let metres = Rounded(park_at - progress);
                world.record(Event::VehicleRerouted { who, around, metres, moved });
            }
        }
    }
    Some(())
}

/// Those on one vehicle's course, up to some progress, who can come and have open orders. From the front back.
fn members(world: &World, convoy: Entity, first: Entity, front: f32) -> Option<Vec<Member>> {
    let column = world.get::<InColumn>(first)?.0;
    let open = orders_of(world, convoy).filter(|(_, order)| !order.state.has_ended());
    let mut members: Vec<Member> = open
        .filter_map(|(entity, order)| {
            let vehicle = order.vehicle_in(world)?;
            let driver = world.get::<Driver>(vehicle)?;
            let can_come = vehicle == first
                || (!driver.is_stranded() && world.get(vehicle) == Some(&Condition::Sound));
            (can_come && driver.progress() <= front && world.get::<InColumn>(vehicle)?.0 == column)
                .then_some(Member {
                    order: entity,
                    vehicle,
                    progress: driver.progress(),
                    length: world.get::<Chassis>(vehicle)?.spec.length,
                })
        })
        .collect();
    members.sort_by(|a, b| b.progress.total_cmp(&a.progress));
    Some(members)
}
