//! How a vehicle that blocks a road stands, once it has parked.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_driving::{Course, Driver, Intent};

use crate::order::{Carries, Stand, VehicleOrder};

/// It draws this far ahead to get back into its lane.
pub const OPENING_M: f32 = 18.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_stand);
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

/// Its driver is [`Parked`](dragnet_driving::Activity::Parked) again once he has done it. `None`
/// leaves it standing as it is now.
#[derive(Event)]
pub struct TakeStand(pub Entity, pub Option<Stand>);

fn take_stand(
    intent: On<TakeStand>,
    mut vehicles: Query<(&Carries, Option<&mut Driver>)>,
    mut orders: Query<(Entity, &mut VehicleOrder, Has<Stand>)>,
    mut commands: Commands,
) {
    let Ok((carries, driver)) = vehicles.get_mut(intent.0) else { return };
    let Some(Ok((entity, mut order, has_one))) = carries.iter().next().map(|it| orders.get_mut(it))
    else {
        return;
    };
    match (intent.1, driver) {
        (Some(stand), Some(mut driver)) => {
            let progress = driver.progress();
            driver.change_course(progress);
            order.park_at = if has_one { order.park_at } else { progress };
            commands.entity(entity).insert(stand);
        }
        _ => _ = commands.entity(entity).remove::<Stand>(),
    }
}
