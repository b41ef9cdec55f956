//! Plans and drives a route, for a convoy or for any other unit's vehicles.
//!
//! - A *start* is where one vehicle is created, and a *line-up* is a column's starts on a road.
//! - A *plan* is starts, a course and a *route*. It is authored or comes from the *road plan*.
//! - A *journey* is one drive along a route. Each vehicle has an *order* in it, which owns at most
//!   one *waypoint* at a time.
//! - A *detour* is a new course to the same route, for vehicles whose road is closed.
//! - *Release* takes an order away and leaves everything else as it is.
//!
//! ```
//! assert_eq!(dragnet_journey::Tactics::default(), dragnet_journey::Tactics::MountedCover);
//! ```

mod arrival;
mod changes;
mod column;
mod crew;
mod describe;
mod detour;
mod order;
mod plan;
mod release;
mod rules;
mod turning_back;
mod waypoint;
mod wheel;

use bevy_app::App;

pub use arrival::{Arrived, is_reached, queue_before};
pub use crew::{address, crew_duty, infantry_of, order_of};
pub use describe::describe;
pub use order::{
    Journey, OrderFor, OrderOf, Orders, Tactics, VehicleOrder, crew_counts, end_order, orders_of,
};
pub use plan::{
    Plan, RoutePoint, Start, StartFault, StartPose, Survey, plan_around, plan_authored,
    plan_by_road, plan_trip,
};
pub use release::{Armed, change_of_crew, is_under_way, player_aboard, release_all, unfitness_of};
pub use rules::{ConvoyRules, PlanRules, StartRules};
pub use waypoint::{Waypoint, WaypointOf, Waypoints, send_on, take_away};

/// The app needs the rules of convoy, plan and start as resources.
pub fn plugin(app: &mut App) {
    app.add_plugins((order::plugin, release::plugin, waypoint::plugin, arrival::plugin));
    app.add_plugins((wheel::plugin, column::plugin, detour::plugin, turning_back::plugin));
    app.add_plugins(changes::plugin);
}
