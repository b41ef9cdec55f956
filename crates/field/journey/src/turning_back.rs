//! Sends a column back from where its authored route turns round.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{InOrder, OrderSystems, SimCommands, StableId, TICKS_PER_SECOND, Tick, every};
use dragnet_forces::{Forces, locate};
use dragnet_physics::Motion;
use glam::Vec3Swizzles;

use crate::column::{Member, members};
use crate::journeys::Journeys;
use crate::land::{Atlas, Land};
use crate::layout::{END_ROOM_M, RoutePoint, offsets_of};
use crate::order::{Detour, Waypoint, WaypointOf};
use crate::plan::{Stretch, lay_stretch};

pub(super) fn plugin(app: &mut App) {
    let system = find_turning_points.run_if(every(TICKS_PER_SECOND));
    app.add_observer(turn_back).add_systems(Tick, system.in_set(OrderSystems::TurnBack));
}

/// One vehicle's turn. The one before may have taken it along.
#[derive(Event)]
struct TurnBack(Entity);

fn find_turning_points(
    waypoints: Query<(&Waypoint, &WaypointOf)>,
    ids: Query<(&StableId, Entity)>,
    mut commands: Commands,
) {
    let waiting = waypoints.iter().filter(|found| found.0.point.is_later()).map(|found| found.1.0);
    ids.iter_many(waiting)
        .in_order_of(|it| it.0)
        .for_each(|found| commands.trigger(TurnBack(found.1)));
}

fn turn_back(turn: On<TurnBack>, journeys: Journeys, atlas: Atlas, mut commands: Commands) {
    begin_stretch((&journeys, atlas.land()), turn.0, &mut commands);
}

/// Once a column has all come to rest at the end of its course, lays the next along the rest of its route.
fn begin_stretch(
    (journeys, land): (&Journeys, Land),
    vehicle: Entity,
    commands: &mut Commands,
) -> Option<()> {
    let members = journeys.is_parked(vehicle).then(|| members(journeys, vehicle, f32::MAX))??;
    let (roster, (_, old_route)) = (&journeys.roster, journeys.way_of(vehicle)?);
    let next = old_route.iter().position(RoutePoint::is_later)?;
    let is_ready = |member: &Member| {
        journeys.is_parked(member.vehicle)
            && roster.read(member.vehicle).is_some_and(Motion::is_at_rest)
            && journeys.order(member.order).is_some_and(|it| it.route_index == next)
    };
    members.iter().all(is_ready).then_some(())?;

    let standing = members.iter().filter_map(|member| locate(roster, member.vehicle));
    let standing: Vec<_> = standing.map(|(at, heading)| (at.xz(), heading)).collect();
    let points: Vec<_> = old_route[next..].iter().map(|point| point.at.xz()).collect();
    let Stretch { course, route, progress, turns } = lay_stretch(land, &standing, &points).ok()?;
    let lengths: Vec<f32> = members.iter().map(|member| member.length).collect();
    let (first_place, offsets) =
        (course.line().length() - END_ROOM_M, offsets_of(land, &lengths, turns));
    let route = [&old_route[..next], &route].concat();
    let column = commands.spawn_with_id((course, Detour { route, closures: Vec::new() }));
    for ((member, progress), offset) in members.iter().zip(progress).zip(offsets) {
        member.join(column, (progress, (first_place - offset).max(progress)), commands);
    }
    Some(())
}
