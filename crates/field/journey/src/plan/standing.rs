//! Vehicles as they stand on a course, and where they are on the next one.

use std::borrow::Cow;

use bevy_ecs::prelude::*;
use dragnet_driving::Course;
use dragnet_forces::Forces;
use dragnet_map::{Map, RoadPoint, RoadSpot};
use dragnet_physics::{Chassis, Motion};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::open_ground::{go_straight, open_ground};
use crate::journeys::Journeys;
use crate::land::Land;
use crate::layout::lay_course;

/// A course is on a road whose centre line is this near its own.
pub(super) const ON_ROAD_M: f32 = 6.0;

/// The new course takes in this much of the old beyond each end of the column.
pub(super) const RUN_UP_M: f32 = 6.0;

/// How far a point of the old course is looked for on the new, either side of where it should be.
const MATCHING_M: f32 = 15.0;

/// Vehicles further apart than this go their own ways.
const COLUMN_GAP_M: f32 = 200.0;
/// One that is further than this from its course has left it.
const ASTRAY_M: f32 = 25.0;
/// The course that is made up for a vehicle with none reaches this far each way.
const STUB_M: f32 = 12.0;

/// Vehicles that share a course, and can be given the next one together.
pub(crate) struct Standing<'a> {
    pub course: Cow<'a, Course>,
    /// From the front back. There is at least one.
    pub vehicles: Vec<Placed>,
}

#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub vehicle: Entity,
    pub at: Vec2,
    pub progress: f32,
    pub length: f32,
    pub speed: f32,
    pub faces_forward: bool,
}

impl<'a> Standing<'a> {
    pub fn columns(land: Land, journeys: &'a Journeys, vehicles: &[Entity]) -> Vec<Self> {
        let mut all: Vec<_> =
            vehicles.iter().filter_map(|&it| Self::of(land, journeys, it)).collect();
        let column = |it: &Self| {
            let link = journeys.column_of(it.vehicles[0].vehicle);
            link.filter(|_| matches!(it.course, Cow::Borrowed(_)))
                .and_then(|it| journeys.roster.id(it))
        };
        all.sort_by(|a, b| column(a).cmp(&column(b)).then(b.front().total_cmp(&a.front())));
        all.dedup_by(|next, ahead| {
            let follows = column(next).is_some()
                && column(next) == column(ahead)
                && ahead.rear() - next.front() <= COLUMN_GAP_M;
            if follows {
                ahead.vehicles.append(&mut next.vehicles);
            }
            follows
        });
        all
    }

    pub fn of(land: Land, journeys: &'a Journeys, vehicle: Entity) -> Option<Self> {
        let motion = journeys.roster.read::<Motion>(vehicle)?;
        let at = motion.position.xz();
        let own = || {
            let course = journeys.course_of(vehicle)?;
            let progress = journeys.driver(vehicle)?.progress();
            (course.line().point_at(progress).distance(at) <= ASTRAY_M)
                .then_some((Cow::Borrowed(course), progress))
        };
        let (course, progress) = own().unwrap_or_else(|| {
            let course = lay_course(land, &stub(land.map, motion));
            let progress = course.line().project(at).along;
            (Cow::Owned(course), progress)
        });
        let placed = Placed {
            vehicle,
            at,
            progress,
            length: journeys.roster.read::<Chassis>(vehicle)?.spec.length,
            speed: motion.velocity.length(),
            faces_forward: course.line().heading_at(progress).dot(motion.heading()) >= 0.0,
        };
        Some(Self { course, vehicles: vec![placed] })
    }

    pub fn front(&self) -> f32 {
        self.vehicles[0].progress
    }

    pub fn rear(&self) -> f32 {
        self.vehicles[self.vehicles.len() - 1].progress
    }

    pub fn lengths(&self) -> Vec<f32> {
        self.vehicles.iter().map(|it| it.length).collect()
    }
}

/// A short path through where a vehicle is: along the road if it is on one.
fn stub(map: &Map, motion: &Motion) -> Vec<RoadPoint> {
    let (at, heading) = (motion.position, motion.heading());
    match road_under(map, at, heading) {
        Some(spot) => path_through(map, spot, (STUB_M, STUB_M)).0,
        None => {
            let mut path = vec![open_ground(map, at.xz() - heading * STUB_M)];
            go_straight(map, &mut path, at.xz() + heading * STUB_M);
            path
        }
    }
}

/// The centre line for some metres behind a spot and ahead of it, and how much of each the road lacks.
pub fn path_through(
    map: &Map,
    spot: RoadSpot,
    (behind, ahead): (f32, f32),
) -> (Vec<RoadPoint>, f32) {
    let along = map.network().line(spot.travel.link).length() - spot.along;
    let mut path = Vec::new();
    let lacking = map.trace_straight_on(
        RoadSpot { travel: spot.travel.reversed(), along },
        behind,
        &mut path,
    );
    path.reverse();
    let lacking = lacking + map.trace_straight_on(spot, ahead, &mut path);
    (path, lacking)
}

/// The road that a course is on at some progress. `sense` is 1 to face along the course, and −1 against it.
pub(super) fn spot_on(map: &Map, course: &Course, progress: f32, sense: f32) -> Option<RoadSpot> {
    road_under(map, course.road_point(progress).at, course.line().heading_at(progress) * sense)
}

fn road_under(map: &Map, at: Vec3, heading: Vec2) -> Option<RoadSpot> {
    let misfit = |&(spot, away): &(RoadSpot, f32)| {
        away + ON_ROAD_M * (1.0 - map.road_heading(spot).dot(heading))
    };
    map.spots_at(at, ON_ROAD_M).min_by(|a, b| misfit(a).total_cmp(&misfit(b))).map(|(spot, _)| spot)
}

/// The progress of a point that is `about` so far along a course.
pub(super) fn match_point(course: &Course, at: Vec2, about: f32) -> f32 {
    course.line().project_within(at, about - MATCHING_M..about + MATCHING_M).along
}
