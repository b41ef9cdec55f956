//! What a driver knows of. An engine is heard, but a wreck or a person has to be seen.

use bevy_ecs::prelude::*;
use dragnet_core::StableId;
use dragnet_map::{Passer, Woods};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::cab::Cab;
use crate::footprint::Footprint;
use crate::traffic::Seen;

/// Nothing this near is missed.
const CLOSE_M: f32 = 12.0;
const EYES_M: f32 = 1.8;
const TARGET_M: f32 = 1.5;
/// Half the width of the room that a person is given.
const PERSON_M: f32 = 0.6;
/// A person is also given the ground that he will cover in this time.
const WALKING_ON_S: f32 = 2.5;

/// The living who are on foot. It is filled afresh before each tick's driving, and so is no state.
#[derive(Resource, Default)]
pub struct Pedestrians(pub Vec<Pedestrian>);

#[derive(Clone, Copy)]
pub struct Pedestrian {
    pub id: StableId,
    pub at: Vec3,
    pub velocity: Vec2,
}

impl Pedestrian {
    pub(crate) fn seen<'a>(&self) -> Seen<'a> {
        let half_way = self.velocity * WALKING_ON_S / 2.0;
        let footprint = Footprint {
            centre: Vec2::new(self.at.x, self.at.z) + half_way,
            heading: self.velocity.normalize_or(Vec2::X),
            half: Vec2::new(PERSON_M + half_way.length(), PERSON_M),
        };
        // To a driver he is a patch of road that is taken, however he moves within it.
        let (id, at, velocity) = (self.id, self.at, Vec2::ZERO);
        Seen {
            id,
            at,
            footprint,
            velocity,
            curvature: 0.0,
            is_person: true,
            place: None,
            vehicle: None,
        }
    }
}

/// How far drivers see through a wood.
#[derive(Resource, Clone, Copy)]
pub(crate) struct Visibility(pub Woods);

/// What a driver has noticed and is still near, in order of ID.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Noticed(Vec<StableId>);

impl Noticed {
    /// Drops from `near` what the driver does not know of.
    pub fn sift(&mut self, near: &mut Vec<&Seen>, cab: &Cab, woods: Woods) {
        let eyes = cab.motion.position + Vec3::Y * EYES_M;
        let is_in_sight = |other: &Seen| {
            let target = other.at + Vec3::Y * TARGET_M;
            eyes.distance(target) < CLOSE_M
                || cab.map.solids().is_clear(Passer::Eye(woods), eyes, target)
        };
        near.retain(|other| {
            other.place.is_some()
                || !other.is_standing()
                || self.0.binary_search(&other.id).is_ok()
                || is_in_sight(other)
        });
        self.0.clear();
        self.0.extend(near.iter().map(|other| other.id));
    }
}
