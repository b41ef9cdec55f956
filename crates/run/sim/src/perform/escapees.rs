//! What a script can have an escapee do.

use bevy_ecs::prelude::*;
use dragnet_combat::{Attacking, SetViewDelay};
use dragnet_core::{GameEvent, Reason, Refusal, SimWorld, WithParams};
use dragnet_forces::{
    CargoRules, FieldRules, Kinds, OnFoot, Roster, SeatedIn, Stores, TakeStance, Unseat,
    hull_distance, is_active, is_escapee, is_stopped, locate,
};
use dragnet_journey::{Journeys, Land};
use dragnet_map::compass_heading;
use dragnet_mission::{BotOrder, Distrusted, DriveTo, GiveUp, LootSources, TellBots};
use dragnet_movement::{Footpaths, GetOut, Halt, Steer, TakePose, Walk, can_touch};
use dragnet_view::Control;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::spawns::footing;
use crate::lookup;
use crate::position::Position;

pub(super) fn teleport(world: &mut World, who: &str, to: &Position) -> Result<(), Refusal> {
    let person = escapee(world, who)?;
    let heading = locate(world, person).map_or(Vec2::NEG_Y, |pose| pose.1);
    let to = footing(world, to)?;
    world.act(Halt(person));
    world.act(Unseat { person, above: to + Vec3::Y * 0.1, heading });
    Ok(())
}

pub(super) fn walk(world: &mut World, who: &str, to: &Position) -> Result<(), Refusal> {
    let (person, to) = (active_escapee(world, who)?, to.resolve(world)?);
    world.act(Halt(person));
    world.act(GetOut(person));
    world.act(Walk::to(person, to.xz(), world.resource::<FieldRules>().escapee_speed));
    Ok(())
}

pub(super) fn drive(world: &mut World, who: &str, to: &Position) -> Result<(), Refusal> {
    let (person, to) = (active_escapee(world, who)?, to.resolve(world)?);
    let trip =
        world.view::<Journeys, _>(|it| DriveTo::plan((it, Land::of(world)), person, to.xz()));
    trip.map(|trip| world.act(trip))
}

pub(super) fn board(world: &mut World, who: &str, name: &str) -> Result<(), Refusal> {
    let (person, vehicle) = (active_escapee(world, who)?, lookup::vehicle(world, name)?);
    world.with::<(Roster, Res<FieldRules>, Res<Footpaths>), _>(
        |(roster, rules, footpaths), intents| {
            dragnet_movement::board((roster, rules, footpaths.solids()), (person, vehicle), intents)
        },
    )
}

pub(super) fn steer(
    world: &mut World,
    who: &str,
    control: &Control,
    delay: f32,
) -> Result<(), Refusal> {
    let person = escapee(world, who)?;
    control.stance.into_iter().for_each(|stance| world.act(TakeStance(person, stance)));
    world.act(Steer(person, control.into()));
    world.act(SetViewDelay(person, delay));
    Ok(())
}

/// A host sends one at every tick, so while he rides or is down it is passed over, not refused.
pub(super) fn pose(world: &mut World, who: &str, at: Vec3, facing: f32) -> Result<(), Refusal> {
    let person = escapee(world, who)?;
    if is_active(world, person) {
        world.act(TakePose(person, OnFoot { at, heading: compass_heading(facing) }));
    }
    Ok(())
}

pub(super) fn enter(world: &mut World, who: &str) -> Result<(), Refusal> {
    let person = active_escapee(world, who)?;
    world.with::<(Roster, Res<FieldRules>, Res<Footpaths>), _>(
        |(roster, rules, footpaths), intents| {
            dragnet_movement::enter((roster, rules, footpaths.solids()), person, intents)
        },
    )
}

pub(super) fn leave(world: &mut World, who: &str) -> Result<(), Refusal> {
    active_escapee(world, who).map(|person| world.act(GetOut(person)))
}

/// A convoy's vehicle and its crew share a name, which here means the vehicle.
pub(super) fn attack(world: &mut World, who: &str, target: &str) -> Result<(), Refusal> {
    let person = active_escapee(world, who)?;
    let targets = world
        .labelled(target)
        .map_or_else(|| lookup::people(world, target), |one| Ok(vec![one]))?;
    if targets.iter().any(|&target| is_escapee(world, target)) {
        return Err(Reason::Unable.because(format!("{target} is an escapee too")));
    }
    let attacking = Attacking::new(world, person, &targets)?;
    world.entity_mut(person).insert(attacking);
    Ok(())
}

pub(super) fn scavenge(world: &mut World, who: &str) -> Result<(), Refusal> {
    let person = active_escapee(world, who)?;
    let loot = world.with::<(LootSources, Roster), _>(|(loot_sources, roster), _| {
        loot_sources.scavenge(roster, person)
    });
    loot.map(|loot| world.act(loot))
}

pub(super) fn surrender(world: &mut World, who: &str) -> Result<(), Refusal> {
    let (person, _) = afoot(world, who)?;
    if world.get::<Distrusted>(person).is_some_and(|it| world.now() < it.0) {
        return Err(Reason::Unable.because(format!("{who} has just given up once, and run")));
    }
    world.act(GiveUp(person));
    Ok(())
}

pub(super) fn tell(world: &mut World, who: &str, order: BotOrder) -> Result<(), Refusal> {
    active_escapee(world, who).map(|person| world.act(TellBots(person, order)))
}

/// `most` is for rifles, and then magazines.
pub(super) fn loot(
    world: &mut World,
    who: &str,
    name: &str,
    most: [Option<u32>; 2],
) -> Result<(), Refusal> {
    let (person, vehicle) = (lookup::person(world, who)?, lookup::vehicle(world, name)?);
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
    world.with::<Stores, _>(|stores, _| {
        for faction in catalog.factions.values() {
            rifles += stores.transfer((vehicle, person), &faction.rifle, most[0] - rifles);
            magazines += stores.transfer((vehicle, person), &faction.magazine, most[1] - magazines);
        }
    });
    world.record(GameEvent::CargoLooted {
        who: who.to_owned(),
        vehicle: name.to_owned(),
        rifles,
        magazines,
    });
    Ok(())
}

fn escapee(world: &World, who: &str) -> Result<Entity, Refusal> {
    let person = lookup::person(world, who)?;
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
    (away <= reach).then_some(()).ok_or_else(too_far)?;
    let (solids, at) =
        (world.resource::<Footpaths>().solids(), locate(world, person).unwrap_or_default().0);
    let shut_off =
        || Reason::OutOfReach.because(format!("something solid is between {who} and {name}"));
    can_touch((world, solids), at, vehicle, reach).then_some(()).ok_or_else(shut_off)
}

pub(super) fn afoot(world: &World, who: &str) -> Result<(Entity, OnFoot), Refusal> {
    let person = active_escapee(world, who)?;
    let riding = || Reason::Unable.because(format!("{who} is in a vehicle"));
    Ok((person, *world.get::<OnFoot>(person).ok_or_else(riding)?))
}
