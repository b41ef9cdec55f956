//! An escapee gets into a vehicle, or walks up to one first.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, FieldSystems, GameEvent, InOrder, Intents, Reason, Refusal, Sense, SimCommands,
    StableId, TICKS_PER_SECOND,
};
use dragnet_forces::{
    FieldRules, Forces, PlayerControlled, Roster, SeatedIn, TakeSeat, Vehicle, driver_of,
    driver_seat, free_seat, hull_distance, is_active, is_armoured, is_serving, locate,
    occupants_of,
};
use dragnet_map::Solids;
use dragnet_physics::{Condition, Motion};
use dragnet_view::Life;

use crate::footpaths::Footpaths;
use crate::gaits::{Approaching, Gaits, Halt};
use crate::riding::{GetOut, can_touch, is_beside};
use crate::walking::Walk;

/// The wheel changes hands only below this speed.
const HANDOVER_SPEED: f32 = 1.0;
/// Someone on his way to a vehicle looks again this often at where it is.
const RETHINK_TICKS: u64 = 5 * TICKS_PER_SECOND;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(approach).add_systems(Sense, approach_vehicles.in_set(FieldSystems::Board));
}

/// An escapee has got into a vehicle.
#[derive(Event, Clone, Copy)]
pub struct Boarded {
    pub person: Entity,
    pub vehicle: Entity,
}

/// One man's turn, since two may want the same seat.
#[derive(Event)]
struct Approach(Entity, StableId);

/// Gets in at once from within reach, and otherwise walks there first.
pub fn board(
    (roster, rules, solids): (&Roster, &FieldRules, Solids),
    (person, vehicle): (Entity, Entity),
    intents: &mut Intents,
) -> Result<(), Refusal> {
    let unable = |why: &str| Reason::Unable.because(format!("{} {why}", roster.name(vehicle)));
    if roster.read(vehicle) == Some(&Condition::Destroyed) {
        return Err(unable("is a wreck"));
    }
    let dead_driver = driver_of(roster, vehicle).filter(|&it| roster.read(it) == Some(&Life::Dead));
    let seat = dead_driver.and(driver_seat(roster, vehicle)).or_else(|| free_seat(roster, vehicle));
    let seat = seat.ok_or_else(|| unable("has no free seat"))?;
    let is_near = is_beside((roster, solids), person, vehicle, rules.boarding_reach);
    // From afar he cannot tell who is inside, or how fast it will be going when he gets there.
    if is_near && speed_of(roster, vehicle) > rules.run_speed {
        return Err(unable("is going faster than a man can run"));
    }
    let mut aboard = occupants_of(roster, vehicle);
    if is_near && is_armoured(roster, vehicle) && aboard.any(|it| is_serving(roster, it)) {
        return Err(unable("is armoured, and its crew has it shut"));
    }
    intents.push(Halt(person));
    if is_near {
        intents.extend(dead_driver.map(GetOut));
        intents.push(TakeSeat { person, vehicle, seat });
        intents.push(Boarded { person, vehicle });
    } else if let (Some(id), Some((at, _))) = (roster.id(vehicle), locate(roster, vehicle)) {
        intents.push(GetOut(person));
        intents.push(Walk::up_to(person, at, rules.escapee_speed));
        intents.insert(person, Approaching(id));
    }
    Ok(())
}

/// Gets into the nearest vehicle in reach. In one already, he takes the wheel and puts its driver out.
pub fn enter(
    (roster, rules, solids): (&Roster, &FieldRules, Solids),
    person: Entity,
    intents: &mut Intents,
) -> Result<(), Refusal> {
    let Some(&SeatedIn(vehicle)) = roster.read(person) else {
        let (at, reach) = (locate(roster, person).unwrap_or_default().0, rules.boarding_reach);
        let open = roster.all::<Vehicle>().filter_map(|(vehicle, _)| {
            let away = hull_distance(roster, vehicle, at).filter(|&away| away <= reach)?;
            let is_open = roster.read(vehicle) != Some(&Condition::Destroyed)
                && can_touch((roster, solids), at, vehicle, reach);
            is_open.then_some((away, roster.id(vehicle), vehicle))
        });
        let nearest = open.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (.., vehicle) = nearest.ok_or_else(|| {
            Reason::OutOfReach
                .because(format!("no vehicle is within {reach} m, with no wall between"))
        })?;
        return board((roster, rules, solids), (person, vehicle), intents);
    };
    let driver = driver_of(roster, vehicle);
    if driver.is_some_and(|it| is_active(roster, it) && roster.has::<PlayerControlled>(it)) {
        return Err(Reason::Unable.because("a player has the wheel already"));
    }
    let wheel = driver_seat(roster, vehicle).filter(|_| speed_of(roster, vehicle) < HANDOVER_SPEED);
    let seat = wheel.ok_or_else(|| Reason::Unable.because("the vehicle must stand first"))?;
    intents.extend(driver.map(GetOut));
    intents.push(TakeSeat { person, vehicle, seat });
    Ok(())
}

fn speed_of(roster: &Roster, vehicle: Entity) -> f32 {
    roster.read::<Motion>(vehicle).map_or(0.0, |motion| motion.velocity.length())
}

fn approach_vehicles(people: Query<(&StableId, Entity, &Approaching)>, mut commands: Commands) {
    for (_, person, goal) in people.iter().in_order_of(|it| it.0) {
        commands.trigger(Approach(person, goal.0));
    }
}

fn approach(
    turn: On<Approach>,
    (roster, gaits): (Roster, Gaits),
    (rules, clock, footpaths): (Res<FieldRules>, Res<Clock>, Res<Footpaths>),
    mut commands: Commands,
) {
    let Approach(person, goal) = *turn;
    let Some(vehicle) = roster.find(goal).filter(|_| is_active(&roster, person)) else {
        return commands.trigger(Halt(person));
    };
    let (who, is_near) = (
        roster.name(person),
        is_beside((&roster, footpaths.solids()), person, vehicle, rules.boarding_reach),
    );
    let outcome = if !is_near && !gaits.is_walking(person) {
        Err(Reason::OutOfReach.because(format!("{who} found no way to {}", roster.name(vehicle))))
    } else if is_near || clock.now().0.is_multiple_of(RETHINK_TICKS) {
        commands.decide(|intents| {
            board((&roster, &rules, footpaths.solids()), (person, vehicle), intents)
        })
    } else {
        Ok(())
    };
    if let Err(Refusal { reason, detail, .. }) = outcome {
        let (action, who) = ("Board".into(), Some(who.to_owned()));
        commands.trigger(Halt(person));
        commands.trigger(GameEvent::ActionRefused { action, who, reason, detail });
    }
}
