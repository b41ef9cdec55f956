//! The map, and the shapes of what stands on it and never moves.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet_map::{Map, Woods};
use glam::Vec3;
use rapier3d::prelude::*;

use crate::{Obstacle, UprightBox, statics};

/// The map that the simulation plays on.
#[derive(Resource, Clone)]
pub struct Ground(pub Arc<Map>);

/// A copy apart from [`Space`](crate::Space), so that it can be asked while that steps.
#[derive(Resource)]
pub struct SceneryShapes(PhysicsWorld);

impl SceneryShapes {
    pub(crate) fn new(map: &Map) -> Self {
        Self(statics::world_of(statics::scenery(map)))
    }

    /// Something whose real shape reaches into a box.
    pub fn obstacle_in(&self, solid: &UprightBox) -> Option<Obstacle> {
        solid.obstacle_among(&self.0, QueryFilter::new())
    }

    /// Whether neither the ground, a wood, a building nor a lone tree hides one point from another.
    pub fn is_open_between(&self, map: &Map, from: Vec3, to: Vec3, woods: Woods) -> bool {
        map.is_open_between(from, to, woods) && !self.blocks_sight(from, to)
    }

    fn blocks_sight(&self, from: Vec3, to: Vec3) -> bool {
        let hides = |_, collider: &Collider| {
            matches!(Obstacle::of(collider), Obstacle::Building | Obstacle::Tree)
        };
        self.0
            .cast_ray(&Ray::new(from, to - from), 1.0, true, QueryFilter::new().predicate(&hides))
            .is_some()
    }
}
