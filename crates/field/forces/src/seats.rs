//! Puts people into seats and out of them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, GameEvent, InOrder, Sense, StableId, TICK_S, TickSystems};
use dragnet_physics::{Condition, Ground, Motion, Odometer};
use glam::{Vec2, Vec3};

use crate::components::{
    Boarding, Conspicuity, Gaze, ManningGun, Occupants, OnFoot, Posture, Seat, SeatedIn,
};
use crate::faults::{Fault, Faults};
use crate::roster::{Forces, Roster};
use crate::vehicles::{has_gun, kind_of, occupant, occupants_of};

/// Riders are many, so their odometers are brought up to date only this often.
const COUNTING_TICKS: u8 = 6;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(try_seat).add_observer(take_seat).add_observer(unseat).add_observer(man_guns);
    app.add_systems(
        Sense,
        (end_boardings, count_ridden_metres).chain().in_set(TickSystems::People),
    );
}

#[derive(Event)]
pub struct TakeSeat {
    pub person: Entity,
    pub vehicle: Entity,
    pub seat: Seat,
}

/// Stands a person on the ground below a point, out of any seat.
#[derive(Event)]
pub struct Unseat {
    pub person: Entity,
    pub above: Vec3,
    pub heading: Vec2,
}

/// Gives everyone in a vehicle whose seat has a gun that gun.
#[derive(Event)]
pub struct ManGuns(pub Entity);

/// Takes the seat if it can still be had.
#[derive(Event)]
struct TrySeat(Entity, Boarding);

pub(crate) fn end_boardings(
    boarders: Query<(&StableId, Entity, &Boarding)>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let due = boarders.iter().filter(|boarder| boarder.2.due <= clock.now());
    for (_, person, &boarding) in due.in_order_of(|it| it.0) {
        commands.entity(person).remove::<Boarding>();
        commands.trigger(TrySeat(person, boarding));
    }
}

fn try_seat(
    intent: On<TrySeat>,
    roster: Roster,
    mut faults: ResMut<Faults>,
    mut commands: Commands,
) {
    let TrySeat(person, Boarding { vehicle, seat, .. }) = *intent;
    if let Some(vehicle) = roster.find(vehicle)
        && roster.read(vehicle) != Some(&Condition::Destroyed)
        && occupant(&roster, vehicle, seat).is_none()
        && !faults.strikes(&Fault::Seat(roster.name(person).to_owned()))
    {
        commands.trigger(TakeSeat { person, vehicle, seat });
    }
}

fn take_seat(intent: On<TakeSeat>, roster: Roster, mut commands: Commands) {
    let TakeSeat { person, vehicle, seat } = *intent;
    let mut entity = commands.entity(person);
    entity.remove::<(OnFoot, Boarding, Posture, Gaze, Conspicuity)>();
    entity.insert((SeatedIn(vehicle), seat));
    let spec = kind_of(&roster, vehicle).and_then(|kind| kind.seats.get(seat.0));
    commands.trigger(GameEvent::PersonSeated {
        who: roster.name(person).to_owned(),
        vehicle: roster.name(vehicle).to_owned(),
        seat: spec.map(|it| it.name.clone()).unwrap_or_default(),
    });
}

fn unseat(intent: On<Unseat>, ground: Res<Ground>, mut commands: Commands) {
    let on_foot = OnFoot { at: ground.0.ground_below(intent.above), heading: intent.heading };
    commands.entity(intent.person).remove::<(SeatedIn, Seat, Boarding)>().insert(on_foot);
}

fn man_guns(intent: On<ManGuns>, roster: Roster, mut commands: Commands) {
    for gunner in occupants_of(&roster, intent.0).filter(|&it| has_gun(&roster, it)) {
        commands.entity(gunner).insert(ManningGun);
    }
}

fn count_ridden_metres(
    vehicles: Query<(&Motion, &Occupants)>,
    mut riders: Query<&mut Odometer>,
    clock: Res<Clock>,
) {
    if !clock.now().0.is_multiple_of(u64::from(COUNTING_TICKS)) {
        return;
    }
    for (motion, occupants) in vehicles.iter().filter(|found| found.0.velocity != Vec3::ZERO) {
        let metres = f64::from(motion.velocity.length() * f32::from(COUNTING_TICKS) * TICK_S);
        let mut odometers = riders.iter_many_mut(occupants.iter());
        while let Some(mut odometer) = odometers.fetch_next() {
            odometer.0 += metres;
        }
    }
}
