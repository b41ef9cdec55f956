//! What a catalog must hold to, so that the rest can take it on trust.

use std::collections::BTreeMap;

use dragnet_core::Checker;

use crate::armament::{Mount, Profile, Weapon};
use crate::catalog::{Catalog, Escapee, VehicleKind};

impl Catalog {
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
            checker.range("speed", character.speed, 0.1..=5.0);
            checker.range("sight", character.sight, 0.0..=5.0);
            checker.range("hearing", character.hearing, 0.0..=10.0);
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
            if let Some(launcher) = &faction.launcher {
                let kind = "piercing weapon that is an item too";
                checker.one_of("launcher", (kind, launcher), self.launchers());
            }
            if !faction.convoy.is_empty() {
                checker.within("convoy", |checker| self.check_formation(checker, &faction.convoy));
            }
        });
        check_entries(checker, "formations", &self.formations, |checker, slots| {
            self.check_formation(checker, slots)
        });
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
            checker.range("at", offset, -6.5..=6.5);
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

impl Weapon {
    fn check(&self, checker: &mut Checker, catalog: &Catalog) {
        let magazines = catalog.items.iter().filter(|item| item.1.rounds > 0).map(|item| item.0);
        checker.one_of("magazine", ("item with rounds", &self.magazine), magazines);
        checker.range("range", self.range, 1.0..=3000.0);
        checker.range("rounds_per_minute", self.rounds_per_minute, 1.0..=3600.0);
        checker.range("burst", self.burst, 1..=100);
        checker.range("reload_time", self.reload_time.0, 0.0..=600.0);
        checker.range("dispersion", self.dispersion, 0.0..=200.0);
        checker.range("damage", self.damage, 0.0..=100.0);
        checker.range("loudness", self.loudness, 0.0..=10_000.0);
    }
}

impl Mount {
    fn check(&self, checker: &mut Checker, catalog: &Catalog) {
        checker.one_of("weapon", ("weapon", &self.weapon), catalog.weapons.keys());
        checker.range("magazines", self.magazines, 0..=1000);
        let piercing = catalog.weapons.iter().filter(|it| it.1.piercing).map(|it| it.0);
        if let Some(cannon) = &self.cannon {
            checker.one_of("cannon", ("piercing weapon", cannon), piercing);
        }
        checker.range("shells", self.shells, 0..=1000);
        checker.range("slew", self.slew, 1.0..=720.0);
        checker.range("arc", self.arc, 1.0..=360.0);
    }
}

impl Profile {
    fn check(checker: &mut Checker, profile: &Self) {
        checker.range("reaction_time", profile.reaction_time.0, 0.0..=60.0);
        checker.range("burst_pause", profile.burst_pause.0, 0.0..=60.0);
        checker.range("dispersion", profile.dispersion, 0.0..=4.0);
        checker.range("sweep", profile.sweep, 0.0..=360.0);
        checker.range("alertness", profile.alertness, 0.1..=10.0);
    }
}
