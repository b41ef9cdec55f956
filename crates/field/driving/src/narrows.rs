//! Stretches that take one vehicle at a time: where the road is narrow, or something stands on it.

use std::ops::Range;

use dragnet_map::OTHER_LEVEL_M;

use crate::cab::Cab;
use crate::course::WAITING_ROOM_M;
use crate::hazard::{Hazard, PASSING_GAP_M, PULL_OUT_M, ROOMY_GAP_M};
use crate::right_of_way::HARD_BRAKING;
use crate::traffic::{Place, Role, Seen, SingleFile};
use crate::{Course, Intent};

/// The room across the road that a second vehicle takes, with its gap.
const SECOND_LANE_M: f32 = 3.6;
/// How far ahead a driver looks for a narrow stretch, and how far past it he must get to have cleared it.
const LOOK_AHEAD_M: f32 = 70.0;
const CLEARED_M: f32 = 8.0;
/// How far from the right edge he waits or parks, and from how far away he makes for it.
const KERB_M: f32 = 0.4;
const PULL_IN_M: f32 = 36.0;
/// He parks in his lane if that leaves this much pavement to the left of his middle.
const ROOM_TO_PASS_M: f32 = 5.5;
/// Those who wait for a stranded vehicle leave more room, since it is passed by a wider line.
pub(crate) const STRANDED_RUN_UP_M: f32 = 14.0;
/// The road past the stretch that one who is held up in it needs to be free.
const PULLING_IN_M: f32 = 10.0;

impl SingleFile {
    /// How far one who comes the other way must back, so that a driver at some progress of his course can
    /// get back into his lane, or push something along.
    pub fn room_owed(&self, (course, progress): (&Course, f32), other: &Seen) -> Option<f32> {
        let (line, hull) = (course.line(), other.footprint);
        let end = (self.to + PULLING_IN_M).max(progress) + hull.half.x;
        let nearest = line.project_within(hull.centre, progress..end + 1.0);
        let is_facing = line.heading_at(nearest.along).dot(hull.heading) < 0.0;
        let is_ahead = (progress + 1.0..end).contains(&nearest.along) && nearest.away < PULL_OUT_M;
        let is_level = (other.at.y - course.mark(nearest.along).height).abs() < OTHER_LEVEL_M;
        let is_there = progress > self.from - PULL_OUT_M;
        (is_facing && is_ahead && is_level && is_there).then_some(end - nearest.along)
    }

    /// The nearest such stretch.
    pub fn past(hazards: &[Hazard], cab: &Cab) -> Option<Self> {
        let is_obstacle = |it: &&Hazard| {
            let stays =
                !it.what.is_person && it.what.is_standing() && it.what.under_way().is_none();
            stays && it.room_beside() < SECOND_LANE_M
        };
        let stretch = |it: &Hazard| {
            let from = cab.progress + cab.half().x + it.gap;
            let is_stranded = it.what.vehicle.is_some_and(|it| it.role != Role::InUse);
            let run_up = if is_stranded { STRANDED_RUN_UP_M } else { PULL_OUT_M };
            Self { from: from - run_up, to: from + it.length(cab) + PULL_OUT_M }
        };
        let mut stretches: Vec<Self> = hazards.iter().filter(is_obstacle).map(stretch).collect();
        stretches.sort_by(|a, b| a.from.total_cmp(&b.from));
        stretches.into_iter().reduce(|first, next| match next.from - first.to < WAITING_ROOM_M {
            true => Self { to: first.to.max(next.to), ..first },
            false => first,
        })
    }
}

impl Place<'_> {
    /// How far another must back for it, if it has found no way through a single lane.
    pub fn room_owed_by(&self, other: &Seen) -> Option<f32> {
        self.single_file
            .filter(|_| self.is_thwarted)?
            .room_owed((self.course, self.progress), other)
    }
}

/// The gap to a narrow stretch that he could not leave, if he can still stop short of it.
/// Nobody enters one of those, or two queues would lock each other in.
pub(crate) fn gap_to_trap(
    cab: &Cab,
    single_file: Option<SingleFile>,
    (free_road, intent): (f32, Intent),
) -> Option<f32> {
    let Intent::Drive { park_at } = intent else { return None };
    let narrows = next_narrows(cab, single_file)?;
    let gap = narrows.start - cab.progress - cab.half().x;
    let can_wait = gap > cab.speed() * cab.speed() / (2.0 * HARD_BRAKING)
        && (!cab.course.mark(cab.progress).is_narrow
            || single_file.is_some_and(|it| it.from == narrows.start));
    let clear_at = (narrows.end + cab.half().x + CLEARED_M).min(park_at - ROOMY_GAP_M);
    (can_wait && cab.progress + free_road <= clear_at).then_some(gap)
}

fn next_narrows(cab: &Cab, single_file: Option<SingleFile>) -> Option<Range<f32>> {
    let of_road = cab.course.next_narrows(cab.progress, LOOK_AHEAD_M);
    let all = of_road.into_iter().chain(single_file.map(|it| it.from..it.to));
    all.min_by(|a, b| a.start.total_cmp(&b.start))
}

/// Whether he is about to wait at a narrow stretch, or to park where little road would be left.
pub(crate) fn should_pull_in(cab: &Cab, gap_to_trap: Option<f32>, intent: Intent) -> bool {
    let is_cramped = |at: f32| {
        -cab.course.mark(at).room.0 < ROOM_TO_PASS_M
            || cab.course.tightness(at - PULL_OUT_M..at + PULL_OUT_M) > 0.0
    };
    let parks_in_the_way = matches!(intent, Intent::Drive { park_at }
        if park_at - cab.progress < PULL_IN_M && is_cramped(park_at));
    parks_in_the_way || gap_to_trap.is_some_and(|gap| gap < PULL_IN_M)
}

/// The shift to the right edge.
pub(crate) fn kerb(cab: &Cab) -> f32 {
    let [here, soon] = [0.0, PULL_OUT_M].map(|on| cab.room(cab.progress + on).1 - KERB_M);
    here.min(soon)
}

/// The same, unless something stands there.
pub(crate) fn free_kerb(cab: &Cab, hazards: &[Hazard]) -> Option<f32> {
    let kerb = kerb(cab);
    let is_taken = |it: &Hazard| {
        it.what.under_way().is_none() && it.is_due() && it.blocks(kerb, PASSING_GAP_M)
    };
    (!hazards.iter().any(is_taken)).then_some(kerb)
}
