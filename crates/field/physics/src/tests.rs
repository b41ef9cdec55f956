//! One jeep on open ground, with nobody at the wheel.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Checker, TICKS_PER_SECOND, Tick};
use dragnet_map::{Blueprint, Terrain};
use glam::{Vec2, Vec3};

use crate::{Axle, Chassis, ChassisSpec, Condition, Controls, Motion, RunningGear, spawn_chassis};

const FULL_AHEAD: Controls = Controls { throttle: 1.0, brake: 0.0, steer: 0.0 };

fn jeep() -> ChassisSpec {
    ChassisSpec {
        mass: 2300.0,
        length: 4.03,
        width: 1.79,
        height: 2.05,
        ground_clearance: 0.32,
        centre_of_mass_height: 0.75,
        power_kw: 55.0,
        top_speed: 27.8,
        turning_radius: 6.5,
        braking_distance: 16.0,
        running_gear: RunningGear::Wheels,
        gauge: 1.45,
        wheel_radius: 0.39,
        suspension_travel: 0.24,
        axles: vec![Axle { ahead: 1.25, steers: true }, Axle { ahead: -1.13, steers: false }],
        grip: 0.8,
        rolling_resistance: 0.018,
        drag_area: 2.0,
    }
}

struct Slope(App, Entity);

impl Slope {
    /// The jeep stands at the origin and faces east, which is uphill.
    fn of(grade: f32) -> Self {
        let terrain = Terrain::from_fn(Vec2::splat(400.0), |at| 100.0 + grade * at.x);
        let mut app = App::empty();
        app.add_plugins((
            dragnet_core::plugin(1),
            crate::plugin(Blueprint::new(terrain).build().into()),
        ));
        let jeep = spawn_chassis(app.world_mut(), Chassis::new(jeep()), Vec3::Y * 100.0, Vec2::X);
        Self(app, jeep)
    }

    fn after(&mut self, seconds: u64, with: impl Bundle) -> Motion {
        let world = self.0.world_mut();
        world.entity_mut(self.1).insert(with);
        (0..seconds * TICKS_PER_SECOND).for_each(|_| world.run_schedule(Tick));
        *world.get(self.1).unwrap()
    }
}

#[test]
fn brakes_hold_it_on_a_slope_that_it_rolls_down_without_them() {
    let mut slope = Slope::of(0.2);
    let settled = slope.after(3, Controls::PARKED).position;
    assert!(slope.after(10, Controls::PARKED).position.distance(settled) < 0.01);
    assert!(slope.after(3, Controls { brake: 0.0, ..Controls::PARKED }).forward_speed() < -2.0);
}

#[test]
fn it_drives_ahead_and_turns_to_the_side_that_it_is_steered() {
    let straight = Slope::of(0.0).after(3, FULL_AHEAD);
    assert!(straight.forward_speed() > 5.0 && straight.position.z.abs() < 0.1, "{straight:?}");
    let turned = Slope::of(0.0).after(2, Controls { steer: 1.0, ..FULL_AHEAD });
    assert!(turned.heading().dot(Vec2::X.perp()) > 0.3, "{turned:?}");
}

#[test]
fn an_immobilised_one_does_not_answer_its_throttle() {
    assert!(Slope::of(0.0).after(3, (FULL_AHEAD, Condition::Immobilised)).is_at_rest());
}

#[test]
fn a_wheeled_vehicle_that_cannot_steer_is_refused() {
    let problems = |spec: &ChassisSpec| Checker::run(|checker| spec.check(checker)).len();
    let mut rigid = jeep();
    rigid.axles[0].steers = false;
    assert_eq!((problems(&jeep()), problems(&rigid)), (0, 1));
}
