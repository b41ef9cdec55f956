//! Creates people and wrecks.

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, SimWorld, WithParams};
use dragnet_forces::{
    Kinds, Members, OnFoot, PlayerControlled, Promises, Record, Side, arm, form_group,
    issue_launcher, spawn_person, spawn_soldier, spawn_vehicle,
};
use dragnet_map::{Map, Water, compass_heading};
use dragnet_mission::{Admit, MakeBot, Mission, Objectives, Starts};
use dragnet_movement::Footpaths;
use dragnet_physics::{Condition, Ground, Space, UprightBox};
use dragnet_units::enlist_patrol;
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::armament::Armament;
use crate::lookup::claim;
use crate::names::{patrol_names, soldier_name, wreck_name};
use crate::position::Position;

/// How far apart the members of a new group stand.
const RANK_SPACING_M: f32 = 1.5;
const RANK_SIZE: usize = 5;
/// A wreck this near a road lies along it.
const ROADSIDE_M: f32 = 10.0;

pub(super) fn background(
    world: &mut World,
    name: &str,
    at: &Position,
    (size, faction): (usize, &str),
) -> Result<(), Refusal> {
    let names: Vec<String> = (1..=size).map(|number| soldier_name(name, number)).collect();
    group(world, (name, Record::Background), faction, names, (at, 0.0)).map(|_| ())
}

pub(super) fn patrol(
    world: &mut World,
    name: &str,
    pose: (&Position, f32),
    (size, faction): (usize, &str),
    stays: bool,
) -> Result<Entity, Refusal> {
    let patrol =
        group(world, (name, Record::Patrol), faction, patrol_names(name, size).collect(), pose)?;
    if let Some(operator) = world.related::<Members>(patrol).last() {
        enlist_patrol(world, patrol, operator, stays);
    }
    Ok(patrol)
}

/// Puts a group on the ledger, whole or not at all.
fn group(
    world: &mut World,
    (name, record): (&str, Record),
    faction: &str,
    members: Vec<String>,
    (at, facing): (&Position, f32),
) -> Result<Entity, Refusal> {
    claim(world, name)?;
    let soldier = world.resource::<Kinds>().0.faction(faction)?.soldier.clone();
    let (at, heading) = (footing(world, at)?, compass_heading(facing));
    Promises::make(world, vec![(name.to_owned(), members.len())])?;
    let spawn = |(index, name): (usize, String)| {
        let offset = (heading.perp() * (index % RANK_SIZE) as f32
            - heading * (index / RANK_SIZE) as f32)
            * RANK_SPACING_M;
        let footpaths = world.resource::<Footpaths>();
        let at = Some(footpaths.towards(at, at.xz() + offset))
            .filter(|it| footpaths.is_dry(it.xz()))
            .unwrap_or(at);
        spawn_soldier(world, name, &soldier, OnFoot { at, heading })
    };
    let people: Vec<Entity> = members.into_iter().enumerate().map(spawn).collect();
    issue_launcher(world, &people);
    Ok(form_group(world, name, record, &people))
}

pub(super) fn escapee(
    world: &mut World,
    name: &str,
    (at, facing, is_safe): (&Position, f32, bool),
    armament: &Armament,
    is_bot: bool,
) -> Result<(), Refusal> {
    claim(world, name)?;
    let at = footing(world, at)?;
    // A player who begins in the yard is an inmate, and safe there for as long as he is unarmed.
    let is_inmate = is_safe && world.resource::<Mission>().is_in_custody(at.xz());
    let at = if is_safe && !is_inmate { safe_spot(world, at) } else { at };
    let stance = OnFoot { at, heading: compass_heading(facing) };
    let person = spawn_person(world, name.to_owned(), (Side::Escapees, None), stance);
    world.entity_mut(person).insert(PlayerControlled);
    let Kinds(catalog) = world.resource::<Kinds>().clone();
    if let Some(weapon) = armament.weapon(&catalog).filter(|_| !is_inmate) {
        arm(world, person, weapon, catalog.escapee.magazines);
    }
    if world.resource::<Objectives>().captivity(world.resource(), name).is_some() {
        world.entity_mut(person).insert(Life::Captured);
    }
    world.act(Admit(person));
    if is_bot {
        world.act(MakeBot(person));
    }
    Ok(())
}

pub(super) fn safe_spot(world: &mut World, near: Vec3) -> Vec3 {
    world.with::<Starts, _>(|starts, _| starts.near(near))
}

/// A point that a person can stand on.
pub(super) fn footing(world: &mut World, at: &Position) -> Result<Vec3, Refusal> {
    let at = at.resolve(world)?;
    match world.resource::<Ground>().0.water_at(at) == Water::Deep {
        true => {
            Err(Reason::BadGround.because(format!("({:.0}, {:.0}) is under water", at.x, at.z)))
        }
        false => Ok(at),
    }
}

pub(super) fn wreck(
    world: &mut World,
    at: &Position,
    facing: Option<f32>,
    kind: Option<&str>,
) -> Result<(), Refusal> {
    let name =
        (1..).map(wreck_name).find(|name| world.labelled(name).is_none()).unwrap_or_default();
    let wreck = vehicle(world, &name, (at, facing), kind)?;
    world.entity_mut(wreck).insert(Condition::Destroyed);
    Ok(())
}

pub(super) fn vehicle(
    world: &mut World,
    name: &str,
    (at, facing): (&Position, Option<f32>),
    kind: Option<&str>,
) -> Result<Entity, Refusal> {
    claim(world, name)?;
    let at = at.resolve(world)?;
    let Kinds(catalog) = world.resource::<Kinds>().clone();
    let kinds = catalog.vehicles.iter().filter(|(name, _)| kind.is_none_or(|kind| kind == *name));
    let (kind, spec) = (kinds.max_by(|a, b| a.1.chassis.length.total_cmp(&b.1.chassis.length)))
        .ok_or_else(|| Reason::UnknownName.because("the catalog has no such vehicle"))?;
    let heading =
        facing.map_or_else(|| along_road(&world.resource::<Ground>().0, at.xz()), compass_heading);
    let half_size = Vec3::new(spec.chassis.width, spec.chassis.height, spec.chassis.length) / 2.0;
    let space = UprightBox { centre: at + Vec3::Y * half_size.y, heading, half_size };
    if let Some(obstacle) = world.resource::<Space>().obstacle_in(&space) {
        let what = obstacle.phrase();
        return Err(
            Reason::Obstructed.because(format!("{what} stands at ({:.0}, {:.0})", at.x, at.z))
        );
    }
    Ok(spawn_vehicle(world, name.to_owned(), kind, (at, heading)))
}

fn along_road(map: &Map, at: Vec2) -> Vec2 {
    let nearest = map
        .network()
        .links_near(at, ROADSIDE_M)
        .into_iter()
        .min_by(|a, b| a.1.away.total_cmp(&b.1.away));
    nearest.map_or(Vec2::NEG_Y, |(link, spot)| map.network().line(link).heading_at(spot.along))
}
