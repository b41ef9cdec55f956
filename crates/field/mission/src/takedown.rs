//! An escapee knocks a soldier out from behind, with no sound.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_combat::{Engaging, Fighters};
use dragnet_core::{
    AddView, Clock, FieldSystems, GameEvent, InOrder, Reason, Refusal, RegisterState, Seconds,
    Sense, StableId, Ticks,
};
use dragnet_forces::{
    Forces, Held, KnockOut, MemberOf, OnFoot, Protected, Roster, Side, Tolerated, Unmissed,
    is_active, is_serving, members_of,
};
use dragnet_movement::{Footpaths, Halt, Walking};
use dragnet_perception::{Eyes, LYING_M, Vision, is_glance_tick};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::custody::Mark;
use crate::mission::Mission;

pub(crate) const REACH_M: f32 = 1.5;
const LASTS: Seconds = Seconds(2.0);
/// He has let go once he is this far from his man.
const GRIP_M: f32 = 2.5;
/// A group misses one of its men after this long, if none of them has seen him lying.
const MISSED_AFTER: Seconds = Seconds(30.0);
/// A soldier who challenged him longer ago than the first of these, and less than the second, has turned to him.
const ON_GUARD: (Seconds, Seconds) = (Seconds(1.0), Seconds(10.0));

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Grappling>("grappling").add_observer(seize);
    app.add_view::<(Takedowns, Roster)>();
    let systems = (finish_takedowns, miss_comrades.run_if(is_glance_tick)).chain();
    app.add_systems(Sense, systems.in_set(FieldSystems::Grapple));
}

/// On an escapee who has a soldier in his grip.
#[derive(Component, Serialize, Deserialize)]
pub struct Grappling {
    victim: StableId,
    pub until: Ticks,
}

/// Only [`Takedowns::plan`] makes one.
#[derive(Event)]
pub struct Seize {
    attacker: Entity,
    victim: Entity,
}

/// Lets a system ask whom an escapee could take down.
#[derive(SystemParam)]
pub struct Takedowns<'w, 's> {
    grips: Query<'w, 's, (), With<Grappling>>,
    fighters: Fighters<'w, 's>,
    footpaths: Res<'w, Footpaths>,
}

impl Takedowns<'_, '_> {
    pub(crate) fn is_at_it(&self, person: Entity) -> bool {
        self.grips.contains(person)
    }

    /// Whether he is an inmate whose fellows could strike now: all of them, or enough for all the warders but his own.
    pub fn are_others_in_place(&self, roster: &Roster, mission: &Mission, inmate: Entity) -> bool {
        let is_calm = |it: &Entity| roster.has::<Tolerated>(*it) && is_active(roster, *it);
        if !is_calm(&inmate) {
            return false;
        }
        let inmates = Vec::from_iter(roster.side(Side::Escapees).into_iter().filter(is_calm));
        let is_in = |it: Entity| {
            roster.read::<OnFoot>(it).is_some_and(|it| mission.is_in_custody(it.at.xz()))
        };
        let warders = Vec::from_iter(
            roster.side(Side::Hq).into_iter().filter(|&it| is_serving(roster, it) && is_in(it)),
        );
        let can_seize = |who: Entity, whom: &[Entity]| self.plan(roster, who, Some(whom)).is_ok();
        let others = inmates.iter().filter(|&&it| it != inmate);
        let is_covered = |&warder: &Entity| inmates.iter().any(|&it| can_seize(it, &[warder]));
        others.clone().any(|&it| can_seize(it, &warders))
            && (others.clone().all(|&it| can_seize(it, &warders)) || warders.iter().all(is_covered))
    }

