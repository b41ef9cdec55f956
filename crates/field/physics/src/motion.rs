//! Where a body is, and how it moves.

use bevy_ecs::prelude::*;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use rapier3d::prelude::RigidBody;
use serde::{Deserialize, Serialize};

/// A vehicle slower than this is at rest.
pub const REST_SPEED: f32 = 0.1;

/// A copy of a body's true pose and velocity. Writing to it moves nothing.
#[derive(Component, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Motion {
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub mass: f32,
}

impl Motion {
    pub(crate) const NONE: Self = Self {
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        velocity: Vec3::ZERO,
        spin: Vec3::ZERO,
        mass: 0.0,
    };

    pub(crate) fn of(body: &RigidBody) -> Self {
        Self {
            position: body.translation(),
            rotation: *body.rotation(),
            velocity: body.linvel(),
            spin: body.angvel(),
            mass: body.mass(),
        }
    }

    #[inline]
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    #[inline]
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Whether it is tilted by over 45 degrees.
    #[inline]
    pub fn is_overturned(&self) -> bool {
        self.up().y < 0.7
    }

    /// Forward, in plan view.
    #[inline]
    pub fn heading(&self) -> Vec2 {
        self.forward().xz().normalize_or(Vec2::NEG_Y)
    }

    /// Whether a body can be in this state at all.
    pub fn is_sound(&self) -> bool {
        (self.position + self.velocity + self.spin + self.mass).is_finite()
            && (self.rotation.length() - 1.0).abs() < 0.1
    }

    pub fn is_at_rest(&self) -> bool {
        self.velocity.length() < REST_SPEED
    }

    /// Negative in reverse.
    #[inline]
    pub fn forward_speed(&self) -> f32 {
        self.velocity.dot(self.forward())
    }
}

/// Metres travelled.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Odometer(pub f64);

/// The rotation of something upright that faces a heading.
pub fn heading_rotation(heading: Vec2) -> Quat {
    Quat::from_rotation_y(libm::atan2f(-heading.x, -heading.y))
}
