//! Follows each leg to its end: the waypoint is reached, or the deadline passes.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Chains, Event, OrderSystems, Reason, SimWorld, StableId, Tick, Ticks};
use dragnet_driving::{Activity, Driver, Intent};
use dragnet_forces::{driver_of, locate};
use dragnet_physics::{Chassis, Motion};
use glam::{Vec3, Vec3Swizzles};

use crate::order::{Carries, is_convoys, orders_of};
use crate::plan::parking_radius;
use crate::waypoint::relocate;
use crate::{
    ConvoyRules, Journey, OrderOf, RoutePoint, VehicleOrder, Waypoint, WaypointOf, Waypoints,
    describe, end_order, send_on,
};

/// The way to a waypoint may be this many times the reach radius, which allows for a bend and
/// rules out the far leg of a hairpin.
const WINDING: f32 = 1.25;
const LONGEST_QUEUE: usize = 24;
/// A vehicle that has parked further than this from its place has taken another.
const OFF_PLACE_M: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Tick, (time_legs, follow_legs).chain().in_set(OrderSystems::Advance));
}

/// The only test of a waypoint. A driver has none of his own, and drives on until it is passed.
pub fn is_reached(point: RoutePoint, (driver_at, progress): (Vec3, f32), radius: f32) -> bool {
    driver_at.xz().distance(point.at.xz()) <= radius && is_near_by_road(point, progress, radius)
}

fn is_near_by_road(point: RoutePoint, progress: f32, radius: f32) -> bool {
    point.progress - progress <= radius * WINDING
}

/// The order whose vehicle has just come to rest in its parking place.
#[derive(bevy_ecs::event::Event)]
pub struct Arrived(pub Entity);

enum Leg {
    Open,
    Reached,
    Overdue(String),
}

/// A leg's clock stands while its vehicle waits on a held one.
fn time_legs(
    mut legs: Query<(&mut Waypoint, &WaypointOf)>,
    drivers: Query<(&StableId, Entity, &Driver)>,
) {
    let (mut heads, mut queueing, mut paused) = (Vec::new(), Vec::new(), Vec::new());
    for (&id, vehicle, driver) in &drivers {
        match (driver.intent(), driver.activity().cause()) {
            (Intent::Halt, _) => heads.push(id),
            (_, Some(cause)) => queueing.push((cause, id, vehicle)),
            _ => {}
        }
    }
    let bucket = |id: StableId| id.0 as usize % Chains::COUNT;
    let behind = Chains::new(queueing.iter().map(|waiting| Some(bucket(waiting.0))));
    while let Some(head) = heads.pop() {
        let waiting = behind.get(bucket(head)).map(|index| queueing[index]);
        for (_, id, vehicle) in waiting.filter(|waiting| waiting.0 == head) {
            heads.push(id);
            paused.push(vehicle);
        }
    }
    paused.sort_unstable();
    for (mut waypoint, _) in legs.iter_mut().filter(|(_, of)| paused.binary_search(&of.0).is_err())
    {
        waypoint.leg_time = waypoint.leg_time + Ticks(1);
    }
}

fn follow_legs(
    world: &mut World,
    legs: &mut QueryState<(&Waypoint, &WaypointOf)>,
    drivers: &mut QueryState<(&Driver, &Carries)>,
) {
    let (rules, drivers) = (*world.resource::<ConvoyRules>(), drivers.query(world));
    let deadline = rules.leg_deadline.ticks();
    let may_end = |(waypoint, vehicle): (&Waypoint, &WaypointOf)| {
        let (driver, carries) = drivers.get(vehicle.0).ok()?;
        (driver.activity() == Activity::Parked
            || waypoint.leg_time >= deadline
            || is_near_by_road(waypoint.point, driver.progress(), rules.reach_radius))
        .then_some(())?;
        carries.iter().next().map(|order| (world.id_of(order), order, vehicle.0))
    };
    let mut due: Vec<_> = legs.iter(world).filter_map(may_end).collect();
    due.sort();
    for (_, order, vehicle) in due {
        settle(world, order, vehicle);
        let waypoint = world.related::<Waypoints>(vehicle).find_map(|it| world.get::<Waypoint>(it));
        let Some(&waypoint) = waypoint else { continue };
        match judge(world, (order, vehicle), &waypoint) {
            Some(Leg::Reached) => advance(world, order, waypoint.is_last),
            Some(Leg::Overdue(detail)) => {
                end_order(world, order, Err(Reason::LegTimeout.because(detail)))
            }
            Some(Leg::Open) | None => {}
        }
    }
}

