//! What a script can have an escapee do.

use bevy_ecs::prelude::*;
use dragnet_core::{Event, Reason, Refusal, SimWorld};
use dragnet_forces::{
    CargoRules, FieldRules, Kinds, OnFoot, SeatedIn, hull_distance, is_active, is_escapee,
    is_stopped, locate, take_stance, transfer, unseat,
};
use dragnet_map::compass_heading;
use dragnet_mission::drive_to;
use dragnet_movement::{get_out, halt, walk_to};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::spawns::footing;
use crate::{Control, Position};

pub(super) fn teleport(world: &mut World, who: &str, to: &Position) -> Result<(), Refusal> {
    let person = escapee(world, who)?;
    let heading = locate(world, person).map_or(Vec2::NEG_Y, |pose| pose.1);
    let to = footing(world, to)?;
    halt(world, person);
    unseat(world, person, to + Vec3::Y * 0.1, heading);
    Ok(())
}

pub(super) fn walk(world: &mut World, who: &str, to: &Position) -> Result<(), Refusal> {
    let (person, to) = (active_escapee(world, who)?, to.resolve(world)?);
    halt(world, person);
    get_out(world, person);
    walk_to(world, person, to.xz(), world.resource::<FieldRules>().escapee_speed);
    Ok(())
}

pub(super) fn drive(world: &mut World, who: &str, to: &Position) -> Result<(), Refusal> {
    let (person, to) = (active_escapee(world, who)?, to.resolve(world)?);
    drive_to(world, person, to.xz())
}

pub(super) fn board(world: &mut World, who: &str, name: &str) -> Result<(), Refusal> {
    let (person, vehicle) = (active_escapee(world, who)?, crate::names::vehicle(world, name)?);
    dragnet_movement::board(world, person, vehicle)
}

pub(super) fn steer(
    world: &mut World,
    who: &str,
    control: &Control,
    delay: f32,
) -> Result<(), Refusal> {
    let person = escapee(world, who)?;
    control.stance.into_iter().for_each(|stance| take_stance(world, person, stance));
    dragnet_movement::steer(world, person, control);
    dragnet_combat::set_view_delay(world, person, delay);
    Ok(())
}

/// A host sends one at every tick, so while he rides or is down it is passed over, not refused.
pub(super) fn pose(world: &mut World, who: &str, at: Vec3, facing: f32) -> Result<(), Refusal> {
    let person = escapee(world, who)?;
    if is_active(world, person) {
        dragnet_movement::pose(world, person, OnFoot { at, heading: compass_heading(facing) });
    }
    Ok(())
}

pub(super) fn enter(world: &mut World, who: &str) -> Result<(), Refusal> {
    active_escapee(world, who).and_then(|person| dragnet_movement::enter(world, person))
}

pub(super) fn leave(world: &mut World, who: &str) -> Result<(), Refusal> {
    active_escapee(world, who).map(|person| get_out(world, person))
}

/// A convoy's vehicle and its crew share a name, which here means the vehicle.
pub(super) fn attack(world: &mut World, who: &str, target: &str) -> Result<(), Refusal> {
    let person = active_escapee(world, who)?;
    let targets = world
        .labelled(target)
        .map_or_else(|| crate::names::people(world, target), |one| Ok(vec![one]))?;
    if targets.iter().any(|&target| is_escapee(world, target)) {
        return Err(Reason::Unable.because(format!("{target} is an escapee too")));
    }
    dragnet_combat::attack(world, person, &targets)
}

pub(super) fn scavenge(world: &mut World, who: &str) -> Result<(), Refusal> {
    active_escapee(world, who).and_then(|person| dragnet_mission::scavenge(world, person))
}

/// `most` is for rifles, and then magazines.
pub(super) fn loot(
    world: &mut World,
    who: &str,
    name: &str,
    most: [Option<u32>; 2],
) -> Result<(), Refusal> {
    let (person, vehicle) =
        (crate::names::person(world, who)?, crate::names::vehicle(world, name)?);
    require_active(world, person)?;
    require_reach(world, person, vehicle, world.resource::<CargoRules>().loot_reach)?;
    let is_aboard = world.get::<SeatedIn>(person).is_some_and(|seated| seated.0 == vehicle);
    if !is_aboard && !is_stopped(world, vehicle) {
        return Err(Reason::Unable.because(format!("{name} must stand first")));
    }
    // With one count given, none of the other kind is wanted.
    let most = most.map(|count| count.unwrap_or(if most == [None; 2] { u32::MAX } else { 0 }));
    let Kinds(catalog) = world.resource::<Kinds>().clone();
    let (mut rifles, mut magazines) = (0, 0);
    for faction in catalog.factions.values() {
        rifles += transfer(world, (vehicle, person), &faction.rifle, most[0] - rifles);
        magazines += transfer(world, (vehicle, person), &faction.magazine, most[1] - magazines);
    }
    world.record(Event::CargoLooted {
        who: who.to_owned(),
        vehicle: name.to_owned(),
        rifles,
        magazines,
    });
    Ok(())
}

fn escapee(world: &World, who: &str) -> Result<Entity, Refusal> {
    let person = crate::names::person(world, who)?;
    is_escapee(world, person)
        .then_some(person)
        .ok_or_else(|| Reason::Unable.because(format!("{who} is not an escapee")))
}

pub(super) fn active_escapee(world: &World, who: &str) -> Result<Entity, Refusal> {
    escapee(world, who).and_then(|person| require_active(world, person).map(|()| person))
}

fn require_active(world: &World, person: Entity) -> Result<(), Refusal> {
    let unable = || {
        Reason::Unable
            .because(format!("{} is dead, unconscious or captured", world.label_of(person)))
    };
    is_active(world, person).then_some(()).ok_or_else(unable)
}

fn require_reach(
    world: &World,
    person: Entity,
    vehicle: Entity,
    reach: f32,
) -> Result<(), Refusal> {
    let away = locate(world, person)
        .and_then(|(at, _)| hull_distance(world, vehicle, at))
        .unwrap_or(f32::MAX);
    let (who, name) = (world.label_of(person), world.label_of(vehicle));
    let too_far = || {
        Reason::OutOfReach
            .because(format!("{who} is {away:.1} m from {name}, and must be within {reach} m"))
    };
    (away <= reach).then_some(()).ok_or_else(too_far)
}
