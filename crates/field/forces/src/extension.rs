//! A catalog that lists only what it adds to the built-in one, or changes in it.

use std::collections::BTreeMap;

use dragnet_core::{Checker, listed};
use dragnet_physics::{Axle, ChassisSpec, RunningGear};
use serde::Deserialize;

use crate::armament::{Mount, Profile, Weapon};
use crate::catalog::{
    Catalog, Character, Escapee, Faction, GroupTemplate, Item, SeatSpec, Slot, VehicleKind,
};

/// An entry takes the place of the built-in one of its name.
#[derive(Deserialize)]
#[serde(rename = "Catalog", deny_unknown_fields)]
pub struct Extension {
    version: u32,
    extends: Base,
    #[serde(default)]
    vehicles: BTreeMap<String, VehicleChanges>,
    #[serde(default)]
    characters: BTreeMap<String, Character>,
    #[serde(default)]
    groups: BTreeMap<String, GroupTemplate>,
    #[serde(default)]
    items: BTreeMap<String, Item>,
    #[serde(default)]
    weapons: BTreeMap<String, Weapon>,
    #[serde(default)]
    profiles: BTreeMap<String, Profile>,
    escapee: Option<Escapee>,
    #[serde(default)]
    factions: BTreeMap<String, Faction>,
    #[serde(default)]
    formations: BTreeMap<String, Vec<Slot>>,
}

#[derive(Deserialize)]
enum Base {
    BuiltIn,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VehicleChanges {
    /// The built-in vehicle that it starts from: by default, the one of its own name.
    like: Option<String>,
    #[serde(default)]
    chassis: ChassisChanges,
    seats: Option<Vec<SeatSpec>>,
    capacity: Option<f32>,
    mount: Option<Mount>,
    toughness: Option<f32>,
    armoured: Option<bool>,
}

macro_rules! chassis_changes {
    ($($field:ident: $type:ty),*) => {
        #[derive(Default, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct ChassisChanges {
            $($field: Option<$type>,)*
        }

        impl ChassisChanges {
            fn over(self, base: ChassisSpec) -> ChassisSpec {
                ChassisSpec { $($field: self.$field.unwrap_or(base.$field),)* }
            }
        }
    };
}

chassis_changes! {
    mass: f32, length: f32, width: f32, height: f32, ground_clearance: f32,
    centre_of_mass_height: f32, power_kw: f32, top_speed: f32, turning_radius: f32,
    braking_distance: f32, running_gear: RunningGear, gauge: f32, wheel_radius: f32,
    suspension_travel: f32, axles: Vec<Axle>, grip: f32, rolling_resistance: f32, drag_area: f32
}

impl Extension {
    /// The catalog must be checked afterwards.
    pub fn apply(self, catalog: &mut Catalog, checker: &mut Checker) {
        let Base::BuiltIn = self.extends;
        let built_in = catalog.vehicles.clone();
        for (name, changes) in self.vehicles {
            match built_in.get(changes.like.as_ref().unwrap_or(&name)) {
                Some(base) => _ = catalog.vehicles.insert(name, changes.over(base.clone())),
                None => checker.within("vehicles", |checker| {
                    checker.require(name, false, || {
                        format!(
                            "`like` must name a vehicle to start from: {}",
                            listed(built_in.keys())
                        )
                    })
                }),
            }
        }
        catalog.characters.extend(self.characters);
        catalog.groups.extend(self.groups);
        catalog.items.extend(self.items);
        catalog.weapons.extend(self.weapons);
        catalog.profiles.extend(self.profiles);
        catalog.factions.extend(self.factions);
        catalog.formations.extend(self.formations);
        self.escapee.into_iter().for_each(|escapee| catalog.escapee = escapee);
        catalog.version = self.version;
    }
}

impl VehicleChanges {
    fn over(self, base: VehicleKind) -> VehicleKind {
        let seats = self.seats.unwrap_or(base.seats);
        VehicleKind {
            chassis: self.chassis.over(base.chassis),
            capacity: self.capacity.unwrap_or(base.capacity),
            mount: self.mount.or(base.mount.filter(|_| seats.iter().any(|seat| seat.gun))),
            toughness: self.toughness.unwrap_or(base.toughness),
            armoured: self.armoured.unwrap_or(base.armoured),
            seats,
        }
    }
}
