//! Solid boxes that come and go while a round runs, such as doors and gates.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::RegisterState;
use glam::{Vec2, Vec3};
use rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use crate::space::Body;
use crate::{Obstacle, Space, UprightBox};

/// It reaches this far into the ground, so that a slope leaves no gap under it.
const FOOTING_M: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Placed>("placed");
}

/// One that is taken away keeps its entity and its body, for when it comes back.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Placed {
    /// The ground under its middle.
    pub at: Vec3,
    pub heading: Vec2,
    /// Width, height and length.
    pub size: Vec3,
    pub is_standing: bool,
}

impl Placed {
    pub fn solid(&self) -> UprightBox {
        let half_size = (self.size + Vec3::Y * FOOTING_M) / 2.0;
        let centre = self.at + Vec3::Y * (half_size.y - FOOTING_M);
        UprightBox { centre, heading: self.heading, half_size }
    }

    pub fn is_sound(&self) -> bool {
        self.at.is_finite()
            && self.heading.is_normalized()
            && self.size.is_finite()
            && self.size.min_element() > 0.0
    }
}

/// Puts an entity's box up, moves it or takes it away.
pub fn set_obstacle(world: &mut World, entity: Entity, placed: Placed) {
    let (known, solid) = (world.get::<Body>(entity).copied(), placed.solid());
    let mut space = world.resource_mut::<Space>();
    let shape = SharedShape::new(Cuboid::new(solid.half_size));
    let body = known.unwrap_or_else(|| {
        let collider = ColliderBuilder::new(shape.clone()).user_data(Obstacle::Building.to_tag());
        let (rigid, hull) = space.rapier.insert(RigidBodyBuilder::fixed(), collider);
        Body { rigid, hull }
    });
    space.rapier.colliders[body.hull].set_shape(shape);
    space.fix(body, placed.is_standing.then(|| solid.pose()));
    world.entity_mut(entity).insert((placed, body));
}
