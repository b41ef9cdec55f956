//! Sends a unit's vehicles from wherever they are towards a goal. Each column of them makes a journey.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_driving::{Column, Course, Driver, InColumn};
use dragnet_movement::HandDriven;
use glam::{Vec2, Vec3};

use crate::closures::Closures;
use crate::order::{
    Journey, OrderFor, OrderOf, Orders, Tactics, VehicleOrder, end_order, is_convoys, order_for,
};
use crate::plan::{Goal, Onward, RoutePoint, Standing, offsets_of, plan_onward};
use crate::rules::PlanRules;
use crate::waypoint::send_on;

/// Between two columns that park at one goal.
const COLUMN_GAP_M: f32 = 20.0;
/// Above this speed, a column stops before it turns round.
const ROLLING_SPEED: f32 = 0.5;

/// A plan for all of a unit's vehicles that can get nearer.
pub struct Drive {
    columns: Vec<(Vec<Entity>, Onward)>,
    /// Where the first column parks.
    pub end: Vec2,
    pub seconds: f32,
    /// Whether they must stop, and be planned for again, since some are going the wrong way.
    pub must_stop_first: bool,
}

impl Drive {
    /// `None` if no vehicle can get nearer. It changes nothing.
    pub fn plan(world: &World, vehicles: &[Entity], goal: Goal) -> Option<Self> {
        let known = vehicles.iter().filter_map(|&vehicle| world.get::<Closures>(vehicle));
        let closures: Vec<Vec3> = known.flat_map(|it| it.0.iter().copied()).collect();
        let (mut columns, mut short_by, mut must_stop_first) = (Vec::new(), 0.0, false);
        for standing in Standing::columns(world, vehicles) {
            let onward = plan_onward(world, &standing, (goal, short_by), &closures);
            let offsets = offsets_of(world, &standing.lengths(), false);
            short_by += offsets[offsets.len() - 1] + COLUMN_GAP_M;
            let Some(onward) = onward else { continue };
            must_stop_first |=
                onward.is_reversed && standing.vehicles.iter().any(|it| it.speed > ROLLING_SPEED);
            columns.push((standing.vehicles.iter().map(|it| it.vehicle).collect(), onward));
        }
        let (_, Onward { end, seconds, .. }) = *columns.first()?;
        Some(Self { columns, end, seconds, must_stop_first })
    }

    /// Each vehicle that is to drive gets a new order, in place of the one that it has.
    pub fn start(self, world: &mut World) {
        for (vehicles, Onward { course, places, end, .. }) in self.columns {
            let journey = begin_journey(world, course, &places, end);
            for (vehicle, (progress, park_at)) in vehicles.into_iter().zip(places) {
                let Some(order) = renew_order(world, vehicle, journey, park_at) else { continue };
                let mut vehicle = world.entity_mut(vehicle);
                vehicle.remove::<HandDriven>().insert(InColumn(journey));
                vehicle.entry().or_insert(Driver::new(progress)).get_mut().change_course(progress);
                send_on(world, order);
            }
        }
        let is_unused = |&entity: &Entity| {
            world.get::<Column>(entity).is_none() && world.get::<Orders>(entity).is_none()
        };
        let unused: Vec<_> = world.each::<Course>().map(|it| it.0).filter(is_unused).collect();
        unused.into_iter().for_each(|entity| _ = world.despawn(entity));
    }
}

/// `places` has each vehicle's progress and parking place.
pub fn begin_journey(
    world: &mut World,
    course: Course,
    places: &[(f32, f32)],
    destination: Vec2,
) -> Entity {
    let (from, to) =
        places.iter().fold((0.0, 0.0), |(from, to), it| (it.0.max(from), it.1.max(to)));
    let legs = ((to - from) / world.resource::<PlanRules>().waypoint_spacing).ceil().max(1.0);
    let point = |leg: u32| RoutePoint::on(&course, from + (to - from) * leg as f32 / legs);
    let route = (1..=legs as u32).map(point).collect();
    let journey = Journey { convoy: None, tactics: Tactics::default(), route, destination };
    world.spawn_with_id((journey, course))
}

/// A convoy's own order is kept, for its status.
fn renew_order(
    world: &mut World,
    vehicle: Entity,
    journey: Entity,
    park_at: f32,
) -> Option<Entity> {
    let (old, order) = order_for(world, vehicle)?;
    let order = VehicleOrder {
        vehicle: order.vehicle,
        group: order.group,
        crew: order.crew.clone(),
        ..VehicleOrder::new(order.name.clone(), park_at)
    };
    match is_convoys(world, old) {
        true => _ = world.entity_mut(old).remove::<OrderFor>(),
        false => _ = world.despawn(old),
    }
    Some(world.spawn_with_id((order, OrderOf(journey), OrderFor(vehicle))))
}

/// Has a vehicle brake to a stop on its course.
pub fn pull_up(world: &mut World, vehicle: Entity) {
    if let Some((order, _)) = order_for(world, vehicle) {
        end_order(world, order, Ok(()));
    }
}
