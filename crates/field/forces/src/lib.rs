//! Who and what is in the world: the catalog, people, groups, seats, inventories, bases and the ledger.
//!
//! - A *group* is people who act together, such as one vehicle's crew.
//! - A *formation* is a named list of vehicles, with the people in each.
//! - The *ledger* has a record for each of HQ's groups. A *promise* is budget set aside for groups
//!   that do not exist yet.
//! - An *insertion* is one item on its way into an inventory.
//!
//! ```
//! use dragnet_forces::{BudgetRules, Strength};
//!
//! let rules = BudgetRules { bodies: 60, formations: 128 };
//! let convoy = Strength { bodies: 19, formations: 6 };
//! assert!(rules.admit(Strength { bodies: 41, formations: 1 }, convoy).is_ok());
//! assert!(rules.admit(Strength { bodies: 42, formations: 1 }, convoy).is_err());
//! ```

mod armament;
mod arms;
mod base;
mod catalog;
mod catalog_check;
mod extension;
mod faults;
mod formation;
mod guns;
mod inventory;
mod ledger;
mod people;
mod posture;
mod roster;
mod rules;
mod seats;
mod vehicles;
mod wounds;

use std::sync::Arc;

use bevy_app::App;

pub use armament::{Mount, Profile, Weapon};
pub use arms::{Arms, Loaded, arm, issue_launcher, profile_of, reload, rounds_loaded, spend_round};
pub use base::{Places, Stock, base_at, stock_of};
pub use catalog::{
    Catalog, Character, CrewPost, DRIVER_SEAT, Escapee, Faction, GroupTemplate, Item, Kinds,
    MAX_VEHICLES, SeatSpec, Slot, VehicleKind,
};
pub use extension::Extension;
pub use faults::{Fault, Faults};
pub use formation::{Formation, SUPPLY, USUAL_FACTION};
pub use guns::{ManningGun, Turret, aim_error, man_guns};
pub use inventory::{
    Books, Insertion, InsertionSettled, Inventory, count_in, issue, request_insertion,
    request_transfer, transfer,
};
pub use ledger::{
    BudgetRules, CrewOf, Crews, Group, MemberOf, Members, Promises, Record, Strength, charged,
    crew_name, find_group, form_group, members_of, regroup,
};
pub use people::{
    Fetching, OnFoot, Person, PlayerControlled, Protected, Removed, can_drive, capture, is_active,
    is_at_large, is_escapee, is_serving, kill, locate, spawn_person,
};
pub use posture::{Conspicuity, Gaze, Posture, gaze_of, stance_of, take_stance};
pub use roster::{Forces, Reads, Roster};
pub use rules::{CargoRules, FieldRules, InfantryRules};
pub use seats::{
    Boarding, Dismounted, Occupants, Seat, SeatedIn, driver_of, driver_seat, free_seat, has_gun,
    occupant, seat, seat_name, seat_offset, seat_spec, unseat,
};
pub use vehicles::{
    Vehicle, carrier_of, destroy, hull_distance, immobilise, is_armoured, is_stopped, kind_of,
    spawn_vehicle,
};
pub use wounds::{WoundRules, damage_vehicle, heal, health_of, repair, revive, wear_down, wound};

/// The app needs the rules of budget, wounds, cargo, field and infantry as resources.
pub fn plugin(catalog: Arc<Catalog>) -> impl Fn(&mut App) {
    move |app| {
        app.insert_resource(Kinds(catalog.clone()));
        app.add_plugins((arms::plugin, base::plugin, guns::plugin, wounds::plugin));
        app.add_plugins((faults::plugin, inventory::plugin, ledger::plugin));
        app.add_plugins((people::plugin, posture::plugin, seats::plugin, vehicles::plugin));
    }
}
