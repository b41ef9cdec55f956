//! The finite convoy: from a reservation to the last vehicle's arrival or release.
//!
//! - The *pool* gives one *receipt* for each *source* ID, and a dispatch spends it.
//! - A *start* is where one vehicle is created, and a *formation* is six of them on a road.
//! - A *plan* is six starts, a course and a *route*. It is authored or comes from the *road plan*.
//! - Each vehicle has an *order*, which owns at most one *waypoint* at a time.
//! - A *detour* is a new course to the same route, for vehicles whose road is closed.
//! - *Release* takes an order away and leaves everything else as it is.
//!
//! ```
//! use dragnet_convoy::crew_name;
//!
//! assert_eq!(crew_name("supply", 2), "supply/2");
//! ```

mod arrival;
mod base;
mod cargo;
mod changes;
mod column;
mod command;
mod detour;
mod dispatch;
mod order;
mod plan;
mod pool;
mod readiness;
mod release;
mod rules;
mod stage;
mod status;
mod unloading;
mod waypoint;
mod wheel;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Tick, TickSystems};

pub use arrival::{is_reached, queue_before};
pub use base::{Places, Stock, stock_of};
pub use cargo::{Cargo, CargoStatus};
pub use command::{crew_duty, execute, infantry_of, order_of};
pub use dispatch::{AMMUNITION_TRUCK, Tactics, check_faction, dispatch};
pub use order::{Convoy, Order, OrderState, Orders, crew_name};
pub use plan::{
    Plan, Pose, RoutePoint, Start, StartFault, Survey, plan_around, plan_authored, plan_by_road,
    plan_trip,
};
pub use pool::{OpenReceipts, Pool, Receipt, reserve};
pub use readiness::{Armed, ManningGun};
pub use release::stop;
pub use rules::{CargoRules, ConvoyRules, PlanRules, StartRules};
pub use status::{ConvoyStatus, CrewStatus, Phase, VehicleStatus, convoy_status, describe};
pub use waypoint::{Waypoint, WaypointOf, Waypoints};
pub use wheel::Dismounted;

pub fn plugin(rules: (ConvoyRules, CargoRules, PlanRules, StartRules)) -> impl Fn(&mut App) {
    move |app| {
        app.insert_resource(rules.0).insert_resource(rules.1);
        app.insert_resource(rules.2).insert_resource(rules.3);
        use ConvoySystems::{Admit, Advance, Brief, Divert, Review, TurnBack, Unload};
        app.configure_sets(
            Tick,
            (Admit, Review, Divert, TurnBack, Advance, Unload, Brief)
                .chain()
                .in_set(TickSystems::Orders),
        );
        app.add_plugins((pool::plugin, order::plugin, cargo::plugin, readiness::plugin));
        app.add_plugins((release::plugin, waypoint::plugin, arrival::plugin, wheel::plugin));
        app.add_plugins((column::plugin, detour::plugin, stage::plugin));
        app.add_plugins((changes::plugin, base::plugin, unloading::plugin));
    }
}

/// The convoy controller's stages within a tick, in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum ConvoySystems {
    Admit,
    Review,
    Divert,
    TurnBack,
    Advance,
    Unload,
    Brief,
}
