//! The line across the road on which a driver pushes.

use super::Derelict;
use crate::cab::Cab;

/// The room that the pusher keeps from the edge, since the derelict pushes back.
const EDGE_M: f32 = 0.25;
/// How far his wheels may slip towards it.
const SLIP_M: f32 = 0.05;
/// The sine of the angle to the road beyond which it is not rolled, but swung round by one end: if it faces
/// away from him, and towards him. Beyond the last it lies square across.
const CROSSWISE: (f32, f32) = (0.72, 0.55);
const SQUARE: f32 = 0.95;
/// The cosine to the course below which the pusher has been turned off his line.
const DEFLECTED: f32 = 0.94;

/// Whether the derelict has turned him off his line, or pressed him to the edge.
pub(super) fn is_deflected(cab: &Cab) -> bool {
    let (left, right) = cab.room(cab.progress);
    let nose = cab.stance().at + cab.stance().heading * (cab.half().x - cab.chassis.pivot);
    let lane = cab.on_course(cab.progress + cab.half().x - cab.chassis.pivot, 0.0);
    let is_inside = |offset: f32, slack: f32| (left - slack..right + slack).contains(&offset);
    cab.alignment() < DEFLECTED
        || !is_inside(lane.to_local(nose).y, EDGE_M)
        || !is_inside(cab.offset(), SLIP_M)
}

/// For one that lies across the road: the shift behind the end that gives the most leverage.
pub(super) fn lane_to_swing(cab: &Cab, derelict: &Derelict) -> Option<f32> {
    let (left, right) = cab.room(derelict.progress);
    let (across, heading) = (derelict.axis.y, cab.course.line().heading_at(derelict.progress));
    let is_facing_away = derelict.seen.footprint.heading.dot(heading) > 0.0;
    let most = if is_facing_away { CROSSWISE.0 } else { CROSSWISE.1 };
    // Pushing its far end turns it along the road. Square across, either end does.
    let side = if across.abs() < SQUARE { across } else { left.midpoint(right) - derelict.offset };
    (across.abs() > most).then_some(derelict.offset + side.signum() * derelict.extent.y)
}

/// With no lane to swing it by, he keeps behind its near end.
pub(super) fn shift_behind(cab: &Cab, derelict: &Derelict, lane: Option<f32>) -> f32 {
    let near_end = derelict.offset - derelict.axis.y * derelict.seen.footprint.half.x;
    within_edges(cab, lane.unwrap_or(near_end))
}

pub(super) fn within_edges(cab: &Cab, shift: f32) -> f32 {
    let (left, right) = cab.room(cab.progress + cab.half().x);
    shift.min(right - EDGE_M).max(left + EDGE_M)
}
