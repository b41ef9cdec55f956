//! What a lookout would report if he saw it.

use bevy_ecs::prelude::*;
use dragnet_core::StableId;
use dragnet_forces::{Forces, Roster, SeatedIn, Side, Tolerated, aircraft_of, locate};
use dragnet_physics::Condition;
use dragnet_view::Life;
use glam::Vec3;

use crate::sight::{LYING_M, top_of};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TargetKind {
    Escapee,
    /// One of HQ's people who is dead or unconscious.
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

/// In order of ID.
pub(crate) fn list_targets(roster: &Roster, people: &Query<(Entity, &Side, &Life)>) -> Vec<Target> {
    let kind_of = |side: Side, life: Life| match (side, life) {
        (Side::Escapees, Life::Active) => Some(TargetKind::Escapee),
        (Side::Escapees, Life::Dead | Life::Captured) => Some(TargetKind::Stopped),
        (Side::Hq, Life::Dead | Life::Unconscious) => Some(TargetKind::Body),
        _ => None,
    };
    let people = people
        .iter()
        .filter_map(|(entity, &side, &life)| Some((entity, kind_of(side, life)?)))
        .filter(|it| !roster.has::<Tolerated>(it.0));
    let wrecks = roster.all::<Condition>().filter(|found| {
        *found.1 != Condition::Sound
            && aircraft_of(roster, found.0).is_none_or(|it| it.speed == 0.0)
    });
    let place = |(entity, kind)| {
        let is_mounted = roster.read::<SeatedIn>(entity).is_some();
        let at = match matches!(roster.read(entity), Some(Life::Dead | Life::Unconscious))
            && !is_mounted
        {
            true => locate(roster, entity)?.0 + Vec3::Y * LYING_M,
            false => top_of(roster, entity)?,
        };
        Some(Target { id: roster.id(entity)?, entity, at, kind, is_mounted })
    };
    let all = people.chain(wrecks.map(|(entity, _)| (entity, TargetKind::Wreck)));
    let mut targets: Vec<Target> = all.filter_map(place).collect();
    targets.sort_by_key(|target| target.id);
    targets
}
