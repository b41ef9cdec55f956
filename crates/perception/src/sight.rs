//! Whether one person can see a point.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_forces::{Forces, OnFoot, SeatedIn, has_gun, locate};
use dragnet_map::{Map, STANDING_EYES_M};
use dragnet_physics::{Ground, SceneryShapes};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::SightRules;

const SEATED_EYES_M: f32 = 0.8;
/// How high someone is who lies on the ground.
pub const LYING_M: f32 = 0.3;

/// All that decides what can be seen from where.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    map: &'a Map,
    scenery: &'a SceneryShapes,
    pub rules: &'a SightRules,
}

/// Gives a system its [`Sight`].
#[derive(SystemParam)]
pub struct Vision<'w> {
    ground: Res<'w, Ground>,
    scenery: Res<'w, SceneryShapes>,
    rules: Res<'w, SightRules>,
}

impl Vision<'_> {
    pub fn sight(&self) -> Sight<'_> {
        Sight { map: &self.ground.0, scenery: &self.scenery, rules: &self.rules }
    }
}

impl<'a> Sight<'a> {
    pub fn of(world: &'a World) -> Self {
        let Ground(map) = world.resource();
        Self { map, scenery: world.resource(), rules: world.resource() }
    }

    /// How far off a person or a vehicle can be seen.
    pub fn range_for(self, forces: &impl Forces, target: Entity) -> f32 {
        self.rules.eyesight().range_for(forces.read::<OnFoot>(target).is_none())
    }

    /// Whether people who stood at two points could see each other, as anyone can judge from the ground.
    pub fn are_in_view(self, one: Vec2, other: Vec2) -> bool {
        let [one, other] = [one, other].map(|at| self.map.on_top(at) + Vec3::Y * STANDING_EYES_M);
        self.is_clear(one, other)
    }

    fn is_clear(self, from: Vec3, to: Vec3) -> bool {
        self.map.is_open_between(from, to, self.rules.woods())
            && !self.scenery.blocks_sight(from, to)
    }
}

/// One person's eyes.
#[derive(Clone, Copy)]
pub struct Eyes {
    pub person: Entity,
    pub at: Vec3,
    heading: Vec2,
    view: View,
}

#[derive(Clone, Copy)]
enum View {
    Ahead,
    Gunner,
    AllRound,
}

impl Eyes {
    pub fn of(forces: &impl Forces, person: Entity) -> Option<Self> {
        let (at, heading) = locate(forces, person)?;
        let at = at + Vec3::Y * head_height(forces, person);
        let view = if has_gun(forces, person) { View::Gunner } else { View::Ahead };
        Some(Self { person, at, heading, view })
    }

    pub fn see(&self, sight: Sight, target: Vec3, range: f32) -> bool {
        let (towards, rules) = ((target - self.at).xz(), sight.rules);
        towards.length() <= range
            && (towards.length() <= rules.close_range || self.face(rules, towards))
            && sight.is_clear(self.at, target)
    }

    /// Whether a direction is within their field of view.
    pub fn face(&self, rules: &SightRules, towards: Vec2) -> bool {
        let degrees = match self.view {
            View::Ahead => rules.field_of_view,
            View::Gunner => rules.gunner_field_of_view,
            View::AllRound => 360.0,
        };
        is_in_view(self.heading, towards, degrees)
    }

    /// For someone who is looking about him.
    pub fn all_round(self) -> Self {
        Self { view: View::AllRound, ..self }
    }
}

/// `degrees` is the whole width of the view.
pub fn is_in_view(heading: Vec2, towards: Vec2, degrees: f32) -> bool {
    degrees >= 360.0
        || heading.dot(towards) >= towards.length() * libm::cosf(degrees.to_radians() / 2.0)
}

/// The height of someone's head above where he stands or sits. A vehicle is seen at a standing man's.
pub fn head_height(forces: &impl Forces, person: Entity) -> f32 {
    if forces.read::<SeatedIn>(person).is_some() { SEATED_EYES_M } else { STANDING_EYES_M }
}

/// The point that must be in view for a person or a vehicle to be seen.
pub fn top_of(forces: &impl Forces, entity: Entity) -> Option<Vec3> {
    Some(locate(forces, entity)?.0 + Vec3::Y * head_height(forces, entity))
}
