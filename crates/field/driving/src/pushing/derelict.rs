//! Measures a derelict against a driver's course.

use dragnet_map::OTHER_LEVEL_M;
use glam::Vec2;

use crate::cab::Cab;
use crate::traffic::{Role, Seen, Vehicle};

/// How far ahead a derelict can be what has stopped a driver.
const AHEAD_M: f32 = 36.0;
/// How far behind he keeps track of one that he is pushing past.
const BEHIND_M: f32 = 16.0;
/// A vehicle pushes one of which it has at least this share of the mass.
const MASS_SHARE: f32 = 0.75;

pub(crate) fn is_heavy_enough(pusher: f32, pushed: f32) -> bool {
    pusher >= MASS_SHARE * pushed
}

#[derive(Clone, Copy)]
pub(crate) struct Derelict<'a> {
    pub seen: &'a Seen<'a>,
    pub vehicle: Vehicle<'a>,
    /// Of its middle.
    pub progress: f32,
    pub offset: f32,
    /// Its long axis, as parts down the course and to the right. The first is never negative.
    pub axis: Vec2,
    /// Half its extent along and across the course.
    pub extent: Vec2,
}

impl<'a> Derelict<'a> {
    /// The nearest that is on the road ahead.
    pub fn ahead(cab: &Cab, near: &[&'a Seen<'a>]) -> Option<Self> {
        let is_in_the_way = |it: &Self| {
            let (left, right) = cab.course.room(it.progress);
            it.progress > cab.progress
                && it.offset + it.extent.y > left
                && it.offset - it.extent.y < right
        };
        let all = near
            .iter()
            .filter(|it| it.is_standing())
            .filter_map(|it| Self::measure(cab, it))
            .filter(is_in_the_way);
        all.min_by(|a, b| a.progress.total_cmp(&b.progress))
    }

    pub fn measure(cab: &Cab, seen: &'a Seen<'a>) -> Option<Self> {
        let vehicle = seen.vehicle.filter(|it| it.role == Role::Derelict)?;
        let (line, hull) = (cab.course.line(), seen.footprint);
        let progress =
            line.project_within(hull.centre, cab.progress - BEHIND_M..cab.progress + AHEAD_M).along;
        let (on_line, along) = line.point_and_heading_at(progress);
        let from_line = hull.centre - on_line;
        let axis = Vec2::new(along.dot(hull.heading), along.perp_dot(hull.heading));
        let is_beside_course = from_line.dot(along).abs() < 1.0
            && (seen.at.y - cab.course.mark(progress).height).abs() < OTHER_LEVEL_M;
        is_beside_course.then(|| Self {
            seen,
            vehicle,
            progress,
            offset: along.perp_dot(from_line),
            axis: axis * axis.x.signum(),
            extent: hull.extent(along),
        })
    }

    /// From the driver's bumper, along the course.
    pub fn gap(&self, cab: &Cab) -> f32 {
        self.progress - self.extent.x - cab.progress - cab.half().x
    }
}
