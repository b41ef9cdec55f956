//! Sets charges on the vehicles that are to be destroyed, and sets them off.

use bevy_ecs::prelude::*;
use dragnet_core::{Clock, GameEvent, Label, Log, StableId, Ticks};
use dragnet_forces::{Destroy, Forces, Protected, Roster, is_stopped};
use dragnet_movement::can_touch;
use dragnet_perception::{MakeSound, Sound, SoundKind};
use dragnet_physics::{Condition, Motion};

use super::team::{Escapee, REACH_M, is_destroyed, stayed};
use crate::mission::Objective;
use crate::progress::{Charge, Progress};
use crate::rules::RoundRules;

const BLAST_HEARD_M: f32 = 1500.0;

#[derive(Event)]
pub(super) struct BlowUp(Entity);

pub(super) fn set_charges(
    (roster, rules): (&Roster, &RoundRules),
    team: &[Escapee],
    (objective, progress): (&Objective, &mut Progress),
    targets: &[Option<Entity>],
    log: &mut Log,
) {
    let standing = targets.iter().flatten().filter_map(|&target| {
        let id = *roster.read::<StableId>(target)?;
        let is_fit = is_stopped(roster, target) && !is_destroyed(roster, target);
        (is_fit && !progress.charges.contains_key(&id)).then_some((id, target))
    });
    let standing: Vec<_> = standing.collect();
    let beside = |escapee: &Escapee| {
        let is_near = |target| can_touch((roster, escapee.solids), escapee.at, target, REACH_M);
        standing.iter().find(|it| escapee.can_work() && is_near(it.1))
    };
    let setter = stayed(team, progress, log.now(), |it| beside(it).is_some(), |_| objective.stay);
    if let Some((setter, &(id, target))) = setter.and_then(|it| Some((it, beside(it)?))) {
        let goes_off = log.now() + rules.fuse_time.ticks();
        progress.charges.insert(id, Charge { set_by: setter.id, goes_off });
        progress.waiting.remove(&setter.id);
        log.record(GameEvent::ChargeSet {
            objective: objective.name.clone(),
            who: setter.name.to_owned(),
            vehicle: roster.read::<Label>(target).map(|it| it.0.clone()).unwrap_or_default(),
        });
    }
}

pub(super) fn set_off_charges(
    roster: &Roster,
    progress: &Progress,
    now: Ticks,
    commands: &mut Commands,
) {
    let due = progress.charges.iter().filter(|it| it.1.goes_off <= now);
    for vehicle in due.filter_map(|it| roster.find(*it.0)) {
        commands.trigger(BlowUp(vehicle));
    }
}

pub(super) fn blow_up(
    intent: On<BlowUp>,
    vehicles: Query<(&Motion, &Condition), Without<Protected>>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    if let Some((motion, _)) =
        vehicles.get(intent.0).ok().filter(|it| *it.1 != Condition::Destroyed)
    {
        let (kind, metres, time) = (SoundKind::Shot, BLAST_HEARD_M, clock.now());
        commands.trigger(Destroy(intent.0));
        commands.trigger(MakeSound(Sound {
            kind,
            at: motion.position,
            metres,
            time,
            maker: None,
            is_soldiers: false,
        }));
    }
}