    /// Of the nearest of `targets`, or else of any soldier.
    pub fn plan(
        &self,
        roster: &Roster,
        attacker: Entity,
        targets: Option<&[Entity]>,
    ) -> Result<Seize, Refusal> {
        let (who, body) = (roster.name(attacker), roster.read::<OnFoot>(attacker));
        let at = body.filter(|_| !self.is_at_it(attacker)).map(|it| it.at);
        let at = at.ok_or_else(|| Reason::Unable.because(format!("{who} has no hand free")))?;
        let soldiers = targets.map_or_else(|| roster.side(Side::Hq), <[Entity]>::to_vec);
        let afoot = soldiers.iter().filter_map(|&it| Some((it, roster.read::<OnFoot>(it)?)));
        let nearest = afoot
            .filter(|it| is_serving(roster, it.0) && it.1.at.distance(at) <= REACH_M)
            .filter(|it| self.footpaths.solids().is_in_reach(at, it.1.at))
            .min_by(|a, b| a.1.at.distance(at).total_cmp(&b.1.at.distance(at)));
        let (victim, stance) = nearest.ok_or_else(|| {
            Reason::OutOfReach
                .because(format!("no such soldier stands within {REACH_M} m of {who}"))
        })?;
        let has_turned = self.fighters.challenged_within(attacker, ON_GUARD.0).is_none()
            && (self.fighters.challenged_within(attacker, ON_GUARD.1))
                .is_some_and(|it| it.from.distance(stance.at.xz()) <= GRIP_M);
        let is_aiming =
            self.fighters.engaging(victim).is_some_and(|it| it.target() == roster.id(attacker));
        if has_turned || is_aiming || (at - stance.at).xz().dot(stance.heading) > 0.0 {
            return Err(
                Reason::Unable.because(format!("{who} must come at him from behind, unseen"))
            );
        } else if roster.has::<Protected>(victim) {
            return Err(Reason::Unable.because(format!("{} is protected", roster.name(victim))));
        }
        Ok(Seize { attacker, victim })
    }
}

/// It ends a walk that he was sent on, but not a player's steering.
fn seize(intent: On<Seize>, ids: Query<&StableId>, clock: Res<Clock>, mut commands: Commands) {
    let Seize { attacker, victim } = *intent;
    let Ok(&id) = ids.get(victim) else { return };
    let grip = Grappling { victim: id, until: clock.now() + LASTS.ticks() };
    commands.entity(attacker).insert(grip).remove::<Walking>();
    commands.entity(victim).insert(Held).remove::<Engaging>();
    commands.trigger(Halt(victim));
    commands.trigger(Mark(attacker));
}

fn finish_takedowns(
    grips: Populated<(&StableId, Entity, &Grappling)>,
    (roster, clock): (Roster, Res<Clock>),
    mut commands: Commands,
) {
    let place =
        |person| Some(roster.read::<OnFoot>(person).filter(|_| is_active(&roster, person))?.at);
    for (_, attacker, grip) in grips.iter().in_order_of(|it| it.0) {
        let victim = roster.find(grip.victim);
        let holds = place(attacker)
            .zip(victim.and_then(place))
            .is_some_and(|(a, b)| a.distance(b) <= GRIP_M);
        if holds && clock.now() < grip.until {
            continue;
        }
        commands.entity(attacker).remove::<Grappling>();
        let Some(victim) = victim else { continue };
        commands.entity(victim).remove::<Held>();
        if holds {
            let [who, by] = [victim, attacker].map(|it| roster.name(it).to_owned());
            commands.entity(victim).insert(Unmissed(clock.now() + MISSED_AFTER.ticks()));
            commands.trigger(GameEvent::PersonTakenDown { who, by });
            commands.trigger(KnockOut(victim));
        }
    }
}

pub(crate) fn miss_comrades(
    fallen: Populated<(Entity, &Unmissed, &MemberOf)>,
    (roster, vision, clock): (Roster, Vision, Res<Clock>),
    mut commands: Commands,
) {
    let sight = vision.sight();
    for (man, &Unmissed(until), &MemberOf(group)) in &fallen {
        let is_seen = roster.read::<OnFoot>(man).is_none_or(|body| {
            let comrades = members_of(&roster, group).filter(|&it| is_serving(&roster, it));
            let (at, range) = (body.at + Vec3::Y * LYING_M, sight.range_for(&roster, man, false));
            comrades.filter_map(|it| Eyes::of(&roster, it)).any(|it| it.see(sight, at, range))
        });
        if is_seen || until <= clock.now() {
            commands.entity(man).remove::<Unmissed>();
        }
    }
}
