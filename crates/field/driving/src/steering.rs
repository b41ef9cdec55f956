//! Steers by pure pursuit: along the arc that meets the course a little way off.

use glam::Vec2;

use crate::cab::Cab;
use crate::footprint::Stance;

const LOOK_AHEAD_M: f32 = 3.5;
const LOOK_AHEAD_S: f32 = 0.55;
const LOOK_BEHIND_M: f32 = 4.5;
const FRONT_REACH_M: f32 = 2.5;
/// A shift that is this far off the pavement is meant to be.
const VERGE_M: f32 = 0.3;

pub(crate) fn pursue(cab: &Cab, shift: f32) -> f32 {
    pursue_from(cab, (cab.stance(), cab.progress), shift)
}

/// As he would from another stance and progress.
pub(crate) fn pursue_from(cab: &Cab, (stance, progress): (Stance, f32), shift: f32) -> f32 {
    let reach = LOOK_AHEAD_M + LOOK_AHEAD_S * cab.speed().abs() + shift.abs().min(1.0);
    let aim = stance.to_local(cab.on_course(progress + reach, shift).at);
    let lock = if aim.x <= 0.0 { aim.y.signum() } else { lock_for(aim, cab) };
    if shift == 0.0 || !cab.course.mark(progress).is_road {
        return lock;
    }
    // Making for a line near the edge, the front wheels would swing out over it.
    let (left, right) = cab.room(progress + front_arm(cab));
    let brink = |edge: f32| lead_by_front(cab, (stance, progress), edge);
    match shift {
        _ if !(left - VERGE_M..=right + VERGE_M).contains(&shift) => lock,
        ..0.0 => lock.max(brink(left)),
        _ => lock.min(brink(right)),
    }
}

/// The lock that brings the front axle onto a shift, and never past it. The tail follows later.
pub(crate) fn lead_by_front(cab: &Cab, (stance, progress): (Stance, f32), shift: f32) -> f32 {
    let (arm, lag) = (front_arm(cab), LOOK_AHEAD_S * cab.speed().abs());
    let error = cab.on_course(progress + arm, shift).to_local(stance.at + stance.heading * arm).y;
    let along = cab.on_course(progress + arm + lag / 2.0, shift).heading;
    let towards = along - along.perp() * error / (FRONT_REACH_M + lag);
    let turn = stance.heading.perp_dot(towards) / stance.heading.dot(towards).max(0.2);
    (turn / arm / cab.chassis.max_curvature).clamp(-1.0, 1.0)
}

/// From the pivot to the front axle.
fn front_arm(cab: &Cab) -> f32 {
    cab.chassis.spec.axles.iter().map(|axle| axle.ahead).fold(0.0, f32::max) - cab.chassis.pivot
}

/// For reversing along the course, whichever way the tail points.
pub(crate) fn pursue_backwards(cab: &Cab, shift: f32) -> f32 {
    // Facing against the course, the pivot is on the other side of the middle.
    let reach = match cab.alignment() > 0.0 {
        true => -LOOK_BEHIND_M,
        false => LOOK_BEHIND_M - 2.0 * cab.chassis.pivot,
    };
    lock_for(cab.stance().to_local(cab.on_course(cab.progress + reach, shift).at), cab)
}

fn lock_for(aim: Vec2, cab: &Cab) -> f32 {
    (curvature_through(aim) / cab.chassis.max_curvature).clamp(-1.0, 1.0)
}

/// Of the arc to a point that is given as metres ahead and to the right.
pub(crate) fn curvature_through(aim: Vec2) -> f32 {
    2.0 * aim.y / aim.length_squared().max(0.01)
}
