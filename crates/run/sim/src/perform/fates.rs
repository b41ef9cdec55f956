//! What a script can do to vehicles and people.

use bevy_ecs::prelude::*;
use dragnet_core::{Intent, Reason, Refusal, SimWorld};
use dragnet_forces::{
    MemberOf, PlayerControlled, Protected, aircraft_of, find_group, is_active, members_of, regroup,
};
use dragnet_hunters::{Dog, dogs_of};
use dragnet_physics::Condition;
use dragnet_units::{find_unit, vehicles_of};
use dragnet_view::Life;

use crate::lookup;

pub(super) fn damage<E: Intent>(
    world: &mut World,
    who: &str,
    blow: fn(Entity) -> E,
) -> Result<(), Refusal> {
    let vehicle = lookup::hull(world, who)?;
    strike::<Condition, E>(world, vehicle, blow).then_some(()).ok_or_else(|| no_effect(who))
}

pub(super) fn harm<E: Intent>(
    world: &mut World,
    who: &str,
    blow: fn(Entity) -> E,
) -> Result<(), Refusal> {
    let struck =
        lookup::people(world, who)?.into_iter().filter(|&it| strike::<Life, E>(world, it, blow));
    (struck.count() > 0).then_some(()).ok_or_else(|| no_effect(who))
}

/// Says whether the blow has changed that component.
fn strike<C: Component + Copy + PartialEq, E: Intent>(
    world: &mut World,
    target: Entity,
    blow: fn(Entity) -> E,
) -> bool {
    let before = world.get::<C>(target).copied();
    if world.get::<Protected>(target).is_none() {
        world.act(blow(target));
    }
    world.get::<C>(target).copied() != before
}

pub(super) fn protect(world: &mut World, who: &str) -> Result<(), Refusal> {
    // A vehicle with no crew has a name that no people go by.
    let people = lookup::people(world, who)
        .or_else(|refusal| world.labelled(who).map(|_| Vec::new()).ok_or(refusal))?;
    let unit = find_unit(world, who)
        .filter(|_| world.labelled(who).is_none() && find_group(world, who).is_none());
    let vehicles = unit.and_then(|unit| world.get(unit)).map(|unit| vehicles_of(world, unit));
    let dogs = dogs_of(world, &people);
    for entity in people
        .into_iter()
        .chain(dogs)
        .chain(world.labelled(who))
        .chain(vehicles.unwrap_or_default())
    {
        world.entity_mut(entity).insert(Protected);
    }
    Ok(())
}

pub(super) fn take_over(world: &mut World, who: &str) -> Result<(), Refusal> {
    let person = lookup::people(world, who)?.into_iter().find(|&p| is_active(world, p));
    if person.is_some_and(|it| world.get::<Dog>(it).is_some()) {
        return Err(Reason::Unable.because(format!("{who} is a dog")));
    }
    let person =
        person.ok_or_else(|| Reason::Unable.because(format!("{who} is dead or captured")))?;
    world.entity_mut(person).insert(PlayerControlled);
    Ok(())
}

pub(super) fn move_to_group(world: &mut World, who: &str, group: &str) -> Result<(), Refusal> {
    let people = lookup::people(world, who)?;
    if people.iter().any(|&person| world.get::<MemberOf>(person).is_none()) {
        return Err(Reason::Unable.because(format!("{who} is not one of HQ's people")));
    }
    let joined = find_group(world, group).into_iter().flat_map(|it| members_of(world, it));
    if joined.chain(people.iter().copied()).any(|it| aircraft_of(world, it).is_some()) {
        return Err(Reason::Unable.because("nobody joins or leaves a helicopter's crew"));
    }
    match find_group(world, group) {
        None if group.contains('/') => {
            return Err(Reason::UnknownName.because(format!("there is no group {group:?} now")));
        }
        None => lookup::claim(world, group)?,
        Some(_) => {}
    }
    regroup(world, &people, group)
}

pub(super) fn no_effect(who: &str) -> Refusal {
    Reason::Unable.because(format!("{who} is protected, or that has befallen it already"))
}
