//! Steers by pure pursuit: along the arc that meets the course a little way ahead.

use dragnet_physics::{Chassis, Motion};
use glam::{Vec2, Vec3Swizzles};

use crate::Course;

const LOOK_AHEAD_M: f32 = 3.5;
const LOOK_AHEAD_S: f32 = 0.55;

/// The point aimed at, as metres ahead of and to the right of the vehicle's pivot.
pub(crate) fn aim(
    course: &Course,
    (progress, shift): (f32, f32),
    chassis: &Chassis,
    motion: &Motion,
) -> Vec2 {
    let reach = LOOK_AHEAD_M + LOOK_AHEAD_S * motion.forward_speed().abs() + shift.abs().min(1.0);
    let along = progress + chassis.pivot + reach;
    let target = course.line().point_at(along) + course.line().heading_at(along).perp() * shift;
    let heading = motion.heading();
    let offset = target - (motion.position.xz() + heading * chassis.pivot);
    Vec2::new(offset.dot(heading), heading.perp_dot(offset))
}

pub(crate) fn steer_towards(aim: Vec2, chassis: &Chassis) -> f32 {
    if aim.x <= 0.0 {
        return aim.y.signum();
    }
    (2.0 * aim.y / aim.length_squared() / chassis.max_curvature).clamp(-1.0, 1.0)
}
