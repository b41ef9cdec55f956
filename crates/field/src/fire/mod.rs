//! Who shoots at whom. Nobody is given a target that he does not see with his own eyes.

mod safety;
mod shot;
mod trigger;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_convoy::ManningGun;
use dragnet_core::{Reason, Refusal, RegisterState, Sense, SimWorld, StableId, Ticks};
use dragnet_forces::{
    Arms, Members, OnFoot, SeatedIn, has_gun, is_active, is_escapee, is_serving, profile_of,
};
use dragnet_physics::Condition;
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub(crate) use self::shot::ShotAt;
pub use self::shot::last_shot;
use crate::cadence::{GLANCE, glancing};
use crate::lookout::Lookout;
use crate::sight::{Eyes, crown_of};
use crate::{FieldSystems, SightRules, Steering};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Engaging>("engaging").register_state::<Attacking>("attacking");
    let systems = (pick_targets, press_attacks, hold_triggers, lower_weapons);
    app.add_systems(Sense, systems.chain().in_set(FieldSystems::Target));
    app.add_plugins((trigger::plugin, shot::plugin));
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Aim {
    At(StableId),
    /// A player's own, as a unit vector.
    Along(Vec3),
}

/// On someone who has his weapon up. It lapses unless it is renewed at each glance.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Engaging {
    pub aim: Aim,
    renewed: Ticks,
    next_round: Ticks,
    left_in_burst: u32,
    is_reloading: bool,
}

/// On an escapee whom a script has told what to shoot at, once he sees it.
#[derive(Component, Serialize, Deserialize)]
struct Attacking(Vec<StableId>);

/// Who or what holds the weapon that a person can fire now: himself on foot, or his seat's vehicle.
pub(crate) fn holder_for(world: &World, person: Entity) -> Option<Entity> {
    if world.get::<OnFoot>(person).is_some() {
        return Some(person);
    }
    let is_his = world.get::<ManningGun>(person).is_some() || is_escapee(world, person);
    Some(world.get::<SeatedIn>(person).filter(|_| is_his && has_gun(world, person))?.0)
}

/// The range of a weapon that he can fire now, if he has a round for it.
pub(crate) fn reach_of(world: &World, person: Entity) -> Option<f32> {
    let arms = Arms::of(world, holder_for(world, person)?)?;
    (arms.rounds() > 0).then_some(arms.weapon.range)
}

pub fn attack(world: &mut World, person: Entity, targets: &[Entity]) -> Result<(), Refusal> {
    let unarmed =
        || Reason::Unable.because(format!("{} has nothing to fire", world.label_of(person)));
    reach_of(world, person).ok_or_else(unarmed)?;
    let targets = targets.iter().filter_map(|&target| world.id_of(target)).collect();
    world.entity_mut(person).insert(Attacking(targets));
    Ok(())
}

/// Takes up the nearest target that these eyes see in range, unless his present one is among those.
pub(crate) fn engage_any(
    world: &mut World,
    person: Entity,
    eyes: Eyes,
    targets: &[StableId],
) -> Option<()> {
    let (reach, rules) = (reach_of(world, person)?, world.resource::<SightRules>());
    let present = world.get::<Engaging>(person).map(|engaging| engaging.aim);
    let in_sight = targets.iter().filter_map(|&id| {
        let target = world.entity_of(id)?;
        let range =
            if world.get::<OnFoot>(target).is_some() { rules.range } else { rules.vehicle_range };
        let at = crown_of(world, target).filter(|&at| eyes.see(world, at, range.min(reach)))?;
        // The bits of a positive float sort as the float does.
        Some((present != Some(Aim::At(id)), at.distance(eyes.at).to_bits(), id))
    });
    let (.., id) = in_sight.min()?;
    engage(world, person, Aim::At(id));
    Some(())
}

fn engage(world: &mut World, person: Entity, aim: Aim) {
    let now = world.now();
    let fresh =
        Engaging { aim, renewed: now, next_round: now, left_in_burst: 0, is_reloading: false };
    let before = world.get::<Engaging>(person).copied();
    let mut engaging = Engaging { aim, renewed: now, ..before.unwrap_or(fresh) };
    if matches!(aim, Aim::At(_)) && before.is_none_or(|before| before.aim != aim) {
        let reaction =
            profile_of(world, person).map(|it| it.reaction_time.ticks()).unwrap_or_default();
        (engaging.next_round, engaging.left_in_burst) =
            (engaging.next_round.max(now + reaction), 0);
    }
    world.entity_mut(person).insert(engaging);
}

/// A group's noticing tells its members only where to look.
fn pick_targets(world: &mut World) {
    let in_sight = |group| Some((group, world.get::<Lookout>(group)?.in_sight(world)));
    let noticed = glancing(world).into_iter().filter_map(in_sight);
    for (group, targets) in noticed.filter(|found| !found.1.is_empty()).collect::<Vec<_>>() {
        for member in world.related::<Members>(group).collect::<Vec<_>>() {
            if let Some(eyes) = Eyes::of(world, member).filter(|_| is_serving(world, member)) {
                engage_any(world, member, eyes, &targets);
            }
        }
    }
}

fn press_attacks(world: &mut World, attackers: &mut QueryState<(Entity, &Attacking)>) {
    if !world.now().0.is_multiple_of(GLANCE.0) {
        return;
    }
    let stands = |id: &StableId| {
        world.entity_of(*id).is_some_and(|target| match world.get::<Condition>(target) {
            Some(&condition) => condition != Condition::Destroyed,
            None => is_active(world, target),
        })
    };
    let left = |(person, attacking): (Entity, &Attacking)| {
        (person, attacking.0.iter().copied().filter(stands).collect::<Vec<_>>())
    };
    for (person, targets) in attackers.iter(world).map(left).collect::<Vec<_>>() {
        if let Some(eyes) = Eyes::of(world, person).filter(|_| is_active(world, person)) {
            engage_any(world, person, eyes.all_round(), &targets);
        }
    }
}

fn hold_triggers(world: &mut World, players: &mut QueryState<(Entity, &Steering)>) {
    let firing =
        players.iter(world).filter_map(|(person, steering)| Some((person, steering.fire?)));
    for (person, direction) in firing.collect::<Vec<_>>() {
        engage(world, person, Aim::Along(direction));
    }
}

fn lower_weapons(world: &mut World, shooters: &mut QueryState<(Entity, &Engaging)>) {
    let has_lapsed = |(person, engaging): &(Entity, &Engaging)| {
        // A reload is seen through, whatever has become of the target.
        let is_stale = world.now() - engaging.renewed >= GLANCE && !engaging.is_reloading;
        is_stale || !is_active(world, *person)
    };
    for person in shooters.iter(world).filter(has_lapsed).map(|found| found.0).collect::<Vec<_>>() {
        world.entity_mut(person).remove::<Engaging>();
    }
}
