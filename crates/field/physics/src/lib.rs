//! True poses, and the forces that change them.
//!
//! Rapier integrates each *chassis* and resolves its collisions. Suspension, tyres, tracks and
//! drivetrain are our own: a pure function from the chassis's motion, its [`Controls`] and samples
//! of the ground to one force and one torque. After [`spawn_chassis`], nothing sets a pose or a
//! velocity. A chassis's origin is on the ground under its middle, and forward is −Z.
//!
//! ```
//! use std::sync::Arc;
//!
//! use dragnet_map::{Blueprint, Terrain};
//!
//! let map = Blueprint::new(Terrain::from_fn(glam::Vec2::splat(100.0), |_| 10.0)).build();
//! let mut app = bevy_app::App::empty();
//! app.add_plugins((dragnet_core::plugin(1), dragnet_physics::plugin(Arc::new(map))));
//! app.world_mut().run_schedule(dragnet_core::Tick);
//! ```

mod barriers;
mod batch;
mod body;
mod cache;
mod chassis;
mod clearance;
mod confines;
mod drivetrain;
mod impacts;
mod lanes;
mod motion;
mod obstacles;
mod rehearsal;
mod scenery;
mod settings;
mod sleep;
mod solids;
mod space;
mod statics;
mod step;
mod suspension;
#[cfg(test)]
mod tests;
mod traction;
mod trial;
mod wheels;

use std::sync::Arc;

use bevy_app::App;
use dragnet_map::Map;

pub use body::{Payloads, remove_chassis, spawn_chassis};
pub use cache::{PhysicsCache, restore_bodies};
pub use chassis::{Axle, BRAKING_TEST_SPEED, Chassis, ChassisFigures, ChassisSpec, RunningGear};
pub use drivetrain::{Condition, Controls};
pub use motion::{Motion, Odometer, REST_SPEED, heading_rotation};
pub use obstacles::{Placed, set_obstacle};
pub use rehearsal::VehiclePredictor;
pub use scenery::{Ground, SceneryShapes};
pub use settings::{GRAVITY, tune_rapier};
pub use solids::{Obstacle, UprightBox};
pub use space::Space;
pub use step::Jumped;
pub use wheels::{STEERING_TIME_S, Wheels};

pub fn plugin(map: Arc<Map>) -> impl Fn(&mut App) {
    move |app| {
        let runs = barriers::Run::all(&map);
        app.insert_resource(SceneryShapes::new(&map, &runs));
        app.insert_resource(Space::new(&map, runs)).insert_resource(Ground(map.clone()));
        app.add_plugins((body::plugin, step::plugin, impacts::plugin, obstacles::plugin));
    }
}
