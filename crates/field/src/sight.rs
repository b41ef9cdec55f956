//! Whether one person can see a point.

use bevy_ecs::prelude::*;
use dragnet_forces::{OnFoot, has_gun, locate};

use dragnet_physics::{Ground, Space};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::SightRules;

const STANDING_EYES_M: f32 = 1.6;
const SEATED_EYES_M: f32 = 0.8;

/// One person's eyes.
#[derive(Clone, Copy)]
pub(crate) struct Eyes {
    pub at: Vec3,
    heading: Vec2,
    field_of_view: f32,
}

/// `degrees` is the whole width of the view.
pub fn is_in_view(heading: Vec2, towards: Vec2, degrees: f32) -> bool {
    degrees >= 360.0
        || heading.dot(towards) >= towards.length() * libm::cosf(degrees.to_radians() / 2.0)
}

/// The height of someone's head above where he stands or sits.
pub(crate) fn head_height(world: &World, person: Entity) -> f32 {
    if world.get::<OnFoot>(person).is_some() { STANDING_EYES_M } else { SEATED_EYES_M }
}

impl Eyes {
    pub fn of(world: &World, person: Entity) -> Option<Self> {
        let ((at, heading), rules) = (locate(world, person)?, world.resource::<SightRules>());
        let field_of_view =
            if has_gun(world, person) { rules.gunner_field_of_view } else { rules.field_of_view };
        Some(Self { at: at + Vec3::Y * head_height(world, person), heading, field_of_view })
    }

    pub fn see(&self, world: &World, target: Vec3, range: f32) -> bool {
        let (towards, rules) = ((target - self.at).xz(), world.resource::<SightRules>());
        towards.length() <= range
            && (towards.length() <= rules.close_range
                || is_in_view(self.heading, towards, self.field_of_view))
            && world.resource::<Ground>().0.is_open_between(self.at, target, rules.woods())
            && !world.resource::<Space>().blocks_sight(self.at, target)
    }
}
