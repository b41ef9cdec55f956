//! Someone who has his weapon up, and what he aims it at.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, StableId, Ticks};
use dragnet_forces::{
    Arms, Forces, ManningGun, OnFoot, SeatedIn, carrier_of, has_gun, is_armoured, is_escapee,
    profile_of,
};
use dragnet_perception::{Eyes, Sight, top_of};
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Engaging>("engaging");
}

/// Has someone take up the target that [`pick_target`] gave.
#[derive(Event)]
pub struct Engage(pub Entity, pub Engaging);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Aim {
    At(StableId),
    /// A player's own, as a unit vector.
    Along(Vec3),
}

/// On someone who has his weapon up. He fires only while it is renewed at each glance.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Engaging {
    pub(crate) aim: Aim,
    pub(crate) renewed: Ticks,
    pub(crate) next_round: Ticks,
    pub(crate) left_in_burst: u32,
    pub is_reloading: bool,
    pub(crate) pull: Pull,
    /// The radians by which his aim is still off.
    #[serde(default)]
    pub(crate) error: f32,
}

/// What has come of a player's pull on the trigger.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Pull {
    #[default]
    Spent,
    /// It fires a round as soon as the weapon has cycled, even if he has let go by then.
    Fresh,
    /// A friend is in the way, and he has been told.
    Blocked,
}

/// Who or what holds the weapon that a person can fire now: himself on foot, or his seat's vehicle.
pub fn weapon_holder(forces: &impl Forces, person: Entity) -> Option<Entity> {
    if forces.read::<OnFoot>(person).is_some() {
        return Some(person);
    }
    let is_his = forces.read::<ManningGun>(person).is_some() || is_escapee(forces, person);
    Some(forces.read::<SeatedIn>(person).filter(|_| is_his && has_gun(forces, person))?.0)
}

/// The range of a weapon that he can fire now, if he has a round for it.
pub fn weapon_range(forces: &impl Forces, person: Entity) -> Option<f32> {
    range_against(forces, person, false)
}

pub(crate) fn range_against(forces: &impl Forces, person: Entity, is_armour: bool) -> Option<f32> {
    let arms = Arms::against(forces, weapon_holder(forces, person)?, is_armour)?;
    (arms.rounds() > 0).then_some(arms.weapon.range)
}

/// Whether he has a round that would do anything to a target.
pub fn can_harm(forces: &impl Forces, person: Entity, target: Entity) -> bool {
    let is_armour = is_armoured(forces, target);
    let arms = weapon_holder(forces, person).and_then(|it| Arms::against(forces, it, is_armour));
    arms.is_some_and(|arms| arms.rounds() > 0 && (arms.weapon.piercing || !is_armour))
}

/// Takes up the nearest of some noticed targets that these eyes see in range, unless his `present` one is among those.
pub fn pick_target(
    (forces, sight, now): (&impl Forces, Sight, Ticks),
    eyes: Eyes,
    present: Option<&Engaging>,
    targets: &[StableId],
) -> Option<Engaging> {
    let aim = present.map(|it| it.aim);
    let in_sight = targets.iter().filter_map(|&id| {
        let own = carrier_of(forces, eyes.person);
        let target = forces.find(id).filter(|&it| carrier_of(forces, it) != own)?;
        let reach = range_against(forces, eyes.person, is_armoured(forces, target))?;
        let range = sight.range_for(forces, target, true).min(reach / eyes.keenness);
        let at = top_of(forces, target).filter(|&at| eyes.see(sight, at, range))?;
        Some((aim != Some(Aim::At(id)), at.distance(eyes.at), id))
    });
    let (.., id) =
        in_sight.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)))?;
    let mut engaging = Engaging::renewed(present, Aim::At(id), now);
    if aim != Some(Aim::At(id)) {
        let reaction = profile_of(forces, eyes.person)?.reaction_time.ticks();
        (engaging.next_round, engaging.left_in_burst) =
            (engaging.next_round.max(now + reaction), 0);
    }
    Some(engaging)
}

impl Engaging {
    /// The direction in which he points his weapon.
    pub fn direction(&self, forces: &impl Forces, person: Entity) -> Option<Vec3> {
        match self.aim {
            Aim::Along(direction) => Some(direction),
            Aim::At(id) => {
                (top_of(forces, forces.find(id)?)? - top_of(forces, person)?).try_normalize()
            }
        }
    }

    /// Whom he aims at, unless he is a player who points his own weapon.
    pub fn target(&self) -> Option<StableId> {
        if let Aim::At(id) = self.aim { Some(id) } else { None }
    }

    pub(crate) fn renewed(before: Option<&Self>, aim: Aim, now: Ticks) -> Self {
        let fresh = Self {
            aim,
            renewed: now,
            next_round: now,
            left_in_burst: 0,
            is_reloading: false,
            pull: Pull::Spent,
            error: 0.0,
        };
        Self { aim, renewed: now, ..*before.unwrap_or(&fresh) }
    }

    /// For a player who has the trigger down on this tick. A new pull starts a new burst.
    pub(crate) fn pulled(before: Option<&Self>, direction: Vec3, now: Ticks) -> Self {
        let is_held =
            before.is_some_and(|it| it.target().is_none() && now - it.renewed <= Ticks(1));
        let engaging = Self { error: 0.0, ..Self::renewed(before, Aim::Along(direction), now) };
        match is_held || engaging.is_reloading {
            true => engaging,
            false => Self { next_round: now, left_in_burst: 0, pull: Pull::Fresh, ..engaging },
        }
    }
}
