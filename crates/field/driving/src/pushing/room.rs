//! Where a derelict could be left, and whether there is a lane beside it.

use super::Derelict;
use crate::cab::Cab;
use crate::footing::{Footing, exact_footing, footing, scenery_at};
use crate::footprint::Footprint;
use crate::traffic::Seen;

/// A place to leave it is looked for at this many steps down the road.
const STEP_M: f32 = 8.0;
const STEPS: u8 = 8;
/// The shifts that are tried, in steps outwards from the pavement's edge.
const ASIDE_M: f32 = 0.3;
const ASIDE_STEPS: std::ops::RangeInclusive<i8> = -4..=8;
/// The room that is left between it and scenery, and on each side of the lane.
const WALL_GAP_M: f32 = 0.5;
const LANE_GAP_M: f32 = 0.6;
/// In a bend the lane has to be further out.
const SWING_M: [f32; 3] = [0.0, 0.4, 0.9];
/// The lane is also tried this far before and after it.
const RUN_OUT_M: f32 = 3.0;

/// The nearest place that would open the road: its progress, and its side, 1 for the right or −1.
pub(super) fn resting_place(cab: &Cab, derelict: &Derelict, near: &[&Seen]) -> Option<(f32, f32)> {
    // It goes most readily to the side that it is on, or points to.
    let (left, right) = cab.course.room(derelict.progress);
    let nearer = (derelict.offset + STEP_M * derelict.axis.y.clamp(-0.3, 0.3) * derelict.axis.x
        - left.midpoint(right))
    .signum();
    let sides = |step: u8| [(step, nearer), (step - 1, -nearer)];
    let places = (1..=STEPS).flat_map(sides).filter(|it| it.0 > 0);
    let places = places.map(|(step, side)| (derelict.progress + STEP_M * f32::from(step), side));
    places.filter(|it| it.0 < cab.course.line().length()).find(|&(progress, side)| {
        furthest_aside(cab, derelict, progress, side).is_some_and(|offset| {
            let (at, heading) = cab.course.line().point_and_heading_at(progress);
            let centre = at + heading.perp() * offset;
            let hull = Footprint { centre, heading, ..derelict.seen.footprint };
            let seen = Seen { footprint: hull, ..*derelict.seen };
            has_lane(
                cab,
                &Derelict { seen: &seen, progress, offset, extent: hull.half, ..*derelict },
                near,
                0.0,
            )
        })
    })
}

/// The furthest shift to one side at which the ground bears it. Nothing is pushed over a brink, since
/// someone may be aboard.
pub(super) fn furthest_aside(
    cab: &Cab,
    derelict: &Derelict,
    progress: f32,
    side: f32,
) -> Option<f32> {
    let cab = Cab { chassis: derelict.vehicle.chassis, ..*cab };
    let (room, height) = (cab.room(progress), cab.course.mark(progress).height);
    let edge = if side > 0.0 { room.1 } else { room.0 };
    let shifts = ASIDE_STEPS.map(|step| edge + side * ASIDE_M * f32::from(step));
    let bears = |&shift: &f32| {
        let stance = cab.on_course(progress, shift);
        exact_footing(&cab, stance, height).is_ok_and(|it| {
            is_firm(it, height) && scenery_at(&cab, stance, it.height, WALL_GAP_M).is_none()
        })
    };
    shifts.skip_while(|it| !bears(it) && (it - edge) * side < 0.0).take_while(bears).last()
}

/// Whether the driver could pass it with some metres to spare, once those who are under way have gone.
pub(crate) fn has_lane(cab: &Cab, derelict: &Derelict, near: &[&Seen], spare: f32) -> bool {
    let reach = derelict.extent + cab.half();
    let stays =
        |it: &&&Seen| it.id != derelict.seen.id && !it.is_person && it.under_way().is_none();
    let is_open = |progress: f32, shift: f32| {
        let (stance, height) = (cab.on_course(progress, shift), cab.course.mark(progress).height);
        let mut standing = near.iter().filter(stays).chain([&derelict.seen]);
        standing.all(|it| cab.footprint(stance).gap(&it.footprint) > LANE_GAP_M - 0.1)
            && footing(cab, stance, height).is_ok_and(|it| {
                is_firm(it, height) && scenery_at(cab, stance, it.height, LANE_GAP_M).is_none()
            })
    };
    let (left, right) = cab.room(derelict.progress);
    let asides = SWING_M.map(|swing| reach.y + LANE_GAP_M + spare + swing);
    asides.into_iter().flat_map(|aside| [-aside, aside]).any(|aside| {
        let shift = derelict.offset + aside;
        // The further a lane is off the pavement, the more ground it takes to get there and back.
        let run_out = RUN_OUT_M + (left - shift).max(shift - right).clamp(0.0, 2.0) * RUN_OUT_M;
        let shares = [0.0, -0.33, 0.33, -0.67, 0.67, -1.0, 1.0];
        shares.into_iter().all(|it| is_open(derelict.progress + it * (reach.x + run_out), shift))
    })
}

/// The ground under a bridge is not.
fn is_firm(footing: Footing, road_height: f32) -> bool {
    footing.strain <= 1.0 && (footing.height - road_height).abs() < 1.5
}
