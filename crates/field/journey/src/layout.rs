//! What a plan is made of, and the measures that all plans share.

use dragnet_driving::Course;
use dragnet_map::{Hindrances, Map, RoadPoint, RoadSpot, RoutesTo};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::land::Land;

/// Parked vehicles leave this much more than the standing gap, so that none is held short of its place.
const PARKING_SLACK_M: f32 = 1.5;
/// The lead's middle stops this far short of the end of its course.
pub(crate) const END_ROOM_M: f32 = 4.0;
/// Roughly what it takes six vehicles to turn round in a road.
const TURNING_ROUND_S: f32 = 200.0;
/// The longest parked column that the parking radius is meant for.
const USUAL_COLUMN_M: f32 = 70.0;
/// Parking places are planned this far inside the parking radius, since nobody stops on the dot.
pub(crate) const PARKING_MARGIN_M: f32 = 1.0;

/// Where one vehicle is created.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Start {
    pub at: Vec3,
    pub heading: Vec2,
    /// How far along the course it is.
    pub progress: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoutePoint {
    pub at: Vec3,
    /// How far along the course it is, which tells one pass from another where a route crosses itself.
    pub progress: f32,
}

impl RoutePoint {
    /// One that is not on the present course, since the column must turn round first.
    pub(crate) fn later(at: Vec3) -> Self {
        Self { at, progress: f32::INFINITY }
    }

    pub(crate) fn is_later(&self) -> bool {
        self.progress == f32::INFINITY
    }

    pub(crate) fn on(course: &Course, progress: f32) -> Self {
        Self { at: course.point_at(progress), progress }
    }
}

/// All that a dispatch needs beside its receipt. Lists run from the lead back.
#[derive(Debug)]
pub struct Plan {
    pub starts: Vec<Start>,
    pub route: Vec<RoutePoint>,
    /// How many formations were put to a clearance query.
    pub formations_queried: usize,
    pub course: Course,
    /// The progress of each vehicle's parking place.
    pub parking: Vec<f32>,
    pub destination: Vec2,
}

pub(crate) fn turning_time(vehicles: usize) -> f32 {
    TURNING_ROUND_S * vehicles as f32 / 6.0
}

/// How near its destination a column of these lengths must park. A very long one gets the room that it needs.
pub(crate) fn parking_radius(land: Land, lengths: &[f32]) -> f32 {
    let column = offsets_of(land, lengths, false).last().copied().unwrap_or(0.0);
    land.convoy.parking_radius + (column - USUAL_COLUMN_M).max(0.0) / 2.0
}

/// From bumper to bumper.
fn parking_gap(land: Land) -> f32 {
    land.driving.standing_gap + PARKING_SLACK_M
}

/// How far behind the first parking place each vehicle's is, from their lengths. Reversed, the last one leads.
pub(crate) fn offsets_of(land: Land, lengths: &[f32], is_reversed: bool) -> Vec<f32> {
    let mut offsets = vec![0.0];
    for pair in lengths.windows(2) {
        offsets.push(offsets[offsets.len() - 1] + pair[0].midpoint(pair[1]) + parking_gap(land));
    }
    let length = offsets[offsets.len() - 1];
    offsets.into_iter().map(|offset| if is_reversed { length - offset } else { offset }).collect()
}

/// How far a course goes on past its destination, so that a column's middle stops there.
pub(crate) fn run_on(column_length: f32) -> f32 {
    column_length / 2.0 + END_ROOM_M
}

/// The ways to where a column can park, within a radius of a point.
pub(crate) fn routes_to_parking<'a>(
    map: &'a Map,
    hindrances: Hindrances,
    (to, radius): (Vec2, f32),
    column_length: f32,
) -> RoutesTo<'a> {
    let is_good = |end, away| can_park(map, (end, away), radius, column_length);
    RoutesTo::avoiding(map, hindrances, (to, radius), is_good)
}

/// Whether a column whose route ends some metres `away` from its destination would park within a radius of it.
pub(crate) fn can_park(map: &Map, (end, away): (RoadSpot, f32), radius: f32, column: f32) -> bool {
    // Where the road ends too soon, the whole column parks that much further back.
    let lacking = map.trace_straight_on(end, run_on(column), &mut Vec::new());
    away + column / 2.0 + lacking <= radius - 3.0 * PARKING_MARGIN_M
}

/// Parking places at the end of a course. None is behind its vehicle's start.
pub(crate) fn park_at_end(course: &Course, starts: &[Start], offsets: &[f32]) -> Vec<f32> {
    let lead = course.line().length() - END_ROOM_M;
    starts.iter().zip(offsets).map(|(start, offset)| (lead - offset).max(start.progress)).collect()
}

pub(crate) fn length_of(path: &[RoadPoint]) -> f32 {
    path.windows(2).map(|pair| pair[0].at.xz().distance(pair[1].at.xz())).sum()
}

/// A point as a mission author would type it.
pub(crate) fn spot(at: Vec2) -> String {
    format!("({:.0}, {:.0})", at.x + 0.0, at.y + 0.0)
}

pub(crate) fn lay_course(land: Land, path: &[RoadPoint]) -> Course {
    Course::new(path, land.driving).slowed_for_bumps(land.map, land.driving)
}
