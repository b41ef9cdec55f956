//! Whether one person can see a point.

use bevy_ecs::prelude::*;
use dragnet_forces::{SeatedIn, has_gun, locate};

use dragnet_physics::{Ground, SceneryShapes};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::SightRules;

const STANDING_EYES_M: f32 = 1.6;
const SEATED_EYES_M: f32 = 0.8;

/// One person's eyes.
#[derive(Clone, Copy)]
pub(crate) struct Eyes {
    pub person: Entity,
    pub at: Vec3,
    heading: Vec2,
    field_of_view: f32,
}

/// `degrees` is the whole width of the view.
pub fn is_in_view(heading: Vec2, towards: Vec2, degrees: f32) -> bool {
    degrees >= 360.0
        || heading.dot(towards) >= towards.length() * libm::cosf(degrees.to_radians() / 2.0)
}

/// The height of someone's head above where he stands or sits. A vehicle is seen at a standing man's.
pub(crate) fn head_height(world: &World, person: Entity) -> f32 {
    if world.get::<SeatedIn>(person).is_some() { SEATED_EYES_M } else { STANDING_EYES_M }
}

impl Eyes {
    pub fn of(world: &World, person: Entity) -> Option<Self> {
        let ((at, heading), rules) = (locate(world, person)?, world.resource::<SightRules>());
        let field_of_view =
            if has_gun(world, person) { rules.gunner_field_of_view } else { rules.field_of_view };
        Some(Self { person, at: at + Vec3::Y * head_height(world, person), heading, field_of_view })
    }

    pub fn see(&self, world: &World, target: Vec3, range: f32) -> bool {
        let (towards, rules) = ((target - self.at).xz(), world.resource::<SightRules>());
        towards.length() <= range
            && (towards.length() <= rules.close_range
                || is_in_view(self.heading, towards, self.field_of_view))
            && is_clear(world, self.at, target)
    }

    /// For someone who is looking about him.
    pub fn all_round(self) -> Self {
        Self { field_of_view: 360.0, ..self }
    }
}

fn is_clear(world: &World, from: Vec3, to: Vec3) -> bool {
    world.resource::<Ground>().0.is_open_between(from, to, world.resource::<SightRules>().woods())
        && !world.resource::<SceneryShapes>().blocks_sight(from, to)
}

/// Whether people who stood at two points could see each other, as anyone can judge from the ground.
pub(crate) fn are_in_view(world: &World, one: Vec2, other: Vec2) -> bool {
    let [one, other] =
        [one, other].map(|at| world.resource::<Ground>().0.on_top(at) + Vec3::Y * STANDING_EYES_M);
    is_clear(world, one, other)
}

/// The point that must be in view for a person or a vehicle to be seen.
pub(crate) fn crown_of(world: &World, entity: Entity) -> Option<Vec3> {
    Some(locate(world, entity)?.0 + Vec3::Y * head_height(world, entity))
}
