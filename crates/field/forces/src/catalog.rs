//! The explicit list of what can exist.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, listed};
use dragnet_physics::ChassisSpec;
use serde::{Deserialize, Serialize};

use crate::armament::{Mount, Profile, Weapon, usual};

/// In one formation.
pub const MAX_VEHICLES: usize = 12;
/// The seat that a vehicle is driven from.
pub const DRIVER_SEAT: &str = "driver";

/// The catalog that the simulation runs on.
#[derive(Resource, Clone)]
pub struct Kinds(pub Arc<Catalog>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalog {
    pub version: u32,
    pub vehicles: BTreeMap<String, VehicleKind>,
    pub characters: BTreeMap<String, Character>,
    pub groups: BTreeMap<String, GroupTemplate>,
    pub items: BTreeMap<String, Item>,
    pub weapons: BTreeMap<String, Weapon>,
    pub profiles: BTreeMap<String, Profile>,
    pub escapee: Escapee,
    pub factions: BTreeMap<String, Faction>,
    #[serde(default)]
    pub formations: BTreeMap<String, Vec<Slot>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VehicleKind {
    pub chassis: ChassisSpec,
    pub seats: Vec<SeatSpec>,
    /// The kilograms of cargo that it holds.
    pub capacity: f32,
    #[serde(default)]
    pub mount: Option<Mount>,
    /// The damage that destroys it. Half of that immobilises it.
    pub toughness: f32,
    /// Whether its hull stops bullets, and takes no harm from them.
    #[serde(default)]
    pub armoured: bool,
}

impl VehicleKind {
    pub fn seat_index(&self, name: &str) -> Option<usize> {
        self.seats.iter().position(|seat| seat.name == name)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeatSpec {
    pub name: String,
    /// Right, up and ahead, from the ground under the vehicle's middle.
    pub at: (f32, f32, f32),
    /// Whether the seat has a mounted gun.
    #[serde(default)]
    pub gun: bool,
}

impl SeatSpec {
    /// Whether it is the driver's or a gunner's, who stay aboard when the riders get out.
    pub fn is_crews(&self) -> bool {
        self.gun || self.name == DRIVER_SEAT
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Character {
    pub can_drive: bool,
    pub profile: String,
    /// The weapon that he carries, and a full load of magazines beside the one in it.
    #[serde(default)]
    pub weapon: Option<String>,
    #[serde(default)]
    pub magazines: u32,
    /// How many times as fast he goes on foot, and as far he sees and hears, as the rules say.
    #[serde(default = "usual")]
    pub speed: f32,
    #[serde(default = "usual")]
    pub sight: f32,
    #[serde(default = "usual")]
    pub hearing: f32,
}

/// What all escapees have in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Escapee {
    pub profile: String,
    /// What an armed one carries, unless he is given another weapon, and his spare magazines.
    pub weapon: String,
    pub magazines: u32,
}

/// What a group starts from. A crew's must be empty, since dispatch alone fills it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct GroupTemplate {
    pub members: Vec<String>,
    pub slots: Vec<String>,
    pub spawn_immediately: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub mass: f32,
    /// Those in it, if it is a magazine.
    #[serde(default)]
    pub rounds: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faction {
    /// Its own `supply` formation, in place of the catalog's.
    #[serde(default)]
    pub convoy: Vec<Slot>,
    /// The character that patrols and riders are made of.
    pub soldier: String,
    pub rifle: String,
    pub magazine: String,
    /// What one man in each squad carries against armour.
    #[serde(default)]
    pub launcher: Option<String>,
}

impl Catalog {
    pub const VERSION: u32 = 2;

    pub fn faction(&self, name: &str) -> Result<&Faction, Refusal> {
        self.factions.get(name).ok_or_else(|| {
            let known = listed(self.factions.keys());
            Reason::UnknownFaction
                .because(format!("the catalog has no faction {name:?}; it has {known}"))
        })
    }

    /// The names of the weapons that a person can carry.
    pub fn small_arms(&self) -> impl Iterator<Item = &String> + Clone {
        self.weapons.keys().filter(|name| self.items.contains_key(*name))
    }

    /// Those of them that pierce armour.
    pub fn launchers(&self) -> impl Iterator<Item = &String> + Clone {
        self.small_arms().filter(|name| self.weapons[*name].piercing)
    }
}

/// One vehicle of a formation with its people, or several that are alike.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slot {
    pub vehicle: String,
    #[serde(default = "one")]
    pub count: usize,
    /// The template that its group starts from.
    #[serde(default)]
    pub group: Option<String>,
    /// If none is listed, the faction's soldiers take the wheel and the guns.
    #[serde(default)]
    pub crew: Vec<CrewPost>,
    /// How many more of the faction's soldiers ride in it.
    #[serde(default)]
    pub riders: usize,
    /// Whether a convoy's cargo goes into it.
    #[serde(default)]
    pub cargo: bool,
    /// Whether its first rider has a dog, when it is spawned as a unit.
    #[serde(default)]
    pub dog: bool,
}

fn one() -> usize {
    1
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CrewPost {
    pub seat: String,
    pub character: String,
}
