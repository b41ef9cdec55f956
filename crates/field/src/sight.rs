//! Whether one person can see a point.

use bevy_ecs::prelude::*;
use dragnet_forces::{OnFoot, has_gun, locate};
use dragnet_map::{CELL_M, Cover, Map};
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
            && is_open_ground(&world.resource::<Ground>().0, (self.at, target), rules)
            && !world.resource::<Space>().blocks_sight(self.at, target)
    }
}

/// Whether a line stays above the terrain, and passes through no more wood than can be seen through.
fn is_open_ground(map: &Map, (from, to): (Vec3, Vec3), rules: &SightRules) -> bool {
    let length = from.xz().distance(to.xz());
    let steps = (length / (CELL_M / 2.0)).ceil().max(1.0);
    let mut wood = 0.0;
    (0..steps as u32).all(|step| {
        let at = from.lerp(to, (step as f32 + 0.5) / steps);
        let clearance = at.y - map.terrain().height(at.xz());
        // No tree grows on a road, whatever the cover says.
        if clearance < rules.wood_height
            && map.terrain().cover(at.xz()) == Cover::Wood
            && !map.surface_below(at).paved
        {
            wood += length / steps;
        }
        clearance > 0.0 && wood <= rules.wood_depth
    })
}
