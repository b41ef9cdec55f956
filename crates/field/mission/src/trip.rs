//! An escapee at the wheel, who drives where a script sends him.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Directory, FieldSystems, Reason, Refusal, RegisterState, Sense, StableId};
use dragnet_driving::{Course, Driver, InColumn, Intent};
use dragnet_forces::{Forces, Roster, carrier_of, driver_of, is_active};
use dragnet_journey::{Journeys, Land, plan_trip};
use dragnet_movement::{Halt, HandDriven};
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Trip>("trip").add_observer(set_off).add_observer(end_trip);
    app.add_systems(Sense, end_driverless_trips.in_set(FieldSystems::Drive));
}

/// On a vehicle that an escapee has set off in: the entity that has its course, and who he is.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Trip {
    course: StableId,
    driver: StableId,
}

/// Has an escapee at the wheel set off: by road as far as that helps, under the same physics as any other driver.
#[derive(Event)]
pub struct DriveTo {
    person: Entity,
    vehicle: Entity,
    course: Course,
    progress: f32,
    park_at: f32,
}

impl DriveTo {
    pub fn plan(
        (journeys, land): (&Journeys, Land),
        person: Entity,
        to: Vec2,
    ) -> Result<Self, Refusal> {
        let (roster, vehicle) = (&journeys.roster, carrier_of(&journeys.roster, person));
        if driver_of(roster, vehicle) != Some(person) {
            return Err(Reason::Unable
                .because(format!("{} is not in a driver's seat", roster.name(person))));
        }
        let (course, progress, park_at) = plan_trip(land, journeys, vehicle, to)?;
        Ok(Self { person, vehicle, course, progress, park_at })
    }
}

fn set_off(
    intent: On<DriveTo>,
    (trips, ids): (Query<&Trip>, Query<&StableId>),
    mut directory: ResMut<Directory>,
    mut commands: Commands,
) {
    let DriveTo { person, vehicle, progress, park_at, .. } = *intent;
    let Ok(&driver) = ids.get(person) else { return };
    if let Some(earlier) = trips.get(vehicle).ok().and_then(|trip| directory.entity(trip.course)) {
        commands.entity(earlier).despawn();
    }
    let (course, mut at_wheel) = (directory.issue(), Driver::new(progress));
    let column = commands.spawn((course, intent.course.clone())).id();
    at_wheel.tell(Intent::Drive { park_at });
    commands.trigger(Halt(person));
    commands.entity(vehicle).remove::<HandDriven>().insert((
        InColumn(column),
        at_wheel,
        Trip { course, driver },
    ));
}

/// Has a vehicle that is on a trip come to a stand.
#[derive(Event)]
pub(crate) struct EndTrip(pub Entity);

fn end_trip(intent: On<EndTrip>, mut drivers: Query<&mut Driver>) {
    drivers.get_mut(intent.0).into_iter().for_each(|mut driver| driver.tell(Intent::Leave));
}

fn end_driverless_trips(
    mut trips: Populated<(Entity, &Trip, &InColumn, &mut Driver)>,
    roster: Roster,
) {
    for (vehicle, trip, column, mut driver) in trips.iter_mut() {
        let own = roster.find(trip.driver).filter(|&person| is_active(&roster, person));
        // Its own unit may have taken it back.
        let is_on_trip = roster.find(trip.course) == Some(column.0);
        if is_on_trip && (own.is_none() || driver_of(&roster, vehicle) != own) {
            driver.tell(Intent::Leave);
        }
    }
}
