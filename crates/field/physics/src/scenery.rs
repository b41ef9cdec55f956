//! The map, and the shapes of what stands on it and never moves.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet_map::Map;
use rapier3d::prelude::*;

use crate::barriers::Run;
use crate::{Obstacle, UprightBox, statics};

/// The map that the simulation plays on.
#[derive(Resource, Clone)]
pub struct Ground(pub Arc<Map>);

/// A copy apart from [`Space`](crate::Space), so that it can be asked while that steps.
#[derive(Resource)]
pub struct SceneryShapes(PhysicsWorld);

impl SceneryShapes {
    /// It has no gates, since those open for whoever drives up.
    pub(crate) fn new(map: &Map, runs: &[Run]) -> Self {
        let barriers = runs.iter().filter(|run| run.gate.is_none()).map(Run::collider);
        Self(statics::world_of(statics::scenery(map).into_iter().chain(barriers)))
    }

    /// Something whose real shape reaches into a box.
    pub fn obstacle_in(&self, solid: &UprightBox) -> Option<Obstacle> {
        solid.obstacle_among(&self.0, QueryFilter::new())
    }
}
