//! How a vehicle that blocks a road stands, once it has parked.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::RegisterState;
use dragnet_driving::{Course, Driver, Intent};
use serde::{Deserialize, Serialize};

use crate::order::{VehicleOrder, order_for};

/// It draws this far ahead to get back into its lane.
pub const OPENING_M: f32 = 18.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Stand>("stand");
}

/// On an order that has ended.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(immutable)]
pub enum Stand {
    Across,
    /// Back in its lane, so that traffic can pass.
    Open,
}

impl Stand {
    pub(crate) fn intent(self, course: &Course, park_at: f32) -> Intent {
        match self {
            Self::Across => Intent::Block { at: park_at },
            Self::Open => {
                Intent::Drive { park_at: (park_at + OPENING_M).min(course.line().length() - 1.0) }
            }
        }
    }
}

/// Its driver is [`Parked`](dragnet_driving::Activity::Parked) again once he has done it.
pub fn take_stand(world: &mut World, vehicle: Entity, stand: Stand) -> Option<()> {
    let (order, _) = order_for(world, vehicle)?;
    let mut driver = world.get_mut::<Driver>(vehicle)?;
    let progress = driver.progress();
    driver.change_course(progress);
    if world.get::<Stand>(order).is_none() {
        world.get_mut::<VehicleOrder>(order)?.park_at = progress;
    }
    world.entity_mut(order).insert(stand);
    Some(())
}

pub fn stand_of(world: &World, vehicle: Entity) -> Option<Stand> {
    world.get(order_for(world, vehicle)?.0).copied()
}

/// Leaves it standing as it is now.
pub fn drop_stand(world: &mut World, vehicle: Entity) {
    if let Some((order, _)) = order_for(world, vehicle) {
        world.entity_mut(order).remove::<Stand>();
    }
}
