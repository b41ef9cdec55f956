//! Where a unit's vehicles have found the way closed, so that their next plan goes another way.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Reason, RegisterState};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::order::{end_order, metres_left, order_for};
use crate::plan::Standing;

/// A vehicle that gets no further is taken to have met something this far ahead.
const STALLED_AT_M: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Closures>("closures");
}

/// On a vehicle, until its unit has another goal.
#[derive(Component, Default, Serialize, Deserialize)]
pub struct Closures(pub(crate) Vec<Vec3>);

pub(crate) fn note_closures(world: &mut World, vehicle: Entity, found: &[Vec3]) {
    world.entity_mut(vehicle).entry::<Closures>().or_default().get_mut().0.extend(found);
}

/// Gives up the orders of vehicles that get no further. The way is closed ahead of the foremost.
pub fn give_up_stalled(world: &mut World, vehicles: &[Entity]) {
    let left = vehicles.iter().filter_map(|&it| Some((it, metres_left(world, it)?)));
    let stalled: Vec<Entity> = left.map(|it| it.0).collect();
    let ahead = |standing: &Standing| {
        (
            standing.vehicles[0].vehicle,
            standing.course.road_point(standing.front() + STALLED_AT_M).at,
        )
    };
    for (vehicle, at) in Standing::columns(world, &stalled).iter().map(ahead).collect::<Vec<_>>() {
        note_closures(world, vehicle, &[at]);
    }
    for order in stalled.iter().filter_map(|&it| Some(order_for(world, it)?.0)).collect::<Vec<_>>()
    {
        end_order(world, order, Err(Reason::NoPath.because("it got no further")));
    }
}
