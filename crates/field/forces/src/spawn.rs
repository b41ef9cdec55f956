//! Creates people and vehicles from the catalog, for actions.

use bevy_ecs::prelude::*;
use dragnet_core::{Label, SimWorld, WithParams};
use dragnet_physics::{Chassis, Odometer, spawn_chassis};
use dragnet_view::Life;
use glam::{Vec2, Vec3};

use crate::arms::Arms;
use crate::catalog::{Character, Kinds};
use crate::components::{Abilities, OnFoot, Person, Side, Vehicle};
use crate::inventory::{Inventory, Stores};
use crate::roster::Forces;
use crate::rules::InfantryRules;

/// The kilograms that a person can carry.
const CARRYING_KG: f32 = 60.0;
/// The fewest riflemen who have a launcher among them.
const SQUAD: usize = 4;

/// One of HQ's people. `character` must be in the catalog.
pub fn spawn_soldier(world: &mut World, name: String, character: &str, stance: OnFoot) -> Entity {
    let Character { weapon, magazines, speed, sight, hearing, .. } =
        world.catalog().characters[character].clone();
    let person = spawn_person(world, name, (Side::Hq, Some(character.to_owned())), stance);
    let abilities = Abilities { speed, sight, hearing };
    if abilities != Abilities::default() {
        world.entity_mut(person).insert(abilities);
    }
    weapon.iter().for_each(|weapon| arm(world, person, weapon, magazines));
    person
}

/// He is unarmed.
pub fn spawn_person(
    world: &mut World,
    name: String,
    (side, character): (Side, Option<String>),
    stance: OnFoot,
) -> Entity {
    let kit = (Inventory::new(CARRYING_KG), Odometer::default());
    world.spawn_with_id((Label(name), Person { character }, side, Life::Active, stance, kit))
}

/// `kind` must be in the catalog.
pub fn spawn_vehicle(
    world: &mut World,
    name: String,
    kind: &str,
    (at, heading): (Vec3, Vec2),
) -> Entity {
    let spec = &world.resource::<Kinds>().0.vehicles[kind];
    let (chassis, hold) = (Chassis::new(spec.chassis.clone()), Inventory::new(spec.capacity));
    let (magazines, shells) = spec.mount.as_ref().map_or((0, 0), |it| (it.magazines, it.shells));
    let vehicle = spawn_chassis(world, chassis, at, heading);
    world.entity_mut(vehicle).insert((Label(name), Vehicle { kind: kind.to_owned() }, hold));
    stock_up(world, vehicle, false, magazines);
    stock_up(world, vehicle, true, shells);
    vehicle
}

/// Gives a new person a weapon, loaded, and spare magazines.
pub fn arm(world: &mut World, person: Entity, weapon: &str, magazines: u32) {
    world.with::<Stores, _>(|stores, _| stores.issue(person, weapon, 1));
    stock_up(world, person, world.catalog().weapons[weapon].piercing, magazines);
}

/// Gives a new group's first rifleman his faction's launcher, if the group has enough for a squad.
pub fn issue_launcher(world: &mut World, people: &[Entity]) {
    let riflemen: Vec<_> =
        people.iter().copied().filter(|&it| Arms::of(world, it).is_some()).collect();
    let rockets = world.resource::<InfantryRules>().rockets;
    let Some(&man) = riflemen.first().filter(|_| riflemen.len() >= SQUAD && rockets > 0) else {
        return;
    };
    let character = world.get::<Person>(man).and_then(|person| person.character.as_ref());
    let mut factions =
        world.catalog().factions.values().filter(|it| Some(&it.soldier) == character);
    if let Some(launcher) = factions.find_map(|faction| faction.launcher.clone()) {
        arm(world, man, &launcher, rockets);
    }
}

/// A weapon that is not heavy also gets a magazine in it.
fn stock_up(world: &mut World, holder: Entity, is_heavy: bool, magazines: u32) {
    let arms = if is_heavy { Arms::heavy(world, holder) } else { Arms::of(world, holder) };
    let Some(magazine) = arms.map(|arms| arms.weapon.magazine.clone()) else { return };
    if !is_heavy {
        world.with::<Stores, _>(|stores, _| stores.issue(holder, &magazine, 1));
        let reload = Arms::of(world, holder).and_then(|arms| arms.reload());
        reload.into_iter().for_each(|intent| world.act(intent));
    }
    world.with::<Stores, _>(|stores, _| stores.issue(holder, &magazine, magazines));
}