/// A driver who cannot get to his parking place takes the nearest that he can, and it becomes his.
fn settle(world: &mut World, entity: Entity, vehicle: Entity) -> Option<()> {
    let driver = world.get::<Driver>(vehicle)?;
    let (progress, planned) = (driver.progress(), world.get::<VehicleOrder>(entity)?.park_at);
    if driver.activity() == Activity::Parked
        && (progress - planned).abs() > OFF_PLACE_M
        && is_parked(world, entity, vehicle)?
    {
        world.get_mut::<VehicleOrder>(entity)?.park_at = progress;
        relocate(world, entity);
    }
    Some(())
}

/// What a vehicle waits on, what that waits on, and so on.
pub fn queue_before(world: &World, vehicle: Entity) -> impl Iterator<Item = Entity> {
    let cause =
        |&waiting: &Entity| world.entity_of(world.get::<Driver>(waiting)?.activity().cause()?);
    std::iter::successors(Some(vehicle), cause).skip(1).take(LONGEST_QUEUE)
}

/// Why a vehicle stands, traced to the head of its queue.
fn explain(world: &World, vehicle: Entity) -> String {
    let is_under_way = |other: &Entity| {
        world
            .get::<Driver>(*other)
            .is_some_and(|driver| matches!(driver.intent(), Intent::Drive { .. }))
    };
    let own = describe(world, vehicle);
    match queue_before(world, vehicle).filter(is_under_way).last().filter(|&head| head != vehicle) {
        Some(head) => format!("{own}; {} is {}", world.label_of(head), describe(world, head)),
        None => own,
    }
}

fn judge(world: &World, (order, vehicle): (Entity, Entity), waypoint: &Waypoint) -> Option<Leg> {
    let (rules, driver) = (world.resource::<ConvoyRules>(), world.get::<Driver>(vehicle)?);
    let driver_at = driver_of(world, vehicle).and_then(|person| locate(world, person));
    let is_there = driver_at.is_some_and(|(at, _)| {
        is_reached(waypoint.point, (at, driver.progress()), rules.reach_radius)
    });
    if is_there && (!waypoint.is_last || is_parked(world, order, vehicle)?) {
        return Some(Leg::Reached);
    }
    if waypoint.leg_time < rules.leg_deadline.ticks() {
        return Some(Leg::Open);
    }
    let (at, left) =
        (world.get::<Motion>(vehicle)?.position, waypoint.point.progress - driver.progress());
    Some(Leg::Overdue(format!(
        "after {} s it is at ({:.0}, {:.0}), {:.0} m short of its waypoint: {}",
        rules.leg_deadline.0,
        at.x,
        at.z,
        if waypoint.point.is_later() { at.distance(waypoint.point.at) } else { left.max(0.0) },
        explain(world, vehicle)
    )))
}

/// Whether it rests in its parking place, or as near to it as what stands there allows.
fn is_parked(world: &World, order: Entity, vehicle: Entity) -> Option<bool> {
    let (motion, activity) =
        (world.get::<Motion>(vehicle)?, world.get::<Driver>(vehicle)?.activity());
    let journey = world.get::<OrderOf>(order)?.0;
    let chassis =
        orders_of(world, journey).filter_map(|it| world.get::<Chassis>(it.1.vehicle_in(world)?));
    let radius = parking_radius(world, &chassis.map(|it| it.spec.length).collect::<Vec<_>>());
    let away = motion.position.xz().distance(world.get::<Journey>(journey)?.destination);
    // A unit parks wherever it can, and its riders walk the rest.
    let is_near = away <= radius || !is_convoys(world, order);
    Some(activity == Activity::Parked && is_near && motion.is_at_rest())
}

fn advance(world: &mut World, entity: Entity, is_last: bool) {
    let Some(mut order) = world.get_mut::<VehicleOrder>(entity) else { return };
    let event = Event::WaypointReached { who: order.name.clone(), index: order.route_index };
    order.route_index += 1;
    if is_convoys(world, entity) {
        world.record(event);
    }
    match is_last {
        true => {
            end_order(world, entity, Ok(()));
            world.trigger(Arrived(entity));
            world.flush();
        }
        false => _ = send_on(world, entity),
    }
}
