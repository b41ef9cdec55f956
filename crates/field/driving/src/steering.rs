//! Steers by pure pursuit: along the arc that meets the course a little way off.

use glam::Vec2;

use crate::cab::Cab;
use crate::footprint::Stance;

const LOOK_AHEAD_M: f32 = 3.5;
const LOOK_AHEAD_S: f32 = 0.55;
const LOOK_BEHIND_M: f32 = 4.5;

pub(crate) fn pursue(cab: &Cab, shift: f32) -> f32 {
    pursue_from(cab, (cab.stance(), cab.progress), shift)
}

/// As he would from another stance and progress.
pub(crate) fn pursue_from(cab: &Cab, (stance, progress): (Stance, f32), shift: f32) -> f32 {
    let reach = LOOK_AHEAD_M + LOOK_AHEAD_S * cab.speed().abs() + shift.abs().min(1.0);
    let aim = stance.to_local(cab.on_course(progress + reach, shift).at);
    if aim.x <= 0.0 { aim.y.signum() } else { lock_for(aim, cab) }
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
