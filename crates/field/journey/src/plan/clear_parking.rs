//! Keeps a parked column out of other traffic's way: off tight bends, and off junctions.

use dragnet_driving::Course;
use dragnet_map::Map;
use glam::Vec2;

use crate::layout::END_ROOM_M;

/// The places short of a course's end that are tried for parking, and how far inside the radius they stay.
const SETBACK_STEP_M: f32 = 5.0;
const SETBACK_STEPS: u8 = 24;
const SETBACK_MARGIN_M: f32 = 8.0;
/// Parking a metre further back counts as this much tightness.
const TIGHTNESS_PER_M: f32 = 0.15;
/// What it takes to pull out round a parked column, and in again.
const PASSING_ROOM_M: f32 = 20.0;
/// How far from the middle of a junction a vehicle's middle parks.
const JUNCTION_M: f32 = 13.0;

/// How far short of a course's end a column parks, so as not to close a tight bend to others.
/// Its lead gets past `least`, and all of it stays within a radius of a point.
pub(super) fn parking_setback(
    course: &Course,
    (length, least): (f32, f32),
    (to, radius): (Vec2, f32),
) -> f32 {
    let lead = |setback: f32| course.line().length() - END_ROOM_M - setback;
    let is_near = |at: f32| course.line().point_at(at).distance(to) < radius - SETBACK_MARGIN_M;
    let fits = |&setback: &f32| {
        lead(setback) > least
            && [0.0, 0.5, 1.0].iter().all(|it| is_near(lead(setback) - it * length))
    };
    let cost = |setback: &f32| {
        let taken = lead(*setback) - length - PASSING_ROOM_M..lead(*setback) + PASSING_ROOM_M;
        course.tightness(taken) + setback * TIGHTNESS_PER_M
    };
    let setbacks = (1..=SETBACK_STEPS).map(|step| f32::from(step) * SETBACK_STEP_M).filter(fits);
    std::iter::once(0.0).chain(setbacks).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(0.0)
}

/// Opens a gap in a column at each junction, as long as each vehicle stays within a radius of a
/// point, and gets past `least`.
pub(super) fn leave_junctions_open(
    (map, course): (&Map, &Course),
    (parking, least): (&mut [f32], f32),
    (to, radius): (Vec2, f32),
) {
    let (line, junctions) = (course.line(), map.network().junctions_near(to, radius));
    let is_at_junction =
        |place: f32| junctions.iter().any(|it| it.distance(line.point_at(place)) < JUNCTION_M);
    let is_near = |place: f32| line.point_at(place).distance(to) < radius - SETBACK_MARGIN_M;
    for first in 0..parking.len() {
        let rest = &mut parking[first..];
        let mut setbacks = (0..2 * radius as u16).map(f32::from);
        let setback = setbacks.find(|back| !is_at_junction(rest[0] - back));
        let fits = |back: &f32| rest.iter().all(|it| is_near(it - back) && it - back > least);
        if let Some(back) = setback.filter(fits) {
            rest.iter_mut().for_each(|place| *place -= back);
        }
    }
}
