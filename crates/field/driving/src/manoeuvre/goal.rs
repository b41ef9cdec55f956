//! Where a manoeuvre should lead: past what closes the course, by which side, and back onto it.

use super::bearing::Bearing;
use super::lanes::Lanes;
use super::search::Aim;
use super::surroundings::Surroundings;
use crate::cab::Cab;

/// How far ahead something that closes the course is part of this manoeuvre.
const RELEVANT_M: u16 = 24;
const LONGEST_PASS_M: u16 = 140;
/// The course is open again where this much of it is clear.
const OPEN_M: f32 = 12.0;
/// How far from its course a vehicle may go, on a road, and on open ground or as a last resort.
const LEEWAY_M: (f32, f32) = (9.0, 22.0);
/// The most stances that are judged, where a lane is known to be clear and where none is.
const BUDGET: (usize, usize) = (8_000, 1_500);
const ALIGNED: f32 = 0.96;
/// The heading counts towards the offset as it will be this far on.
const FORESIGHT_M: f32 = 4.0;

pub(super) struct Goal {
    /// The least progress at which the manoeuvre may end.
    beyond: f32,
    /// The shift by which to pass what closes the course.
    lane: f32,
    /// Whether that shift is known to be clear, or nothing closes the course.
    is_promising: bool,
    /// The first progress at which the vehicle cannot stand on its course.
    pub closed_from: Option<f32>,
    leeway: f32,
}

impl Goal {
    /// With the lanes to try, if anything closes the course.
    pub fn new(surroundings: &Surroundings, is_last_resort: bool) -> (Self, Option<Lanes>) {
        let cab = surroundings.cab;
        let is_road = [0.0, OPEN_M].iter().all(|on| cab.course.mark(cab.progress + on).is_road);
        let leeway = if is_road && !is_last_resort { LEEWAY_M.0 } else { LEEWAY_M.1 };
        let is_closed = |progress: &f32| surroundings.judge_lane(*progress, 0.0).is_none();
        let ahead = (1..=RELEVANT_M).map(|metres| cab.progress + f32::from(metres));
        let is_turning = cab.alignment() < 0.0;
        let Some(first) = ahead.filter(|_| !is_turning).find(is_closed) else {
            let beyond = cab.progress + if is_turning { -OPEN_M } else { 3.0 };
            return (
                Self { beyond, lane: 0.0, is_promising: true, closed_from: None, leeway },
                None,
            );
        };
        let mut last = first;
        for next in (1..LONGEST_PASS_M).map(|metres| first + f32::from(metres)) {
            if next - last >= OPEN_M {
                break;
            }
            last = if is_closed(&next) { next } else { last };
        }
        // One lane past all of it is best. Failing that, the search may still weave through.
        let lanes = Lanes::new(first, [last, last.min(first + OPEN_M)], leeway);
        let closed_from = Some(first);
        (
            Self { beyond: last + 1.0, lane: 0.0, is_promising: false, closed_from, leeway },
            Some(lanes),
        )
    }

    pub fn pass_by(&mut self, lane: f32) {
        (self.lane, self.is_promising) = (lane, true);
    }
}

impl Aim for Goal {
    fn leeway(&self) -> f32 {
        self.leeway
    }

    fn budget(&self) -> usize {
        if self.is_promising { BUDGET.0 } else { BUDGET.1 }
    }

    /// From there, a driver can follow the course in the usual way.
    fn is_met(&self, bearing: Bearing, cab: &Cab) -> bool {
        let (left, right) = cab.room(bearing.progress);
        let soon = bearing.offset + FORESIGHT_M * bearing.angle;
        let is_inside = |offset: f32| (left - 0.3..=right + 0.3).contains(&offset);
        bearing.progress >= self.beyond
            && 1.0 - bearing.angle * bearing.angle / 2.0 > ALIGNED
            && is_inside(bearing.offset)
            && is_inside(soon)
    }

    fn lane_at(&self, progress: f32) -> f32 {
        if progress < self.beyond { self.lane } else { 0.0 }
    }

    fn estimate(&self, bearing: Bearing, cab: &Cab) -> f32 {
        let lane = self.lane_at(bearing.progress);
        let astray = (bearing.offset + FORESIGHT_M * bearing.angle.clamp(-0.6, 0.6) - lane).abs();
        // The further the lane is, the more steeply it is worth making for it.
        let useful_angle = 0.5 + ((bearing.offset - lane).abs() / 10.0).min(0.7);
        let turning = (bearing.angle.abs() - useful_angle).max(0.0) / cab.chassis.max_curvature;
        // Headway right up to the closure is none at all while the lane is still far off.
        let too_near = match self.closed_from {
            Some(from) if bearing.progress < self.beyond => {
                (bearing.progress - from + astray).clamp(0.0, 2.0 * astray)
            }
            _ => 0.0,
        };
        let across = if self.closed_from.is_none() && turning > 0.0 { 0.3 } else { 1.5 } * astray;
        (self.beyond - bearing.progress).max(0.0) + across + 1.5 * (lane.abs() + turning) + too_near
    }
}
