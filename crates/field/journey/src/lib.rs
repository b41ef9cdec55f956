//! Plans and drives a route, for a convoy or for any other unit's vehicles.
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
mod crew;
mod describe;
mod detour;
mod drive;
mod order;
mod plan;
mod release;
mod rules;
mod searches;
mod stand;
mod turning_back;
mod way;
mod waypoint;
mod wheel;

use bevy_app::App;

pub use arrival::{Arrived, is_reached, queue_before};
pub use closures::{Closures, give_up_stalled};
pub use crew::{address, convoy_order_of, crew_duty, infantry_of, order_of};
pub use describe::describe;
pub use drive::{Drive, begin_journey, pull_up};
pub use order::{
    Journey, OrderFor, OrderOf, Orders, Tactics, VehicleOrder, crew_counts, end_order, is_convoys,
    metres_left, order_for, orders_of,
};
pub use plan::{
    Goal, Plan, RoutePoint, Start, StartFault, StartPose, Survey, check_on_map, is_passable,
    path_through, place_on_road, plan_around, plan_authored, plan_by_road, plan_trip,
};
pub use release::{
    Armed, change_of_crew, is_drivable, is_under_way, player_aboard, release_all, unfitness_of,
};
pub use rules::{ConvoyRules, PlanRules, StartRules};
pub use searches::{RouteSearches, Searching, with_searches};
pub use stand::{OPENING_M, Stand, drop_stand, stand_of, take_stand};
pub use waypoint::{Waypoint, WaypointOf, Waypoints, send_on, take_away};

/// The app needs the rules of convoy, plan and start as resources.
pub fn plugin(app: &mut App) {
    app.add_plugins((order::plugin, release::plugin, waypoint::plugin, arrival::plugin));
    app.add_plugins((wheel::plugin, way::plugin, detour::plugin, turning_back::plugin));
    app.add_plugins((changes::plugin, closures::plugin, searches::plugin, stand::plugin));
}
