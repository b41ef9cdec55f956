//! Which of the enemy the escapees could see, or soon will. Players are shown no others.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_forces::{Forces, Side, is_at_large, is_escapee, locate, occupants_of};
use dragnet_map::STANDING_EYES_M;
use dragnet_physics::{Chassis, Motion};
use dragnet_view::Life;
use glam::{Vec3, Vec3Swizzles};

use crate::lights::Light;
use crate::surroundings::Surroundings;

/// What will be in view within this long is shown already, so that nothing appears out of thin air.
const AHEAD_S: f32 = 1.0;
/// An escapee may get this far in that time. Those who are nearer each other share one pair of eyes.
const SIDESTEP_M: f32 = 5.0;

/// The eyes of all escapees at large.
pub struct EscapeeEyes<'a> {
    scene: &'a Surroundings<'a, 'a>,
    /// Where each stands or sits.
    spots: Vec<Vec3>,
}

impl<'a> EscapeeEyes<'a> {
    pub fn of(scene: &'a Surroundings) -> Self {
        let spot = |person| {
            let (at, _) =
                locate(&scene.roster, person).filter(|_| is_at_large(&scene.roster, person))?;
            Some(((at / SIDESTEP_M).as_ivec3().to_array(), at))
        };
        let spots: BTreeMap<_, _> =
            scene.roster.side(Side::Escapees).into_iter().filter_map(spot).collect();
        Self { scene, spots: spots.into_values().collect() }
    }

    /// Whether a person on foot, a vehicle or a light is in their sight, or is one of their own who is no prisoner.
    pub fn notice(&self, entity: Entity) -> bool {
        let roster = &self.scene.roster;
        let mut aboard = occupants_of(roster, entity).chain([entity]);
        aboard.any(|it| is_escapee(roster, it) && roster.read(it) != Some(&Life::Captured))
            || self.sees(entity)
            || self.scene.lights.get(entity).is_ok_and(|light| self.sees_light(light))
    }

    /// A searchlight or a flare shows as far as the air is clear, and so does the pool of one overhead.
    fn sees_light(&self, light: &Light) -> bool {
        let sight = self.scene.vision.sight();
        self.spots.iter().any(|&foot| {
            let is_under_it =
                light.degrees >= 360.0 && foot.xz().distance(light.at.xz()) <= light.range;
            let is_near =
                sight.eyesight.weather.visibility.is_none_or(|it| foot.distance(light.at) <= it);
            is_under_it || (is_near && sight.is_open(foot + Vec3::Y * STANDING_EYES_M, light.at))
        })
    }

    fn sees(&self, entity: Entity) -> bool {
        let (roster, sight) = (&self.scene.roster, self.scene.vision.sight());
        let Some((at, heading)) = locate(roster, entity) else { return false };
        let speed = roster
            .read::<Motion>(entity)
            .map_or(self.scene.gaits.speed_of(entity), |it| it.velocity.length());
        let (half, height) = roster
            .read::<Chassis>(entity)
            .map_or((0.5, STANDING_EYES_M), |it| (it.spec.length / 2.0, it.spec.height));
        let (top, along) = (at + Vec3::Y * height, Vec3::new(heading.x, 0.0, heading.y));
        let lead = half + speed * AHEAD_S;
        let range = sight.range_for(roster, entity, true) + lead + SIDESTEP_M;
        self.spots.iter().filter(|spot| spot.distance(at) <= range).any(|&foot| {
            let eyes = foot + Vec3::Y * STANDING_EYES_M;
            let aside = (top - eyes).xz().perp().normalize_or_zero() * SIDESTEP_M;
            let aside = Vec3::new(aside.x, 0.5, aside.y);
            // Neither he nor they get anywhere through a wall.
            let is_seen_at = |to: Vec3| sight.is_open(eyes, to) && sight.is_open(top, to);
            let is_seen_from = |from: Vec3| sight.is_open(from, top) && sight.is_open(eyes, from);
            sight.is_open(eyes, top)
                || [top + along * lead, top - along * half].into_iter().any(is_seen_at)
                || [aside, aside * Vec3::new(-1.0, 1.0, -1.0)]
                    .iter()
                    .any(|&it| is_seen_from(eyes + it))
        })
    }
}
