//! What a lookout would report if he saw it.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::StableId;
use dragnet_forces::{FieldRules, Forces, Person, Roster, SeatedIn, locate};
use dragnet_physics::Condition;
use dragnet_view::Life;
use glam::Vec3;

use crate::{LYING_M, top_of};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TargetKind {
    Escapee,
    /// One of HQ's dead.
    Body,
    /// A vehicle that will not drive again.
    Wreck,
    /// An escapee who is dead or a prisoner.
    Stopped,
}

#[derive(Clone, Copy)]
pub struct Target {
    pub id: StableId,
    pub entity: Entity,
    pub at: Vec3,
    pub kind: TargetKind,
    pub is_mounted: bool,
}

#[derive(SystemParam)]
pub(crate) struct Targets<'w, 's> {
    people: Query<'w, 's, (&'static StableId, Entity, &'static Person, &'static Life)>,
    vehicles: Query<'w, 's, (&'static StableId, Entity, &'static Condition)>,
}

impl Targets<'_, '_> {
    /// In order of ID.
    pub fn list(&self, roster: &Roster, rules: &FieldRules) -> Vec<Target> {
        let people = self.people.iter().filter_map(|(&id, entity, person, life)| {
            match (life, &person.character) {
                (Life::Active, None) => Some((id, entity, TargetKind::Escapee)),
                (Life::Dead, Some(_)) => Some((id, entity, TargetKind::Body)),
                (Life::Dead | Life::Captured, None) if rules.reports_stopped_escapees => {
                    Some((id, entity, TargetKind::Stopped))
                }
                _ => None,
            }
        });
        let wrecks = self.vehicles.iter().filter(|found| *found.2 != Condition::Sound);
        let place = |(id, entity, kind)| {
            let is_mounted = roster.read::<SeatedIn>(entity).is_some();
            let at = match roster.read(entity) == Some(&Life::Dead) && !is_mounted {
                true => locate(roster, entity)?.0 + Vec3::Y * LYING_M,
                false => top_of(roster, entity)?,
            };
            Some(Target { id, entity, at, kind, is_mounted })
        };
        let all = people.chain(wrecks.map(|(&id, entity, _)| (id, entity, TargetKind::Wreck)));
        let mut targets: Vec<Target> = all.filter_map(place).collect();
        targets.sort_by_key(|target| target.id);
        targets
    }
}
