//! Finds a way along the edge of the road, past standing vehicles in a bend.
//!
//! A hazard's width across the course is a rough measure, and in a bend it closes gaps that a hull
//! fits through. So the driver runs through the whole pass in his mind.

use crate::cab::Cab;
use crate::hazard::{Hazard, PULL_OUT_M};
use crate::steering::pursue_from;

/// How far he thinks ahead, and the gap to the furthest thing that this takes him past.
const TRIED_M: f32 = 34.0;
const PASSED_M: f32 = 22.0;
const STEP_M: f32 = 0.5;
const CLEARANCE_M: f32 = 0.35;

/// Whether a squeeze takes him past this.
pub(crate) fn is_squeezed_past(hazard: &Hazard) -> bool {
    hazard.gap < PASSED_M && !hazard.what.is_person && hazard.what.is_standing()
}

/// The shift to an edge along which his hull clears all that stands.
pub(crate) fn squeeze(cab: &Cab, hazards: &[Hazard]) -> Option<f32> {
    let obstacles: Vec<&Hazard> =
        hazards.iter().filter(|it| is_squeezed_past(it) && !it.is_queueing()).collect();
    if obstacles.is_empty() || !cab.course.mark(cab.progress).is_road {
        return None;
    }
    let may_cross = hazards.iter().all(|it| !it.is_due() || it.what.under_way().is_none());
    let sides = [Some(f32::MAX), may_cross.then_some(f32::MIN)];
    let side = sides.into_iter().flatten().find(|&side| is_clear(cab, side, &obstacles))?;
    Some(on_pavement(cab, cab.progress, side))
}

/// The nearest shift that keeps his wheels on the pavement.
pub(crate) fn on_pavement(cab: &Cab, progress: f32, shift: f32) -> f32 {
    let rooms = [0.0, PULL_OUT_M].map(|ahead| cab.room(progress + ahead));
    rooms.iter().fold(shift, |shift, room| shift.clamp(room.0, room.1))
}

fn is_clear(cab: &Cab, side: f32, obstacles: &[&Hazard]) -> bool {
    let (mut stance, mut progress) = (cab.stance(), cab.progress);
    let here = cab.footprint(stance);
    (0..(TRIED_M / STEP_M) as u16).all(|_| {
        let lock = pursue_from(cab, (stance, progress), on_pavement(cab, progress, side));
        stance = stance.advance(lock * cab.chassis.max_curvature, STEP_M);
        progress = cab.course.line().project_within(stance.at, progress..progress + 2.0).along;
        let hull = cab.footprint(stance);
        obstacles.iter().map(|it| &it.what.footprint).all(|other| {
            let gap = hull.gap(other);
            gap >= CLEARANCE_M || gap >= here.gap(other)
        })
    })
}
