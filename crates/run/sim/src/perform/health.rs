//! Damage and healing that come from a host's own weapons and medicine.

use bevy_ecs::prelude::*;
use dragnet_combat::Startle;
use dragnet_core::{GameEvent, Refusal, SimWorld};
use dragnet_forces::{Mend, Occupants, Protected, WearDown, Wound, health_of};
use dragnet_physics::Condition;
use dragnet_view::Life;
use glam::Vec3Swizzles;

use super::fates::no_effect;
use crate::lookup;

pub(super) fn damage(
    world: &mut World,
    who: &str,
    amount: f32,
    by: Option<&str>,
) -> Result<(), Refusal> {
    let attacker = by.map(|by| Ok((lookup::body(world, by)?, lookup::whereabouts(world, by)?.0)));
    let attacker = attacker.transpose()?;
    let targets = targets(world, who, |it| world.get::<Protected>(it).is_none())?;
    let by = attacker.map(|it| it.0);
    for target in targets {
        if let Some((by, from)) = attacker {
            let people = world.related::<Occupants>(target).chain([target]);
            let people = people.filter(|&it| world.get(it) == Some(&Life::Active)).collect();
            world.act(Startle { people, attacker: by, from: from.xz() });
        }
        if world.get::<Life>(target).is_some() {
            world.act(Wound { person: target, damage: amount, by });
        } else {
            let health = (health_of(world, target) - amount).max(0.0);
            let by = by.map(|by| world.label_of(by).to_owned());
            world.record(GameEvent::VehicleDamaged { who: who.to_owned(), by, health });
            world.act(WearDown(target, amount));
        }
    }
    Ok(())
}

pub(super) fn restore(world: &mut World, who: &str, amount: f32) -> Result<(), Refusal> {
    targets(world, who, |_| true)?.into_iter().for_each(|target| world.act(Mend(target, amount)));
    Ok(())
}

/// A vehicle that is no wreck, or else the living whom a name stands for. There is at least one.
fn targets(
    world: &World,
    who: &str,
    is_open: impl Fn(Entity) -> bool,
) -> Result<Vec<Entity>, Refusal> {
    let mut found =
        lookup::hull(world, who).map(|it| vec![it]).or_else(|_| lookup::people(world, who))?;
    found.retain(|&it| {
        let is_past_it = matches!(world.get(it), Some(Life::Dead | Life::Escaped))
            || world.get(it) == Some(&Condition::Destroyed);
        !is_past_it && is_open(it)
    });
    if found.is_empty() { Err(no_effect(who)) } else { Ok(found) }
}
