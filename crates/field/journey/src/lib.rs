//! Plans and drives a route, for any number of vehicles.
//!
//! - A *start* is where one vehicle is created, and a *line-up* is a column's starts on a road.
//! - A *plan* is starts, a course and a *route*. It is authored or comes from the *road plan*.
//! - A *journey* is one drive along a route. Each vehicle has an *order* in it, which owns at most
//!   one *waypoint* at a time.
//! - A *drive* is a plan for a unit's vehicles, from wherever they are.
//! - A *detour* is a new course to the same route, for vehicles whose road is closed.
//! - *Release* takes an order away and leaves everything else as it is.

mod arrival;
mod changes;
mod closures;
mod column;
mod describe;
mod detour;
mod drive;
mod journeys;
mod land;
mod layout;
mod order;
mod plan;
mod release;
mod rules;
mod searches;
mod stand;
mod turning_back;
mod waypoint;
mod wheel;

use bevy_app::App;

pub use arrival::{Arrived, WaypointReached, is_reached};
pub use changes::is_review_due;
pub use closures::{ForgetClosures, GiveUpStalled};
pub use describe::describe;
pub use drive::Drive;
pub use journeys::Journeys;
pub use land::{Atlas, Land};
pub use layout::{Plan, RoutePoint, Start};
pub use order::{
    Carries, Closures, Journey, OrderFor, OrderOf, Orders, Stand, Strict, VehicleOrder, Waypoint,
    WaypointOf, Waypoints,
};
pub use plan::{
    Goal, StartFault, StartPose, Survey, check_on_map, is_passable, path_through, place_on_road,
    plan_around, plan_authored, plan_by_road, plan_trip,
};
pub use release::{EndOrder, OrderEnded, PullUp, is_drivable};
pub use rules::{ConvoyRules, PlanRules, StartRules};
pub use searches::{RouteSearches, Searching, with_searches};
pub use stand::{OPENING_M, TakeStand};
pub use waypoint::{Hold, SendOn};

/// The app needs the rules of convoy, plan and start as resources.
pub fn plugin(app: &mut App) {
    app.add_plugins((order::plugin, release::plugin, waypoint::plugin, arrival::plugin));
    app.add_plugins((wheel::plugin, journeys::plugin, detour::plugin, turning_back::plugin));
    app.add_plugins((changes::plugin, closures::plugin, searches::plugin, stand::plugin));
    app.add_plugins(drive::plugin);
}
