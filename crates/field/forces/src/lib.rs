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

mod aircraft;
mod armament;
mod arms;
mod base;
mod catalog;
mod catalog_check;
mod components;
mod extension;
mod faults;
mod formation;
mod insertions;
mod inventory;
mod ledger;
mod people;
mod posture;
mod roster;
mod rules;
mod seats;
mod spawn;
mod vehicles;
mod wounds;

use std::sync::Arc;

use bevy_app::App;

pub use aircraft::Aircraft;
pub use armament::{Mount, Profile, Weapon};
pub use arms::{Arms, Reload, SpendRound, count_in, profile_of};
pub use base::{Bases, Places, Stock};
pub use catalog::{
    Catalog, Character, CrewPost, DRIVER_SEAT, Escapee, Faction, GroupTemplate, Item, Kinds,
    MAX_VEHICLES, SeatSpec, Slot, VehicleKind,
};
pub use components::{
    Abilities, Boarding, Conspicuity, CrewOf, Crews, Dismounted, Fetching, Gaze, Group, Health,
    Held, Hiding, Loaded, ManningGun, MemberOf, Members, Occupants, OnFoot, Person,
    PlayerControlled, Posture, Protected, Record, Removed, Seat, SeatedIn, Side, Skill,
    Surrendered, Tolerated, Turret, Unmissed, Vehicle,
};
pub use extension::Extension;
pub use faults::{Fault, Faults};
pub use formation::{Formation, SUPPLY, USUAL_FACTION};
pub use insertions::{BeginInsertion, Insertion, InsertionSettled};
pub use inventory::{Books, Inventory, Stores};
pub use ledger::{
    BudgetRules, Promises, Strength, charged, crew_name, find_group, form_group, regroup,
};
pub use people::{
    abilities_of, can_drive, gaze_of, health_of, is_active, is_at_large, is_escapee, is_serving,
    locate, members_of, stance_of,
};
pub use posture::TakeStance;
pub use roster::{Forces, Lists, Reads, Roster};
pub use rules::{CargoRules, FieldRules, InfantryRules};
pub use seats::{ManGuns, TakeSeat, Unseat};
pub use spawn::{arm, issue_launcher, spawn_person, spawn_soldier, spawn_vehicle};
pub use vehicles::{
    aim_error, aircraft_of, carrier_of, driver_of, driver_seat, free_seat, has_gun, hull_distance,
    is_armoured, is_stopped, kind_of, occupant, occupants_of, seat_name, seat_offset, seat_spec,
    toughness_of,
};
pub use wounds::{
    CameRound, Capture, Destroy, Immobilise, Kill, KnockOut, Mend, Revive, WearDown, Wound,
    WoundRules,
};

/// The app needs the rules of budget, wounds, cargo, field and infantry as resources.
pub fn plugin(catalog: Arc<Catalog>) -> impl Fn(&mut App) {
    move |app| {
        app.insert_resource(Kinds(catalog.clone()));
        app.add_plugins((components::plugin, faults::plugin, ledger::plugin, base::plugin));
        app.add_plugins((inventory::plugin, insertions::plugin, arms::plugin));
        app.add_plugins((posture::plugin, seats::plugin, wounds::plugin));
    }
}
