//! Weapons in hand or on a mount, and the rounds in them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::Seconds;

use crate::armament::{Profile, Weapon};
use crate::components::{Loaded, Person, Side};
use crate::inventory::{Inventory, Stores};
use crate::roster::Forces;
use crate::vehicles::kind_of;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(reload).add_observer(spend_round);
}

/// Empties a magazine into a weapon.
#[derive(Event)]
pub struct Reload {
    holder: Entity,
    magazine: String,
    loaded: u32,
}

/// Takes one round out of a weapon.
#[derive(Event)]
pub struct SpendRound {
    holder: Entity,
    /// The item that it is, for a heavy weapon.
    shell: Option<String>,
}

/// A person's weapon or a vehicle's, and what there is for it.
#[derive(Clone, Copy)]
pub struct Arms<'a> {
    holder: Entity,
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
            holder,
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
            holder,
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

    /// `None` with no magazine left.
    pub fn reload(&self) -> Option<Reload> {
        let (holder, magazine) = (self.holder, self.weapon.magazine.clone());
        (self.magazines > 0).then(|| Reload {
            holder,
            magazine,
            loaded: self.loaded + self.magazine_size,
        })
    }

    /// `None` for a weapon that is empty.
    pub fn spend_round(&self) -> Option<SpendRound> {
        let shell = self.is_heavy.then(|| self.weapon.magazine.clone());
        (self.loaded > 0).then_some(SpendRound { holder: self.holder, shell })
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
    let (profile, is_hqs) = (catalog.profiles[name], forces.read(person) == Some(&Side::Hq));
    let skill = if is_hqs { forces.skill().0 } else { 1.0 };
    Some(Profile {
        reaction_time: Seconds(profile.reaction_time.0 / f64::from(skill)),
        dispersion: profile.dispersion / skill,
        ..profile
    })
}

pub fn count_in(forces: &impl Forces, holder: Entity, item: &str) -> u32 {
    forces.read::<Inventory>(holder).map_or(0, |inventory| inventory.count(item))
}

fn reload(intent: On<Reload>, mut stores: Stores, mut commands: Commands) {
    stores.consume(intent.holder, &intent.magazine);
    commands.entity(intent.holder).insert(Loaded(intent.loaded));
}

fn spend_round(intent: On<SpendRound>, mut loads: Query<&mut Loaded>, mut stores: Stores) {
    if let Some(shell) = &intent.shell {
        stores.consume(intent.holder, shell);
        stores.books.fired += u64::from(stores.kinds.0.items[shell].rounds);
    } else if let Ok(mut loaded) = loads.get_mut(intent.holder) {
        loaded.0 -= 1;
        stores.books.fired += 1;
    }
}
