//! Leads the vehicles that have met a dead end round it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, InOrder, OrderSystems, Reason, SimCommands, StableId, Tick};
use dragnet_driving::{DeadEnd, Driver};
use dragnet_forces::Forces;
use glam::Vec3;

use crate::closures::note_closures;
use crate::column::{Member, members};
use crate::describe::name_barrier;
use crate::journeys::Journeys;
use crate::land::{Atlas, Land};
use crate::layout::RoutePoint;
use crate::order::Detour;
use crate::plan::{Blocked, WayOut, plan_detour};
use crate::release::EndOrder;
use crate::searches::{RouteSearches, Searching, with_searches};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(divert).add_systems(Tick, find_dead_ends.in_set(OrderSystems::Divert));
}

/// One vehicle's turn. The one before may have taken it along.
#[derive(Event)]
struct Divert(Entity);

/// What can be done about a dead end.
struct Finding {
    dead_end: DeadEnd,
    members: Vec<Member>,
    closures: Vec<Vec3>,
    is_strict: bool,
    way_out: Option<WayOut>,
}

fn find_dead_ends(
    drivers: Query<(&StableId, Entity, &Driver, Has<RouteSearches>)>,
    mut commands: Commands,
) {
    let stopped = drivers.iter().filter(|found| found.2.dead_end().is_some() || found.3);
    stopped.in_order_of(|it| it.0).for_each(|found| commands.trigger(Divert(found.1)));
}

fn divert(
    turn: On<Divert>,
    (journeys, atlas): (Journeys, Atlas),
    mut begun: Query<&mut RouteSearches>,
    mut commands: Commands,
) {
    let (vehicle, land) = (turn.0, atlas.land());
    let begun = (vehicle, begun.get_mut(vehicle).ok().map(Mut::into_inner));
    let plan = |searches: &mut _| look_for_a_way((&journeys, land), vehicle, searches).transpose();
    // A driver keeps his report until the search for a way round is over.
    let Ok(finding) = commands.decide(|intents| with_searches(begun, (land.map, intents), plan))
    else {
        return;
    };
    match finding {
        Some(Finding { way_out: Some(WayOut::Retreat(metres)), dead_end, .. }) => {
            commands
                .entity(vehicle)
                .entry::<Driver>()
                .and_modify(move |mut it| it.retreat(metres, dead_end));
        }
        Some(Finding {
            way_out: Some(WayOut::Detour { course, route, places, moved }),
            dead_end,
            members,
            closures,
            ..
        }) => {
            let column = commands.spawn_with_id((course, Detour { route, closures }));
            for (member, (progress, park_at)) in members.iter().zip(places) {
                member.join(column, (progress, park_at), &mut commands);
                let who = journeys.roster.name(member.vehicle).to_owned();
                let (around, metres) =
                    (name_barrier(&journeys.roster, dead_end.barrier), park_at - progress);
                commands.trigger(GameEvent::VehicleRerouted { who, around, metres, moved });
            }
        }
        None if journeys.driver(vehicle).is_none_or(|it| it.dead_end().is_none()) => {}
        _ if journeys.driver(vehicle).is_some_and(Driver::can_clear_the_way) => {
            commands.entity(vehicle).entry::<Driver>().and_modify(|mut it| {
                it.take_dead_end();
                it.clear_the_way();
            });
        }
        _ => {
            // A unit makes for wherever it can still get to.
            for Finding { members, closures, .. } in finding.iter().filter(|it| !it.is_strict) {
                for member in members {
                    note_closures(&journeys, member.vehicle, closures, &mut commands);
                    commands.trigger(EndOrder(
                        member.order,
                        Err(Reason::NoPath.because("the way is closed")),
                    ));
                }
            }
            commands.entity(vehicle).entry::<Driver>().and_modify(|mut it| _ = it.take_dead_end());
        }
    }
}

/// `None` for a vehicle that has met no dead end, or is on no course that could be changed.
fn look_for_a_way(
    (journeys, land): (&Journeys, Land),
    vehicle: Entity,
    searches: &mut RouteSearches,
) -> Option<Result<Finding, Searching>> {
    let (driver, (order, _)) = (journeys.driver(vehicle)?, journeys.order_for(vehicle)?);
    let dead_end = driver.dead_end()?;
    let (course, route) =
        journeys.way_of(vehicle).filter(|way| !way.1.iter().any(RoutePoint::is_later))?;
    let (members, is_strict) =
        (members(journeys, vehicle, driver.progress())?, journeys.is_strict(order));
    let orders = || members.iter().filter_map(|member| journeys.order(member.order));
    let earlier = journeys.detour_of(vehicle).map_or(&[][..], |detour| &detour.closures);
    let closures =
        [earlier, journeys.closures_of(vehicle), &[course.road_point(dead_end.progress).at]]
            .concat();
    let blocked = Blocked {
        course,
        route,
        next_index: orders().map(|order| order.route_index).min()?,
        vehicles: members.iter().map(|member| (member.progress, member.length)).collect(),
        park_at: orders().map(|order| order.park_at).fold(0.0, f32::max),
        destination: journeys.journey_of(order)?.1.destination,
        closed_at: dead_end.progress,
        closures: &closures,
        may_retreat: !dead_end.has_retreated,
        is_strict,
    };
    let planned = plan_detour(land, &blocked, searches);
    Some(planned.map(|way_out| Finding { dead_end, members, closures, is_strict, way_out }))
}
