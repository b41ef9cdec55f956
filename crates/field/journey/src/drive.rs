//! Sends a unit's vehicles from wherever they are towards a goal. Each column of them makes a journey.

use bevy_ecs::prelude::*;
use dragnet_core::{InOrder, SimWorld, StableId};
use dragnet_driving::{Column, Course, Driver, InColumn};
use dragnet_movement::HandDriven;
use glam::{Vec2, Vec3};

use crate::closures::Closures;
use crate::order::{
    Journey, OrderFor, OrderOf, Orders, Tactics, VehicleOrder, end_order, is_convoys, order_for,
};
use crate::plan::{Goal, Onward, RoutePoint, Standing, offsets_of, plan_onward};
use crate::rules::PlanRules;
use crate::searches::{RouteSearches, Searching};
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
    pub fn plan(
        world: &World,
        vehicles: &[Entity],
        goal: Goal,
        searches: &mut RouteSearches,
    ) -> Result<Option<Self>, Searching> {
        let known = vehicles.iter().filter_map(|&vehicle| world.get::<Closures>(vehicle));
        let closures: Vec<Vec3> = known.flat_map(|it| it.0.iter().copied()).collect();
        let (mut columns, mut short_by, mut must_stop_first) = (Vec::new(), 0.0, false);
        for standing in Standing::columns(world, vehicles) {
            let onward = plan_onward(world, &standing, (goal, short_by), (&closures, searches))?;
            let offsets = offsets_of(world, &standing.lengths(), false);
            short_by += offsets[offsets.len() - 1] + COLUMN_GAP_M;
            let Some(onward) = onward else { continue };
            must_stop_first |=
                onward.is_reversed && standing.vehicles.iter().any(|it| it.speed > ROLLING_SPEED);
            columns.push((standing.vehicles.iter().map(|it| it.vehicle).collect(), onward));
        }
        let first = columns.first().map(|(_, first)| (first.end, first.seconds));
        Ok(first.map(|(end, seconds)| Self { columns, end, seconds, must_stop_first }))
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
        let mut unused =
            world.query_filtered::<(&StableId, Entity), (With<Course>, Without<Column>, Without<Orders>)>();
        let unused: Vec<_> = unused.iter(world).in_order_of(|it| it.0).map(|it| it.1).collect();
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
