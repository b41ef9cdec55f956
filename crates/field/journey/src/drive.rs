//! Sends a unit's vehicles from wherever they are towards a goal. Each column of them makes a journey.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::SimCommands;
use dragnet_driving::{Column, Course, Driver, InColumn};
use dragnet_movement::HandDriven;
use glam::{Vec2, Vec3};

use crate::journeys::Journeys;
use crate::land::Land;
use crate::layout::{RoutePoint, offsets_of};
use crate::order::{Journey, OrderFor, OrderOf, Orders, VehicleOrder};
use crate::plan::{Goal, Onward, Standing, plan_onward};
use crate::rules::PlanRules;
use crate::searches::{RouteSearches, Searching};
use crate::waypoint::SendOn;

/// Between two columns that park at one goal.
const COLUMN_GAP_M: f32 = 20.0;
/// Above this speed, a column stops before it turns round.
const ROLLING_SPEED: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start_drive).add_observer(drop_unused_courses);
}

#[derive(Event)]
struct DropUnusedCourses;

/// A plan for all of a unit's vehicles that can get nearer. As an intent, it gives each of them a
/// new order in place of the one that it has.
#[derive(Event)]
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
        (journeys, land): (&Journeys, Land),
        vehicles: &[Entity],
        goal: Goal,
        searches: &mut RouteSearches,
    ) -> Result<Option<Self>, Searching> {
        let closures: Vec<Vec3> =
            vehicles.iter().flat_map(|&it| journeys.closures_of(it)).copied().collect();
        let (mut columns, mut short_by, mut must_stop_first) = (Vec::new(), 0.0, false);
        for standing in Standing::columns(land, journeys, vehicles) {
            let onward = plan_onward(land, &standing, (goal, short_by), (&closures, searches))?;
            let offsets = offsets_of(land, &standing.lengths(), false);
            short_by += offsets[offsets.len() - 1] + COLUMN_GAP_M;
            let Some(onward) = onward else { continue };
            must_stop_first |=
                onward.is_reversed && standing.vehicles.iter().any(|it| it.speed > ROLLING_SPEED);
            columns.push((standing.vehicles.iter().map(|it| it.vehicle).collect(), onward));
        }
        let first = columns.first().map(|(_, first)| (first.end, first.seconds));
        Ok(first.map(|(end, seconds)| Self { columns, end, seconds, must_stop_first }))
    }
}

impl Journey {
    /// `places` has each vehicle's progress and parking place.
    pub fn along(
        course: &Course,
        places: &[(f32, f32)],
        destination: Vec2,
        rules: &PlanRules,
    ) -> Self {
        let (from, to) =
            places.iter().fold((0.0, 0.0), |(from, to), it| (it.0.max(from), it.1.max(to)));
        let legs = ((to - from) / rules.waypoint_spacing).ceil().max(1.0);
        let point = |leg: u32| RoutePoint::on(course, from + (to - from) * leg as f32 / legs);
        Self { route: (1..=legs as u32).map(point).collect(), destination }
    }
}

fn start_drive(
    mut drive: On<Drive>,
    journeys: Journeys,
    rules: Res<PlanRules>,
    mut commands: Commands,
) {
    for (vehicles, Onward { course, places, end, .. }) in std::mem::take(&mut drive.columns) {
        let journey =
            commands.spawn_with_id((Journey::along(&course, &places, end, &rules), course));
        for (vehicle, (progress, park_at)) in vehicles.into_iter().zip(places) {
            let Some((old, order)) = journeys.order_for(vehicle) else { continue };
            let blank = VehicleOrder::new(order.name.clone(), park_at);
            let order = VehicleOrder {
                vehicle: order.vehicle,
                group: order.group,
                crew: order.crew.clone(),
                ..blank
            };
            match journeys.is_strict(old) {
                true => _ = commands.entity(old).remove::<OrderFor>(),
                false => commands.entity(old).despawn(),
            }
            let order = commands.spawn_with_id((order, OrderOf(journey), OrderFor(vehicle)));
            let mut vehicle = commands.entity(vehicle);
            vehicle.remove::<HandDriven>().insert(InColumn(journey));
            vehicle
                .entry()
                .or_insert(Driver::new(progress))
                .and_modify(move |mut it| it.change_course(progress));
            commands.trigger(SendOn(order));
        }
    }
    commands.trigger(DropUnusedCourses);
}

type Unused = (With<Course>, Without<Column>, Without<Orders>);

fn drop_unused_courses(
    _: On<DropUnusedCourses>,
    unused: Query<Entity, Unused>,
    mut commands: Commands,
) {
    unused.iter().for_each(|course| commands.entity(course).despawn());
}
