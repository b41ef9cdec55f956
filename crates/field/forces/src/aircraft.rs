//! Something that flies. Whatever spawns it moves it.

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// It has no collider. Rounds hit it only if it has a `Condition`.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Aircraft {
    /// What clients tell it from all other figures by.
    pub id: u64,
    pub name: String,
    pub model: String,
    /// The point under its middle at which it touches down.
    pub at: Vec3,
    pub heading: Vec2,
    pub speed: f32,
    pub odometer: f32,
    pub is_running: bool,
    pub state: String,
}

impl Aircraft {
    /// To a round it is a ball of this radius.
    pub const RADIUS_M: f32 = 2.2;
    /// The damage that destroys it. Half of that forces it down.
    pub const TOUGHNESS: f32 = 16.0;

    /// How far along a ray its hull is, if the ray meets that.
    pub fn hit_by(&self, from: Vec3, direction: Vec3) -> Option<f32> {
        let offset = self.at + Vec3::Y * Self::RADIUS_M / 2.0 - from;
        let along = offset.dot(direction);
        (along > 0.0 && offset.distance(direction * along) <= Self::RADIUS_M).then_some(along)
    }
}
