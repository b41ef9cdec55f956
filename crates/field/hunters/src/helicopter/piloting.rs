//! What a search helicopter's crew make of their order, their fuel and what they see.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, GameEvent, InOrder, Intents, Seconds, Sense, SimCommands, StableId, Ticks,
};
use dragnet_forces::{Aircraft, Forces, MemberOf, Roster, is_serving};
use dragnet_perception::{GLANCE, Light, Lookout, Vision};
use dragnet_physics::Condition;
use dragnet_signals::{Aid, Arcs, Look, Order};
use dragnet_units::{FinishWork, NoteLook, Outfit, ReportStatus, Worker, Workforce};
use glam::{Vec2, Vec3Swizzles};

use super::flight::{Course, Flight};
use crate::rules::FlightRules;
use crate::schedule::HuntSystems;

/// It is at a point within this of it, and looks round there for so long if its order has an end.
const THERE_M: f32 = 100.0;
const LOOKING: Seconds = Seconds(30.0);
/// It takes up no more than one point in this time, however near they are to each other.
const LEAST_LEG: Seconds = Seconds(8.0);
/// It turns for home with fuel for this many times the straight flight, and for so long more.
const RESERVE: (f32, f32) = (1.2, 60.0);
/// Its light falls this far ahead of it, and follows a man who is within that.
const LIGHT_M: (f32, f32) = (30.0, 200.0);
const NOTE_EVERY: Seconds = Seconds(3.0);
const FORCED_DOWN: &str = "forced down";

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, (pilot, shine).chain().in_set(HuntSystems::Pilot));
}

fn pilot(
    mut flights: Populated<(&StableId, Entity, &Aircraft, &mut Flight, &Condition)>,
    (roster, workforce, lookouts): (Roster, Workforce, Query<(&Lookout, &Outfit)>),
    (rules, clock): (Res<FlightRules>, Res<Clock>),
    mut commands: Commands,
) {
    for (_, hull, aircraft, mut flight, &condition) in flights.iter_mut().in_order_of(|it| it.0) {
        let pilot = roster.find(flight.pilot);
        let group = pilot.and_then(|it| roster.read::<MemberOf>(it)).map(|it| it.0);
        let crew = group.and_then(|it| Some((it, lookouts.get(it).ok()?, workforce.of_group(it)?)));
        let has_pilot = pilot.is_some_and(|it| is_serving(&roster, it));
        let to_spare = mind_fuel(&mut flight, aircraft, &rules);
        let (course, state) = match &crew {
            _ if condition == Condition::Destroyed => (Course::Fall, "destroyed"),
            Some(_) if has_pilot && (condition != Condition::Sound || flight.fuel <= 0.0) => {
                let is_coming_down = aircraft.state == FORCED_DOWN;
                (
                    if is_coming_down {
                        flight.course
                    } else {
                        Course::LandAt(flight.stops_at(aircraft.at))
                    },
                    FORCED_DOWN,
                )
            }
            Some((_, (lookout, _), unit)) if has_pilot => commands.decide(|intents| {
                steer((&mut flight, aircraft), (unit, lookout.watched()), clock.now(), intents)
            }),
            _ => (Course::Fall, "unmanned"),
        };
        flight.course = course;
        if aircraft.state != state {
            commands
                .entity(hull)
                .entry::<Aircraft>()
                .and_modify(move |mut it| it.state = state.to_owned());
        }
        if let Some((group, (_, Outfit(told)), _)) = crew {
            let fuel = if has_pilot && condition == Condition::Sound { to_spare } else { 0.0 };
            commands
                .entity(group)
                .entry::<Outfit>()
                .and_modify(move |mut it| it.0.fuel = Some(fuel));
            if (told.fuel > Some(0.0)) != (fuel > 0.0) {
                commands.trigger(ReportStatus(group));
            }
        }
    }
}

