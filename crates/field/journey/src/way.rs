//! The course and the route that a vehicle is on.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::RegisterState;
use dragnet_driving::{Course, InColumn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::order::Journey;
use crate::plan::RoutePoint;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Detour>("detour");
}

/// Beside the course of vehicles that have left their convoy's.
#[derive(Component, Debug, Serialize, Deserialize)]
pub(crate) struct Detour {
    /// The convoy's route, point for point, as it lies on this course.
    pub(crate) route: Vec<RoutePoint>,
    /// Where these vehicles have found the road closed.
    pub(crate) closures: Vec<Vec3>,
}

/// The course that a vehicle drives on its journey, and the route on it. `None` once it has been
/// driven off by someone else.
pub(crate) fn way_of(world: &World, vehicle: Entity) -> Option<(&Course, &[RoutePoint])> {
    let column = world.get::<InColumn>(vehicle)?.0;
    let route = match world.get::<Journey>(column) {
        Some(convoy) => &convoy.route,
        None => &world.get::<Detour>(column)?.route,
    };
    Some((world.get(column)?, route))
}
