//! What a decision may ask about who is fighting.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, Seconds, Ticks};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::engaging::Engaging;
use crate::shot::LastShot;
use crate::startle::ShotAt;

/// On an escapee who has been called on to halt.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Challenged {
    pub from: Vec2,
    pub time: Ticks,
}

#[derive(SystemParam)]
pub struct Fighters<'w, 's> {
    aims: Query<'w, 's, &'static Engaging>,
    shots: Query<'w, 's, &'static LastShot>,
    under_fire: Query<'w, 's, &'static ShotAt>,
    challenges: Query<'w, 's, &'static Challenged>,
    clock: Res<'w, Clock>,
}

impl Fighters<'_, '_> {
    pub fn engaging(&self, person: Entity) -> Option<&Engaging> {
        self.aims.get(person).ok()
    }

    pub fn has_fired_within(&self, person: Entity, span: Seconds) -> bool {
        self.shots.get(person).is_ok_and(|shot| self.clock.now() - shot.time <= span.ticks())
    }

    pub fn challenged_within(&self, person: Entity, span: Seconds) -> Option<&Challenged> {
        self.challenges.get(person).ok().filter(|it| self.clock.now() - it.time <= span.ticks())
    }

    pub fn shot_at_within(&self, person: Entity, span: Seconds) -> Option<&ShotAt> {
        self.under_fire.get(person).ok().filter(|it| self.clock.now() - it.time <= span.ticks())
    }
}
