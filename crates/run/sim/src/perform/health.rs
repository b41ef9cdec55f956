//! Damage and healing that come from a host's own weapons and medicine.

use bevy_ecs::prelude::*;
use dragnet_combat::startle;
use dragnet_core::{Event, Refusal, Rounded, SimWorld};
use dragnet_forces::{Occupants, Protected, heal, health_of, repair, wear_down, wound};
use dragnet_physics::Condition;
use glam::Vec3Swizzles;

use super::fates::no_effect;
use crate::{Life, names};

pub(super) fn damage(
    world: &mut World,
    who: &str,
    amount: f32,
    by: Option<&str>,
) -> Result<(), Refusal> {
    let attacker = by.map(|by| Ok((names::body(world, by)?, names::whereabouts(world, by)?.0)));
    let attacker = attacker.transpose()?;
    let targets = targets(world, who, |it| world.get::<Protected>(it).is_none())?;
    let by = attacker.map(|it| it.0);
    for target in targets {
        if let Some((by, from)) = attacker {
            let people = world.related::<Occupants>(target).chain([target]);
            let people = people.filter(|&it| world.get(it) == Some(&Life::Active)).collect();
            startle(world, people, by, from.xz());
        }
        if world.get::<Life>(target).is_some() {
            wound(world, target, amount, by);
        } else {
            let health = Rounded((health_of(world, target) - amount).max(0.0));
            let by = by.map(|by| world.label_of(by).to_owned());
            world.record(Event::VehicleDamaged { who: who.to_owned(), by, health });
            wear_down(world, target, amount);
        }
    }
    Ok(())
}

pub(super) fn restore(world: &mut World, who: &str, amount: f32) -> Result<(), Refusal> {
    for target in targets(world, who, |_| true)? {
        match world.get::<Life>(target) {
            Some(_) => heal(world, target, amount),
            None => repair(world, target, amount),
        }
    }
    Ok(())
}

/// A vehicle that is no wreck, or else the living whom a name stands for. There is at least one.
fn targets(
    world: &World,
    who: &str,
    is_open: impl Fn(Entity) -> bool,
) -> Result<Vec<Entity>, Refusal> {
    let mut found =
        names::vehicle(world, who).map(|it| vec![it]).or_else(|_| names::people(world, who))?;
    found.retain(|&it| {
        let is_past_it = matches!(world.get(it), Some(Life::Dead | Life::Escaped))
            || world.get(it) == Some(&Condition::Destroyed);
        !is_past_it && is_open(it)
    });
    if found.is_empty() { Err(no_effect(who)) } else { Ok(found) }
}
