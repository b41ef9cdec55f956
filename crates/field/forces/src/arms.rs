//! Weapons in hand or on a mount, and the rounds in them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, SimWorld};
use serde::{Deserialize, Serialize};

use crate::inventory::consume;
use crate::{Books, Forces, InfantryRules, Inventory, Person, Profile, Weapon, issue, kind_of};

/// The fewest riflemen who have a launcher among them.
const SQUAD: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Loaded>("loaded");
}

/// On a person or a vehicle: the rounds that are in its weapon.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Loaded(u32);

/// A person's weapon or a vehicle's, and what there is for it.
#[derive(Clone, Copy)]
pub struct Arms<'a> {
    pub name: &'a str,
    pub weapon: &'a Weapon,
    pub loaded: u32,
    pub magazines: u32,
    /// The magazines of a full load.
    pub full_load: u32,
    magazine_size: u32,
    /// A launcher or a cannon. Its rounds go straight from the inventory, one by one.
    pub is_heavy: bool,
}

impl<'a> Arms<'a> {
    /// A rifle, or a mount's gun.
    pub fn of(forces: &'a impl Forces, holder: Entity) -> Option<Self> {
        let (catalog, inventory) = (forces.catalog(), forces.read::<Inventory>(holder)?);
        let (name, full_load) = match forces.read::<Person>(holder) {
            Some(Person { character }) => (
                catalog
                    .small_arms()
                    .find(|it| inventory.count(it) > 0 && !catalog.weapons[*it].piercing)?,
                character
                    .as_ref()
                    .map_or(catalog.escapee.magazines, |it| catalog.characters[it].magazines),
            ),
            None => kind_of(forces, holder)?.mount.as_ref().map(|it| (&it.weapon, it.magazines))?,
        };
        let weapon = &catalog.weapons[name];
        Some(Self {
            name,
            weapon,
            loaded: forces.read::<Loaded>(holder).map_or(0, |loaded| loaded.0),
            magazines: inventory.count(&weapon.magazine),
            full_load,
            magazine_size: catalog.items[&weapon.magazine].rounds,
            is_heavy: false,
        })
    }

    /// A launcher, or a mount's cannon.
    pub fn heavy(forces: &'a impl Forces, holder: Entity) -> Option<Self> {
        let (catalog, inventory) = (forces.catalog(), forces.read::<Inventory>(holder)?);
        let name = match kind_of(forces, holder) {
            Some(kind) => kind.mount.as_ref()?.cannon.as_ref()?,
            None => catalog.launchers().find(|name| inventory.count(name) > 0)?,
        };
        let weapon = &catalog.weapons[name];
        let rounds = inventory.count(&weapon.magazine);
        let (loaded, magazines) = (rounds.min(1), rounds.saturating_sub(1));
        Some(Self {
            name,
            weapon,
            loaded,
            magazines,
            full_load: 0,
            magazine_size: 1,
            is_heavy: true,
        })
    }

    /// The one to fire at a target. A heavy one is saved for armour, unless there is no other.
    pub fn against(forces: &'a impl Forces, holder: Entity, is_armour: bool) -> Option<Self> {
        let heavy = || Self::heavy(forces, holder).filter(|arms| arms.loaded > 0);
        match is_armour {
            true => heavy().or_else(|| Self::of(forces, holder)),
            false => Self::of(forces, holder).or_else(heavy),
        }
    }

    pub fn rounds(&self) -> u32 {
        self.loaded.saturating_add(self.magazines.saturating_mul(self.magazine_size))
    }

    /// The rounds in the magazines that it is short of.
    pub fn lacking(&self) -> u32 {
        self.full_load.saturating_sub(self.magazines) * self.magazine_size
    }
}

pub fn profile_of(forces: &impl Forces, person: Entity) -> Option<Profile> {
    let catalog = forces.catalog();
    let character = forces.read::<Person>(person)?.character.as_ref();
    let name = character.map_or(&catalog.escapee.profile, |name| &catalog.characters[name].profile);
    Some(catalog.profiles[name])
}

/// Gives a new person a weapon, loaded, and spare magazines.
pub fn arm(world: &mut World, person: Entity, weapon: &str, magazines: u32) {
    issue(world, person, weapon, 1);
    match world.catalog().weapons[weapon].piercing {
        true => stock_heavy(world, person, magazines),
        false => stock_up(world, person, magazines),
    }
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

pub(crate) fn stock_heavy(world: &mut World, holder: Entity, rounds: u32) {
    if let Some(round) = Arms::heavy(world, holder).map(|arms| arms.weapon.magazine.clone()) {
        issue(world, holder, &round, rounds);
    }
}

/// Gives a new person or vehicle spare magazines, and one in the weapon.
pub(crate) fn stock_up(world: &mut World, holder: Entity, magazines: u32) {
    if let Some(magazine) = Arms::of(world, holder).map(|arms| arms.weapon.magazine.clone()) {
        issue(world, holder, &magazine, 1);
        reload(world, holder);
        issue(world, holder, &magazine, magazines);
    }
}

/// Empties a magazine into a weapon, and says whether there was one.
pub fn reload(world: &mut World, holder: Entity) -> bool {
    let Some(arms) = Arms::of(world, holder).filter(|arms| arms.magazines > 0) else {
        return false;
    };
    let (magazine, loaded) = (arms.weapon.magazine.clone(), arms.loaded + arms.magazine_size);
    consume(world, holder, &magazine);
    world.entity_mut(holder).insert(Loaded(loaded));
    true
}

/// Takes one round out of a weapon, and says whether there was one.
pub fn spend_round(world: &mut World, holder: Entity, is_heavy: bool) -> bool {
    if is_heavy {
        let arms = Arms::heavy(world, holder).filter(|arms| arms.loaded > 0);
        let Some(round) = arms.map(|arms| arms.weapon.magazine.clone()) else { return false };
        consume(world, holder, &round);
        let rounds = world.catalog().items[&round].rounds;
        world.resource_mut::<Books>().fired += u64::from(rounds);
        return true;
    }
    let Some(mut loaded) = world.get_mut::<Loaded>(holder).filter(|loaded| loaded.0 > 0) else {
        return false;
    };
    loaded.0 -= 1;
    world.resource_mut::<Books>().fired += 1;
    true
}

/// The rounds that are in all weapons together.
pub fn rounds_loaded(world: &World) -> u64 {
    world.sum_over::<&Loaded>(|loaded| loaded.0 as usize) as u64
}
