//! Where a derelict's wheels are turned while it is pushed.

use super::Derelict;
use super::room::furthest_aside;
use crate::cab::Cab;

/// How far ahead of it the ground is looked at.
const AIM_M: f32 = 6.5;
/// The sine of the steepest angle at which it is rolled aside, and the curvature for each unit that it is off that.
const STEEPEST: f32 = 0.3;
const TURNING_GAIN: f32 = 0.6;
/// The sine of the most that its pushed end is steered across the road.
const MOST_SWING: f32 = 0.7;

/// The lock that rolls it as far to one side as the ground allows, whichever way it faces.
pub(super) fn lock_for(cab: &Cab, derelict: &Derelict, side: f32) -> f32 {
    let asides = [0.0, 0.6, 1.2].map(|share| {
        let aside = furthest_aside(cab, derelict, derelict.progress + share * AIM_M, side);
        aside.unwrap_or(0.0) * side
    });
    let shift = asides.into_iter().fold(f32::MAX, f32::min) * side;
    let (hull, chassis) = (derelict.seen.footprint, derelict.vehicle.chassis);
    let gear = hull.heading.dot(cab.course.line().heading_at(derelict.progress)).signum();
    let pivot = chassis.pivot * gear;
    // It is aimed further off than its leading end is, so that this never swings past the line.
    let reach = hull.half.x - pivot + hull.half.y;
    let wanted = (shift - derelict.offset - pivot * derelict.axis.y) / reach;
    let [here, on] = [0.0, 2.0].map(|it| cab.course.line().heading_at(derelict.progress + it));
    let turn = wanted.clamp(-STEEPEST, STEEPEST) - derelict.axis.y;
    let curvature = here.perp_dot(on) / 2.0 + TURNING_GAIN * turn;
    // Rolling backwards, its steered end is the one that is pushed, and cannot be sent far across the push.
    let is_swung = gear < 0.0 && curvature * derelict.axis.y < 0.0;
    let most =
        if is_swung { ((MOST_SWING - derelict.axis.y.abs()) * 2.0).clamp(0.1, 1.0) } else { 1.0 };
    (gear * curvature / chassis.max_curvature).clamp(-most, most)
}