/// Fills its tanks if it stands at its base, and gives the seconds that it can search for.
fn mind_fuel(flight: &mut Flight, aircraft: &Aircraft, rules: &FlightRules) -> f32 {
    let (full, away) = (rules.fuel_time.0 as f32, aircraft.at.xz().distance(flight.base.xz()));
    if !flight.is_airborne && away <= THERE_M {
        let filled = full * (GLANCE.seconds() / rules.refuel_time.0) as f32;
        flight.fuel = (flight.fuel + filled).min(full);
    }
    let to_spare = flight.fuel - RESERVE.0 * away / rules.speed - RESERVE.1;
    flight.needs_fuel = to_spare <= 0.0 || (flight.needs_fuel && flight.fuel < full);
    if flight.needs_fuel { 0.0 } else { to_spare }
}

/// With the word for what it is doing. Unless it is told just to move, it stays over a man whom it has seen.
fn steer(
    (flight, aircraft): (&mut Flight, &Aircraft),
    (unit, watched): (&Worker, Option<Vec2>),
    now: Ticks,
    intents: &mut Intents,
) -> (Course, &'static str) {
    let order = unit.order.filter(|_| unit.is_ordered && !flight.needs_fuel);
    intents.extend((unit.is_at_work && !unit.is_ordered).then_some(FinishWork(unit.unit)));
    let (home, to) = (Course::LandAt(flight.base.xz()), unit.goal);
    let order = match (order, watched) {
        (Some(order), Some(man))
            if flight.is_airborne && !matches!(order, Order::MoveTo { .. }) =>
        {
            return (Course::Round(man), "following");
        }
        (None, _) if flight.is_airborne => return (home, "going home"),
        (None, _) => return (home, if flight.needs_fuel { "refuelling" } else { "parked" }),
        (Some(order), _) => order,
    };
    let is_new =
        flight.reached.is_none_or(|it| it.0 != Some(to) && now - it.1 >= LEAST_LEG.ticks());
    if is_new && flight.is_airborne && aircraft.at.xz().distance(to) <= THERE_M {
        flight.reached = Some((Some(to), now));
        intents.push(GameEvent::UnitArrived { who: unit.name.to_owned(), x: to.x, z: to.y });
    }
    let stays = match order {
        Order::Patrol { .. } => Some(Ticks(0)),
        Order::Garrison { .. } | Order::Custom { .. } => None,
        _ => (!order.needs_renewing()).then(|| LOOKING.ticks()),
    };
    if flight
        .reached
        .filter(|it| it.0 == Some(to))
        .zip(stays)
        .is_some_and(|(reached, stays)| now - reached.1 >= stays)
    {
        intents.push(FinishWork(unit.unit));
        flight.reached = Some((None, now));
    }
    let is_passing = matches!(order, Order::Patrol { .. });
    (if is_passing { Course::Through(to) } else { Course::Round(to) }, "searching")
}

fn shine(
    flights: Populated<(&StableId, Entity, &Aircraft, &Flight)>,
    (roster, vision, lookouts): (Roster, Vision, Query<&Lookout>),
    (rules, clock): (Res<FlightRules>, Res<Clock>),
    mut commands: Commands,
) {
    let (eyesight, time) = (vision.sight().eyesight, clock.now());
    let is_dark = eyesight.weather.is_dark(time.seconds());
    for (_, hull, aircraft, flight) in flights.iter().in_order_of(|it| it.0) {
        let group = roster.find(flight.pilot).and_then(|it| Some(roster.read::<MemberOf>(it)?.0));
        let is_searching =
            aircraft.is_running && matches!(flight.course, Course::Through(_) | Course::Round(_));
        let watched = group.and_then(|it| lookouts.get(it).ok()?.watched());
        let ahead = aircraft.at.xz() + aircraft.heading * LIGHT_M.0;
        let at = watched.map_or(ahead, |it| aircraft.at.xz().move_towards(it, LIGHT_M.1));
        match is_searching && is_dark {
            true => commands
                .entity(hull)
                .insert(Light::overhead(at.extend(aircraft.at.y).xzy(), rules.light_radius)),
            false => commands.entity(hull).remove::<Light>(),
        };
        if let Some(group) =
            group.filter(|_| is_searching && time.0 % NOTE_EVERY.ticks().0 < GLANCE.0)
        {
            let aid = Aid::Overhead(if is_dark {
                rules.light_radius
            } else {
                eyesight.walker_reach(eyesight.weather.daylight(time.seconds()), false)
            });
            commands.trigger(NoteLook(group, Look { time, at, arcs: Arcs::ALL, aid }));
        }
    }
}
