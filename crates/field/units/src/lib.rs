//! Carries a unit's order out, on foot or with any number of vehicles, and reports.
//!
//! - A *unit* takes one order under one name. It is one group on foot, or one for each vehicle.
//! - Its *riders* are those who have a weapon of their own, and neither the wheel nor a gun.
//! - A *standing order* comes from a script, an admin or a host. HQ may *borrow* a unit that has one.
//! - A *task* is the order that it is on now. It *travels* to the task's *goal*, and *works* there.
//! - Its *post* is where it was put.
//! - An *assigned* unit is led by another plugin, and takes no orders.
//! - A *reaction* is what its men on foot do by themselves, while the task waits.

mod assignment;
mod block;
mod commands;
mod custom;
mod dismounting;
mod equipping;
mod gaps;
mod goal;
mod heads;
mod idling;
mod looks;
mod manner;
mod orders;
mod party;
mod reaction;
mod rearming;
mod reporting;
mod riders;
mod roadside;
mod rules;
mod sightings;
mod spawn;
mod split;
mod status;
mod steps;
mod task;
mod travel;
mod turn;
mod unit;
mod work;

use bevy_app::App;

pub use assignment::EndAssignment;
pub use commands::{FlareOrdered, give_order, hold_in_reserve, take_command};
pub use custom::{FinishWork, StartWork, TravelOn, Worker, Workforce};
pub use dismounting::{Team, dismount, is_recall_due, remount};
pub use looks::NoteLook;
pub use party::Parties;
pub use reaction::GUARD_CHECKS_M;
pub use reporting::{Outfit, ReportStatus, Reporter, SendStatus, StatusWanted, Statuses};
pub use rules::UnitRules;
pub use spawn::{enlist_aircrew, enlist_assigned, enlist_patrol, spawn_unit};
pub use split::party_name;
pub use status::{count_detained_units, posture_of, unit_status};
pub use task::CustomOrders;
pub use turn::Terrain;
pub use unit::{Assigned, InUnit, Unit, Units, find_unit, people_of, unit_of, vehicles_of};

/// The app needs [`UnitRules`] as a resource.
pub fn plugin(app: &mut App) {
    app.add_plugins((unit::plugin, task::plugin, steps::plugin, riders::plugin));
    app.add_plugins((
        rearming::plugin,
        reporting::plugin,
        sightings::plugin,
        gaps::plugin,
        looks::plugin,
    ));
    app.add_plugins((heads::plugin, reaction::plugin, party::plugin, work::plugin));
    app.add_plugins((roadside::plugin, assignment::plugin, custom::plugin, equipping::plugin));
}
