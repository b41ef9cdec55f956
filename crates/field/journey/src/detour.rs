//! Leads the vehicles that have met a dead end round it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, InOrder, OrderSystems, Reason, Rounded, SimWorld, StableId, Tick};
use dragnet_driving::{Driver, InColumn};

use crate::closures::{Closures, note_closures};
use crate::column::members;
use crate::describe::name_barrier;
use crate::order::{Carries, end_order};
use crate::plan::{Blocked, WayOut, plan_detour};
use crate::searches::{RouteSearches, Searching, with_searches};
use crate::way::{Detour, way_of};
use crate::{Journey, OrderOf, RoutePoint, VehicleOrder};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Tick, take_detours.in_set(OrderSystems::Divert));
}

fn take_detours(
    world: &mut World,
    drivers: &mut QueryState<(&StableId, Entity, &Driver, Has<RouteSearches>)>,
) {
    let stopped = drivers.iter(world).filter(|found| found.2.dead_end().is_some() || found.3);
    for vehicle in stopped.in_order_of(|it| it.0).map(|found| found.1).collect::<Vec<_>>() {
        // A driver keeps his report until the search for a way round is over.
        _ = with_searches(world, vehicle, |world, searches| {
            divert(world, vehicle, searches).unwrap_or_else(|| {
                world.get_mut::<Driver>(vehicle).and_then(|mut driver| driver.take_dead_end());
                Ok(())
            })
        });
    }
}

/// `None` if nothing can be done about his report.
fn divert(
    world: &mut World,
    vehicle: Entity,
    searches: &mut RouteSearches,
) -> Option<Result<(), Searching>> {
    let Some(dead_end) = world.get::<Driver>(vehicle)?.dead_end() else { return Some(Ok(())) };
    let convoy = world.get::<OrderOf>(world.related::<Carries>(vehicle).next()?)?.0;
    let (course, route) =
        way_of(world, vehicle).filter(|way| !way.1.iter().any(RoutePoint::is_later))?;
    let members = members(world, convoy, vehicle, world.get::<Driver>(vehicle)?.progress())?;
    let orders = || members.iter().filter_map(|member| world.get::<VehicleOrder>(member.order));
    let earlier = world.get::<Detour>(world.get::<InColumn>(vehicle)?.0);
    let mut closures = earlier.map(|detour| detour.closures.clone()).unwrap_or_default();
    closures.extend(world.get::<Closures>(vehicle).iter().flat_map(|known| &known.0));
    closures.push(course.road_point(dead_end.progress).at);

    let is_convoy = world.get::<Journey>(convoy)?.convoy.is_some();
    let blocked = Blocked {
        course,
        route,
        next_index: orders().map(VehicleOrder::route_index).min()?,
        vehicles: members.iter().map(|member| (member.progress, member.length)).collect(),
        park_at: orders().map(|order| order.park_at).fold(0.0, f32::max),
        destination: world.get::<Journey>(convoy)?.destination,
        closed_at: dead_end.progress,
        closures: &closures,
        may_retreat: !dead_end.has_retreated,
        is_convoy,
    };
    let Ok(way_out) = plan_detour(world, &blocked, searches) else { return Some(Err(Searching)) };
    let Some(way_out) = way_out else {
        // A convoy goes on trying. A unit makes for wherever it can still get to.
        for member in members.iter().filter(|_| !is_convoy) {
            note_closures(world, member.vehicle, &closures);
            end_order(world, member.order, Err(Reason::NoPath.because("the way is closed")));
        }
        return None;
    };
    match way_out {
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
    Some(Ok(()))
}
