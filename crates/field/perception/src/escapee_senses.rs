//! Which of the enemy the escapees could see, or soon will, and what they hear. Players are shown only the first.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_forces::{Occupants, Person, is_at_large, is_escapee, is_stopped, locate};
use dragnet_map::STANDING_EYES_M;
use dragnet_movement::speed_of;
use dragnet_physics::{Chassis, Motion};
use dragnet_view::Life;
use glam::{Vec3, Vec3Swizzles};

use crate::Sight;
use crate::sounds::sounds_of;

/// What will be in view within this long is shown already, so that nothing appears out of thin air.
const AHEAD_S: f32 = 1.0;
/// An escapee may get this far in that time. Those who are nearer each other share one pair of eyes.
const SIDESTEP_M: f32 = 5.0;

/// The eyes and ears of all escapees at large.
pub struct EscapeeSenses<'a> {
    world: &'a World,
    /// Where each stands or sits, and whether he is being driven.
    spots: Vec<(Vec3, bool)>,
}

impl<'a> EscapeeSenses<'a> {
    pub fn of(world: &'a World) -> Self {
        let escapees = world.each_that::<Person>(|it| it.character.is_none());
        let spot = |(person, _)| {
            let (at, _) = locate(world, person).filter(|_| is_at_large(world, person))?;
            Some(((at / SIDESTEP_M).as_ivec3().to_array(), (at, !is_stopped(world, person))))
        };
        let spots: BTreeMap<_, _> = escapees.filter_map(spot).collect();
        Self { world, spots: spots.into_values().collect() }
    }

    /// Those of one of them, who is on foot there.
    pub fn at(world: &'a World, spot: Vec3) -> Self {
        Self { world, spots: vec![(spot, false)] }
    }

    /// Whether a person on foot or a vehicle is in their sight, or is one of their own who is no prisoner.
    pub fn notice(&self, entity: Entity) -> bool {
        let mut aboard = self.world.related::<Occupants>(entity).chain([entity]);
        aboard.any(|it| is_escapee(self.world, it) && self.world.get(it) != Some(&Life::Captured))
            || self.sees(entity)
    }

    pub fn hears(&self, entity: Entity) -> bool {
        let (sight, rules) = (Sight::of(self.world), self.world.resource());
        sounds_of(self.world, entity).any(|sound| {
            self.spots.iter().any(|&(ear, is_driving)| sound.reaches(sight, rules, ear, is_driving))
        })
    }

    fn sees(&self, entity: Entity) -> bool {
        let (world, sight) = (self.world, Sight::of(self.world));
        let Some((at, heading)) = locate(world, entity) else { return false };
        let speed =
            world.get::<Motion>(entity).map_or(speed_of(world, entity), |it| it.velocity.length());
        let (half, height) = world
            .get::<Chassis>(entity)
            .map_or((0.5, STANDING_EYES_M), |it| (it.spec.length / 2.0, it.spec.height));
        let (top, along) = (at + Vec3::Y * height, Vec3::new(heading.x, 0.0, heading.y));
        let lead = half + speed * AHEAD_S;
        let range = sight.range_for(world, entity, true) + lead + SIDESTEP_M;
        self.spots.iter().filter(|spot| spot.0.distance(at) <= range).any(|&(foot, _)| {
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
