//! Drivers, who work a vehicle's throttle, brake and steering and nothing else.
//!
//! - A *course* is the line that a column drives, with a safe speed for each point of it.
//! - A driver's *progress* is how far along the course his vehicle's middle is, and his *shift* is
//!   how far to the right of it he means to be.
//! - A *column* is the vehicles that share a course.
//! - A *manoeuvre* is a short way, planned arc by arc, for where following the course will not do.
//! - A *derelict* is a vehicle that nobody will drive on: a wreck, or one that is immobilised or abandoned.
//! - A *dead end* is a place that no manoeuvre gets past. What to do about it is not the driver's to say.
//!
//! ```
//! use dragnet_driving::lane_offset;
//!
//! assert_eq!(lane_offset(7.0), 1.75);
//! ```

mod activity;
mod bumps;
mod cab;
mod course;
mod driver;
mod following;
mod footing;
mod footprint;
mod guard;
mod hazard;
mod manoeuvre;
mod narrows;
mod noticing;
mod outlook;
mod pedals;
mod proximity;
mod pushing;
mod recovery;
mod right_of_way;
mod rules;
mod spacing;
mod squeeze;
mod steering;
mod taking_turns;
mod thinking;
mod traffic;
mod verge;

use bevy_app::App;
use dragnet_map::Woods;

pub use activity::{Activity, Barrier, Intent};
pub use course::{Column, Course, InColumn};
pub use dragnet_map::lane_offset;
pub use driver::Driver;
pub use noticing::{Pedestrian, Pedestrians};
pub use recovery::DeadEnd;
pub use rules::DrivingRules;

pub fn plugin(rules: DrivingRules, woods: Woods) -> impl Fn(&mut App) {
    move |app| {
        app.insert_resource(rules).insert_resource(noticing::Visibility(woods));
        app.add_plugins((course::plugin, driver::plugin, thinking::plugin));
    }
}
