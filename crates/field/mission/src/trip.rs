//! An escapee at the wheel, who drives where a script sends him.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, Reason, Refusal, RegisterState, Sense, SimWorld, StableId};
use dragnet_driving::{Driver, InColumn, Intent};
use dragnet_forces::{Forces, Roster, SeatedIn, driver_of, is_active};
use dragnet_journey::plan_trip;
use dragnet_movement::{HandDriven, halt};
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Trip>("trip");
    app.add_systems(Sense, end_driverless_trips.in_set(FieldSystems::Drive));
}

/// On a vehicle that an escapee has set off in: the entity that has its course, and who he is.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Trip {
    course: StableId,
    driver: StableId,
}

/// By road as far as that helps, under the same physics as any other driver.
pub fn drive_to(world: &mut World, person: Entity, to: Vec2) -> Result<(), Refusal> {
    let vehicle = world
        .get::<SeatedIn>(person)
        .map(|seated| seated.0)
        .filter(|&vehicle| driver_of(world, vehicle) == Some(person));
    let not_driving =
        || Reason::Unable.because(format!("{} is not in a driver's seat", world.label_of(person)));
    let (vehicle, driver) = vehicle.zip(world.id_of(person)).ok_or_else(not_driving)?;
    let (course, progress, park_at) = plan_trip(world, vehicle, to)?;
    if let Some(earlier) = world.get::<Trip>(vehicle).and_then(|trip| world.entity_of(trip.course))
    {
        world.despawn(earlier);
    }
    let (column, mut at_wheel) = (world.spawn_with_id(course), Driver::new(progress));
    at_wheel.tell(Intent::Drive { park_at });
    halt(world, person);
    if let Some(course) = world.id_of(column) {
        world.entity_mut(vehicle).remove::<HandDriven>().insert((
            InColumn(column),
            at_wheel,
            Trip { course, driver },
        ));
    }
    Ok(())
}

/// Has a vehicle that is on a trip come to a stand.
pub(crate) fn pull_up(world: &mut World, vehicle: Entity) {
    if let Some(mut driver) = world.get_mut::<Driver>(vehicle) {
        driver.tell(Intent::Leave);
    }
}

fn end_driverless_trips(mut trips: Query<(Entity, &Trip, &InColumn, &mut Driver)>, roster: Roster) {
    for (vehicle, trip, column, mut driver) in &mut trips {
        let own = roster.find(trip.driver).filter(|&person| is_active(&roster, person));
        // Its own unit may have taken it back.
        let is_on_trip = roster.find(trip.course) == Some(column.0);
        if is_on_trip && (own.is_none() || driver_of(&roster, vehicle) != own) {
            driver.tell(Intent::Leave);
        }
    }
}
