//! Follows each leg to its end: the waypoint is reached, or the deadline passes.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Chains, InOrder, OrderSystems, Reason, StableId, Tick, Ticks};
use dragnet_driving::{Activity, Driver, Intent};
use dragnet_forces::{Forces, driver_of, locate};
use dragnet_physics::{Chassis, Motion};
use glam::{Vec3, Vec3Swizzles};

use crate::describe::describe;
use crate::journeys::Journeys;
use crate::land::{Atlas, Land};
use crate::layout::{RoutePoint, parking_radius};
use crate::order::{Carries, VehicleOrder, Waypoint, WaypointOf};
use crate::release::EndOrder;
use crate::rules::ConvoyRules;
use crate::waypoint::{Relocate, SendOn};

/// The way to a waypoint may be this many times the reach radius, which allows for a bend and
/// rules out the far leg of a hairpin.
const WINDING: f32 = 1.25;
/// A vehicle that has parked further than this from its place has taken another.
const OFF_PLACE_M: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(settle).add_observer(judge_leg);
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
#[derive(Event)]
pub struct Arrived(pub Entity);

/// An order's vehicle has just reached the waypoint of that index.
#[derive(Event)]
pub struct WaypointReached(pub Entity, pub usize);

#[derive(Event, Clone, Copy)]
struct JudgeLeg {
    order: Entity,
    vehicle: Entity,
    waypoint: Entity,
}

/// A driver who cannot get to his parking place takes the nearest that he can, and it becomes his.
#[derive(Event)]
struct Settle(JudgeLeg);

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
    legs: Query<(Entity, &Waypoint, &WaypointOf)>,
    (drivers, ids): (Query<(&Driver, &Carries)>, Query<&StableId>),
    rules: Res<ConvoyRules>,
    mut commands: Commands,
) {
    let deadline = rules.leg_deadline.ticks();
    let may_end = |(waypoint, leg, &WaypointOf(vehicle)): (Entity, &Waypoint, &WaypointOf)| {
        let (driver, carries) = drivers.get(vehicle).ok()?;
        let is_parked = driver.activity() == Activity::Parked;
        (is_parked
            || leg.leg_time >= deadline
            || is_near_by_road(leg.point, driver.progress(), rules.reach_radius))
        .then_some(())?;
        let order = carries.iter().next()?;
        Some((ids.get(order).ok()?, JudgeLeg { order, vehicle, waypoint }, is_parked))
    };
    for (_, leg, is_parked) in legs.iter().filter_map(may_end).in_order_of(|it| it.0) {
        if is_parked {
            commands.trigger(Settle(leg));
        }
        commands.trigger(leg);
    }
}

fn settle(intent: On<Settle>, journeys: Journeys, atlas: Atlas, mut commands: Commands) {
    let JudgeLeg { order, vehicle, .. } = intent.0;
    if let Some((driver, planned)) = journeys.driver(vehicle).zip(journeys.order(order))
        && let progress = driver.progress()
        && (progress - planned.park_at).abs() > OFF_PLACE_M
        && is_in_its_place((&journeys, atlas.land()), order, vehicle) == Some(true)
    {
        commands
            .entity(order)
            .entry::<VehicleOrder>()
            .and_modify(move |mut it| it.park_at = progress);
        commands.trigger(Relocate(order));
    }
}

fn judge_leg(
    leg: On<JudgeLeg>,
    (journeys, atlas): (Journeys, Atlas),
    waypoints: Query<&Waypoint>,
    mut commands: Commands,
) {
    let (&JudgeLeg { order, vehicle, waypoint }, roster, land) =
        (&*leg, &journeys.roster, atlas.land());
    let (Ok(&Waypoint { point, is_last, leg_time }), Some(driver), Some(index)) = (
        waypoints.get(waypoint),
        journeys.driver(vehicle),
        journeys.order(order).map(|it| it.route_index),
    ) else {
        return;
    };
    let (rules, driver_at) =
        (land.convoy, driver_of(roster, vehicle).and_then(|it| locate(roster, it)));
    let is_there = driver_at
        .is_some_and(|(at, _)| is_reached(point, (at, driver.progress()), rules.reach_radius));
    if is_there && (!is_last || is_in_its_place((&journeys, land), order, vehicle) == Some(true)) {
        commands.entity(order).entry::<VehicleOrder>().and_modify(|mut it| it.route_index += 1);
        commands.trigger(WaypointReached(order, index));
        if is_last {
            commands.trigger(EndOrder(order, Ok(())));
            commands.trigger(Arrived(order));
        } else {
            commands.trigger(SendOn(order));
        }
    } else if leg_time >= rules.leg_deadline.ticks()
        && let Some((at, _)) = locate(roster, vehicle)
    {
        let left = if point.is_later() {
            at.distance(point.at)
        } else {
            (point.progress - driver.progress()).max(0.0)
        };
        let detail = format!(
            "after {} s it is at ({:.0}, {:.0}), {left:.0} m short of its waypoint: {}",
            rules.leg_deadline.0,
            at.x,
            at.z,
            explain(&journeys, vehicle)
        );
        commands.trigger(EndOrder(order, Err(Reason::LegTimeout.because(detail))));
    }
}

/// Why a vehicle stands, traced to the head of its queue.
fn explain(journeys: &Journeys, vehicle: Entity) -> String {
    let is_under_way = |&it: &Entity| {
        journeys.driver(it).is_some_and(|it| matches!(it.intent(), Intent::Drive { .. }))
    };
    let own = describe(journeys, vehicle);
    match journeys.queue_before(vehicle).filter(is_under_way).last().filter(|&head| head != vehicle)
    {
        Some(head) => {
            format!("{own}; {} is {}", journeys.roster.name(head), describe(journeys, head))
        }
        None => own,
    }
}

/// Whether it rests in its parking place, or as near to it as what stands there allows.
fn is_in_its_place(
    (journeys, land): (&Journeys, Land),
    order: Entity,
    vehicle: Entity,
) -> Option<bool> {
    let (roster, (entity, journey)) = (&journeys.roster, journeys.journey_of(order)?);
    let motion = roster.read::<Motion>(vehicle)?;
    let chassis = journeys
        .orders_of(entity)
        .filter_map(|it| roster.read::<Chassis>(it.1.vehicle_in(roster)?));
    let radius = parking_radius(land, &chassis.map(|it| it.spec.length).collect::<Vec<_>>());
    // A unit parks wherever it can, and its riders walk the rest.
    let is_near =
        motion.position.xz().distance(journey.destination) <= radius || !journeys.is_strict(order);
    Some(journeys.is_parked(vehicle) && is_near && motion.is_at_rest())
}
