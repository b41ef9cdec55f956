//! Drivers, who work a vehicle's throttle, brake and steering and nothing else.
//!
//! - A *course* is the line that a column drives, with a safe speed for each point of it.
//! - A driver's *progress* is how far along the course his vehicle's middle is, and his *shift* is
//!   how far to the right of it he means to be.
//! - A *column* is the vehicles that share a course.
//!
//! ```
//! use dragnet_driving::lane_offset;
//!
//! assert_eq!(lane_offset(7.0), 1.75);
//! ```

mod course;
mod driver;
mod pedals;
mod recovery;
mod rules;
mod spacing;
mod steering;
mod traffic;

use bevy_app::App;

pub use course::{Column, Course, InColumn, lane_offset};
pub use driver::{Activity, Driver, Intent, REST_SPEED};
pub use rules::DrivingRules;

pub fn plugin(rules: DrivingRules) -> impl Fn(&mut App) {
    move |app| {
        app.insert_resource(rules).add_plugins((course::plugin, driver::plugin));
    }
}
