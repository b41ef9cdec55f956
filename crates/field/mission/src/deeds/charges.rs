//! Sets charges on the vehicles that are to be destroyed, and sets them off.

use bevy_ecs::prelude::*;
use dragnet_core::{Event, Label, Log, SimWorld, StableId, Ticks};
use dragnet_forces::{Forces, Protected, destroy, hull_distance, is_stopped, locate};
use dragnet_perception::{Sound, SoundKind, Sounds};

use super::{Deeds, Escapee, REACH_M, is_destroyed, stayed};
use crate::Objective;
use crate::progress::{Charge, Progress};

const BLAST_HEARD_M: f32 = 1500.0;

impl Deeds<'_, '_> {
    pub(super) fn set_charges(
        &self,
        team: &[Escapee],
        (objective, progress): (&Objective, &mut Progress),
        targets: &[Option<Entity>],
        log: &mut Log,
    ) {
        let roster = &self.roster;
        let standing = targets.iter().flatten().filter_map(|&target| {
            let id = *roster.read::<StableId>(target)?;
            let is_fit = is_stopped(roster, target) && !is_destroyed(roster, target);
            (is_fit && !progress.charges.contains_key(&id)).then_some((id, target))
        });
        let standing: Vec<_> = standing.collect();
        let beside = |escapee: &Escapee| {
            let is_near =
                |target| hull_distance(roster, target, escapee.at).is_some_and(|it| it <= REACH_M);
            standing.iter().find(|it| escapee.can_work() && is_near(it.1))
        };
        let setter =
            stayed(team, progress, log.now(), |it| beside(it).is_some(), |_| objective.stay);
        if let Some((setter, &(id, target))) = setter.and_then(|it| Some((it, beside(it)?))) {
            let goes_off = log.now() + self.rules.fuse_time.ticks();
            progress.charges.insert(id, Charge { set_by: setter.id, goes_off });
            progress.waiting.remove(&setter.id);
            log.record(Event::ChargeSet {
                objective: objective.name.clone(),
                who: setter.name.to_owned(),
                vehicle: roster.read::<Label>(target).map(|it| it.0.clone()).unwrap_or_default(),
            });
        }
    }

    pub(super) fn set_off_charges(&self, progress: &Progress, now: Ticks, commands: &mut Commands) {
        let due = progress.charges.iter().filter(|it| it.1.goes_off <= now);
        for vehicle in due.filter_map(|it| self.roster.find(*it.0)) {
            commands.queue(move |world: &mut World| blow_up(world, vehicle));
        }
    }
}

fn blow_up(world: &mut World, vehicle: Entity) {
    if world.get::<Protected>(vehicle).is_none()
        && destroy(world, vehicle)
        && let Some((at, _)) = locate(world, vehicle)
    {
        let (kind, metres, time) = (SoundKind::Shot, BLAST_HEARD_M, world.now());
        let sound = Sound { kind, at, metres, time, maker: None, is_soldiers: false };
        world.resource_mut::<Sounds>().add(sound);
    }
}
