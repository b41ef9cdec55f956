//! The explicit list of what can exist.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use dragnet_core::{Checker, Reason, Refusal, listed};
use dragnet_physics::ChassisSpec;
use serde::{Deserialize, Serialize};

use crate::{Mount, Profile, Weapon};

/// The size of each crew in a convoy, from the lead back.
pub const CONVOY_CREWS: [usize; 6] = [2, 1, 9, 2, 3, 2];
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
    pub convoy: Vec<ConvoySlot>,
    /// The character that forces on foot are made of.
    pub soldier: String,
    pub rifle: String,
    pub magazine: String,
}

/// One vehicle of a convoy, with its crew.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConvoySlot {
    pub vehicle: String,
    pub group: String,
    pub crew: Vec<CrewPost>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CrewPost {
    pub seat: String,
    pub character: String,
}

impl Catalog {
    pub const VERSION: u32 = 1;

    pub fn faction(&self, name: &str) -> Result<&Faction, Refusal> {
        self.factions.get(name).ok_or_else(|| {
            let known = listed(self.factions.keys());
            Reason::UnknownFaction
                .because(format!("the catalog has no faction {name:?}; it has {known}"))
        })
    }

    pub fn check(&self, checker: &mut Checker) {
        checker
            .require("vehicles", !self.vehicles.is_empty(), || "list at least one vehicle".into());
        check_entries(checker, "vehicles", &self.vehicles, |checker, vehicle| {
            check_vehicle(checker, vehicle);
            checker.within("mount", |checker| {
                vehicle.mount.iter().for_each(|mount| mount.check(checker, self))
            });
        });
        check_entries(checker, "characters", &self.characters, |checker, character| {
            self.check_kit(
                checker,
                &character.profile,
                character.weapon.as_ref(),
                character.magazines,
            );
        });
        checker.within("escapee", |checker| {
            let Escapee { profile, weapon, magazines } = &self.escapee;
            self.check_kit(checker, profile, Some(weapon), *magazines);
        });
        check_entries(checker, "weapons", &self.weapons, |checker, weapon| {
            weapon.check(checker, self)
        });
        check_entries(checker, "profiles", &self.profiles, Profile::check);
        check_entries(checker, "items", &self.items, |checker, item| {
            checker.range("mass", item.mass, 0.001..=1000.0);
            checker.range("rounds", item.rounds, 0..=10_000);
        });
        check_entries(checker, "groups", &self.groups, |checker, group| {
            for (field, characters) in [("members", &group.members), ("slots", &group.slots)] {
                for name in characters {
                    checker.one_of(field, ("character", name), self.characters.keys());
                }
            }
        });
        check_entries(checker, "factions", &self.factions, |checker, faction| {
            checker.one_of("soldier", ("character", &faction.soldier), self.characters.keys());
            checker.one_of(
                "rifle",
                ("weapon that is an item too", &faction.rifle),
                self.small_arms(),
            );
            checker.one_of("magazine", ("item", &faction.magazine), self.items.keys());
            checker.require("magazine", faction.magazine != faction.rifle, || {
                "this is the rifle too".into()
            });
            let crews: Vec<usize> = faction.convoy.iter().map(|slot| slot.crew.len()).collect();
            checker.require("convoy", crews == CONVOY_CREWS, || {
                format!("a convoy is six vehicles with crews of {CONVOY_CREWS:?}, not {crews:?}")
            });
            checker.each("convoy", &faction.convoy, |checker, slot| self.check_slot(checker, slot));
        });
    }

    /// The names of the weapons that a person can carry.
    pub fn small_arms(&self) -> impl Iterator<Item = &String> + Clone {
        self.weapons.keys().filter(|name| self.items.contains_key(*name))
    }

    fn check_kit(
        &self,
        checker: &mut Checker,
        profile: &str,
        weapon: Option<&String>,
        magazines: u32,
    ) {
        checker.one_of("profile", ("profile", profile), self.profiles.keys());
        weapon.iter().for_each(|weapon| {
            checker.one_of("weapon", ("weapon that is an item too", weapon), self.small_arms())
        });
        checker.range("magazines", magazines, 0..=100);
    }

    fn check_slot(&self, checker: &mut Checker, slot: &ConvoySlot) {
        checker.one_of("vehicle", ("vehicle", &slot.vehicle), self.vehicles.keys());
        checker.one_of("group", ("group", &slot.group), self.groups.keys());
        checker.each("crew", &slot.crew, |checker, post| {
            checker.one_of("character", ("character", &post.character), self.characters.keys());
            if let Some(vehicle) = self.vehicles.get(&slot.vehicle) {
                checker.one_of(
                    "seat",
                    ("seat", &post.seat),
                    vehicle.seats.iter().map(|seat| &seat.name),
                );
            }
            let sharing = slot.crew.iter().filter(|other| other.seat == post.seat).count();
            checker.require("seat", sharing == 1, || {
                format!("{:?} is given to two people", post.seat)
            });
        });
        let drives = |post: &CrewPost| {
            post.seat == DRIVER_SEAT
                && self.characters.get(&post.character).is_none_or(|c| c.can_drive)
        };
        checker.require("crew", slot.crew.iter().any(drives), || {
            format!("seat {DRIVER_SEAT:?} needs a character who can drive")
        });
    }
}

fn check_vehicle(checker: &mut Checker, vehicle: &VehicleKind) {
    checker.within("chassis", |checker| vehicle.chassis.check(checker));
    checker.range("capacity", vehicle.capacity, 0.0..=vehicle.chassis.mass.max(0.0) / 2.0);
    checker.require(
        "mount",
        vehicle.mount.is_none() || vehicle.seats.iter().any(|seat| seat.gun),
        || "no seat has `gun: true` to fire it from".into(),
    );
    checker.range("toughness", vehicle.toughness, 0.1..=100_000.0);
    checker.require("seats", (1..=64).contains(&vehicle.seats.len()), || {
        "a vehicle has 1 to 64 seats".into()
    });
    checker.each("seats", &vehicle.seats[..vehicle.seats.len().min(64)], |checker, seat| {
        checker.name("name", &seat.name);
        let sharing = vehicle.seats.iter().filter(|other| other.name == seat.name).count();
        checker.require("name", sharing == 1, || format!("two seats are named {:?}", seat.name));
        for offset in <[f32; 3]>::from(seat.at) {
            checker.range("at", offset, -5.0..=5.0);
        }
    });
}

fn check_entries<T>(
    checker: &mut Checker,
    field: &str,
    entries: &BTreeMap<String, T>,
    check: impl Fn(&mut Checker, &T),
) {
    checker.within(field, |checker| {
        for (name, entry) in entries {
            checker.name(name, name);
            checker.within(name, |checker| check(checker, entry));
        }
    });
}
