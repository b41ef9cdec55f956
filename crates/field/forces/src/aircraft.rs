//! Something that flies. Whatever spawns it moves it.

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3};

/// It has no collider, so nothing hits it.
#[derive(Component, Clone, Debug)]
pub struct Aircraft {
    /// Its place among all aircraft, by which clients tell it from the others.
    pub number: usize,
    pub name: String,
    pub model: &'static str,
    pub at: Vec3,
    pub heading: Vec2,
    pub speed: f32,
    pub odometer: f32,
    pub state: &'static str,
}
