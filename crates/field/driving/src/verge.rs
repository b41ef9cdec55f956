//! Finds a line over firm ground beside the road, which a queue can follow without stopping to plan.

use crate::cab::Cab;
use crate::footing::{footing, scenery_at};
use crate::hazard::Hazard;
use crate::steering::pursue_from;

/// He leaves his lane this far before what closes it.
const TURN_OFF_M: f32 = 16.0;
/// The gaps that he tries beside it, and the furthest that he goes from his course.
const GAPS_M: [f32; 2] = [0.8, 1.5];
const LEEWAY_M: f32 = 8.0;
const STEP_M: f32 = 1.0;
/// The road that it takes to get back into the lane, and the most that he thinks ahead.
const RETURN_M: f32 = 10.0;
const LONGEST_M: f32 = 70.0;
/// The room round the hull and the strain that he accepts: to set out, and to go on once he has.
const SETTING_OUT: (f32, f32) = (0.5, 0.9);
const GOING_ON: (f32, f32) = (0.25, 1.15);

/// Whether a line over the verge takes him past this.
pub(crate) fn is_gone_round(hazard: &Hazard) -> bool {
    hazard.what.is_standing() && !hazard.what.is_person && hazard.what.under_way().is_none()
}

/// The shift by which the whole pass stays on firm ground and clear of all that stands.
pub(crate) fn over_verge(cab: &Cab, hazards: &[Hazard]) -> Option<f32> {
    let closing = || {
        hazards
            .iter()
            .filter(|it| is_gone_round(it) && it.gap < TURN_OFF_M && it.blocks(0.0, GAPS_M[0]))
    };
    let clear_at = closing().map(|it| it.clear_at(cab)).reduce(f32::max)?;
    let beside = |gap: f32| {
        let all = closing().map(|it| it.beside(gap));
        all.fold([f32::MAX, f32::MIN], |[left, right], it| [left.min(it[0]), right.max(it[1])])
    };
    let mut shifts = GAPS_M.map(beside).concat();
    let cost = |shift: &f32| shift.abs() + (shift - cab.offset()).abs();
    shifts.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    let is_near = |shift: &f32| shift.abs() < LEEWAY_M;
    shifts.into_iter().filter(is_near).find(|&shift| is_clear(cab, (shift, clear_at), hazards))
}

fn is_clear(cab: &Cab, (shift, clear_at): (f32, f32), hazards: &[Hazard]) -> bool {
    let (margin, most_strain) =
        if cab.offset() * shift.signum() > 1.0 { GOING_ON } else { SETTING_OUT };
    let (mut stance, mut progress, mut height) =
        (cab.stance(), cab.progress, cab.motion.position.y);
    let (here, pivot) = (cab.footprint(stance), cab.chassis.pivot);
    // Those who queue ahead of him will have gone.
    let standing = || hazards.iter().filter(|it| it.what.is_standing() && !it.is_queueing());
    for _ in 0..(LONGEST_M / STEP_M) as u16 {
        let lock =
            pursue_from(cab, (stance, progress), if progress < clear_at { shift } else { 0.0 });
        stance = stance.advance(lock * cab.chassis.max_curvature, STEP_M);
        let about = progress + pivot..progress + pivot + 3.0 * STEP_M;
        progress = cab.course.line().project_within(stance.at, about).along - pivot;
        let hull = cab.footprint(stance);
        let mut others = standing().map(|it| &it.what.footprint);
        if others.any(|other| hull.gap(other) < margin.min(here.gap(other))) {
            return false;
        }
        match footing(cab, stance, height) {
            Ok(it) if it.strain <= most_strain => height = it.height,
            _ => return false,
        }
        if scenery_at(cab, stance, height, margin).is_some() {
            return false;
        }
        if progress > clear_at + RETURN_M {
            // The ground under a bridge does not lead back to it.
            return (height - cab.course.mark(progress).height).abs() < 1.0;
        }
    }
    false
}
