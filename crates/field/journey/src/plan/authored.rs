//! A plan from poses and a route that someone wrote down.

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal};
use dragnet_driving::Course;
use dragnet_forces::Formation;
use dragnet_map::{Line, Map, RoadPoint, RoadSpot, RoutesTo, SHOULDER_M};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::open_ground::{go_straight, open_ground};
use crate::land::Land;
use crate::layout::{
    END_ROOM_M, Plan, RoutePoint, Start, lay_course, offsets_of, park_at_end, turning_time,
};
use crate::rules::PlanRules;

/// The course runs straight for this far behind the last pose and ahead of the first.
const RUN_UP_M: f32 = 8.0;
/// A point this near a centre line is on that road.
const ON_ROAD_M: f32 = 4.0 + SHOULDER_M;
/// Over open ground, a column turns round for a point that is within 30 degrees of dead astern.
const BEHIND_COSINE: f32 = -0.87;
/// The longest course that an authored route may make.
const MAX_COURSE_M: f32 = 100_000.0;

/// An authored start. With no altitude it is set on the ground, which changes only its height.
#[derive(Clone, Copy, Debug)]
pub struct StartPose {
    pub at: Vec2,
    pub altitude: Option<f32>,
    pub heading: Vec2,
}

/// A leg goes by road where both its ends are on one and a way joins them, and otherwise straight.
pub fn plan_authored(
    world: &World,
    formation: &Formation,
    poses: &[StartPose],
    points: &[Vec2],
) -> Result<Plan, Refusal> {
    let (land, most) = (Land::of(world), world.resource::<PlanRules>().max_route_points);
    let map = land.map;
    let destination =
        *points.last().ok_or_else(|| Reason::Invalid.because("the route has no point"))?;
    if points.len() > most {
        let count = points.len();
        return Err(Reason::RouteTooLong
            .because(format!("the route has {count} points, and the limit is {most}")));
    }
    let Stretch { course, route, progress, turns } = lay_stretch(
        land,
        &poses.iter().map(|pose| (pose.at, pose.heading)).collect::<Vec<_>>(),
        points,
    )?;
    let start = |(&StartPose { at, altitude, heading }, progress)| {
        let at = altitude.map_or_else(|| map.wheels_on_top(at), |y| Vec3::new(at.x, y, at.y));
        Start { at, heading, progress }
    };
    let starts: Vec<Start> = poses.iter().zip(progress).map(start).collect();
    let parking = park_at_end(&course, &starts, &offsets_of(land, &formation.lengths, turns));
    Ok(Plan { starts, route, formations_queried: 0, course, parking, destination })
}

/// A course along some points, as far as the first at which the column must stop and turn round.
pub(crate) struct Stretch {
    pub course: Course,
    /// One for each point. Those past the end of the course are [`RoutePoint::later`].
    pub route: Vec<RoutePoint>,
    /// Of each vehicle.
    pub progress: Vec<f32>,
    /// Whether they begin by turning round where they stand, so that the last one leads.
    pub turns: bool,
}

/// `column` is where one or more vehicles are and face, from the lead back.
pub(crate) fn lay_stretch(
    land: Land,
    column: &[(Vec2, Vec2)],
    points: &[Vec2],
) -> Result<Stretch, Refusal> {
    let (map, last) = (land.map, column.len() - 1);
    let turns = faces_away(map, column, points[0]);
    let rank = |index: usize| if turns { last - index } else { index };
    let run_up = |index: usize, metres: f32| {
        let (at, heading) = column[rank(index)];
        at + heading * if turns { -metres } else { metres }
    };
    let mut path = Path { map, points: vec![open_ground(map, run_up(last, -RUN_UP_M))] };
    let standing: Vec<usize> =
        (0..=last).rev().map(|index| path.straight_to(column[rank(index)].0)).collect();
    path.straight_to(run_up(0, RUN_UP_M));
    let mut stops = Vec::new();
    for &point in points {
        if !stops.is_empty()
            && is_back_by_road(map, &vec![path.end(); column.len()], point) == Some(true)
        {
            break;
        }
        stops.push(path.go_by_road(point).unwrap_or_else(|| path.straight_to(point)));
    }
    let (end, heading) = path.end();
    path.straight_to(end + heading * END_ROOM_M);

    let line = Line::new(path.points.iter().map(|point| point.at.xz()).collect());
    if line.length() > MAX_COURSE_M {
        let length = line.length();
        return Err(Reason::RouteTooLong.because(format!(
            "the route is {length:.0} m long, and the limit is {MAX_COURSE_M} m"
        )));
    }
    let course = lay_course(land, &path.points);
    let progress_at = |stop: usize| course.progress_at(line.distances()[stop]);
    let later =
        points[stops.len()..].iter().map(|&point| RoutePoint::later(map.wheels_on_top(point)));
    let route =
        stops.iter().map(|&stop| RoutePoint::on(&course, progress_at(stop))).chain(later).collect();
    let progress = (0..=last).map(|index| progress_at(standing[last - rank(index)])).collect();
    Ok(Stretch { course, route, progress, turns })
}

/// A path for one vehicle: by road if both its ends are on one, and otherwise straight. It also
/// gives how far along it the vehicle is, and whether it goes by road.
pub(super) fn direct_path(
    map: &Map,
    (at, heading): (Vec2, Vec2),
    to: Vec2,
) -> (Vec<RoadPoint>, f32, bool) {
    let heading = if faces_away(map, &[(at, heading)], to) { -heading } else { heading };
    let mut path = Path { map, points: vec![open_ground(map, at - heading * RUN_UP_M)] };
    path.straight_to(at + heading * RUN_UP_M);
    let is_by_road = path.go_by_road(to).is_some();
    if !is_by_road {
        path.straight_to(to);
    }
    (path.points, RUN_UP_M, is_by_road)
}

/// Whether turning round is the better way to a point, given where a column's vehicles are and face.
fn faces_away(map: &Map, column: &[(Vec2, Vec2)], to: Vec2) -> bool {
    let tail = column[column.len() - 1];
    is_back_by_road(map, column, to)
        .unwrap_or((to - tail.0).normalize_or_zero().dot(tail.1) < BEHIND_COSINE)
}

/// `None` where no road leads there.
fn is_back_by_road(map: &Map, column: &[(Vec2, Vec2)], to: Vec2) -> Option<bool> {
    let (head, tail) = (column[0], column[column.len() - 1]);
    let routes = RoutesTo::new(map, to, ON_ROAD_M, |_, _| true);
    match [head, (tail.0, -tail.1)].map(|from| way_on(map, &routes, from).map(|way| way.0)) {
        [Some(ahead), Some(back)] => Some(back + turning_time(column.len()) < ahead),
        [None, None] => None,
        [ahead, _] => Some(ahead.is_none()),
    }
}

/// The best spot from which to drive on by road without turning, and its cost.
fn way_on(map: &Map, routes: &RoutesTo, (from, heading): (Vec2, Vec2)) -> Option<(f32, RoadSpot)> {
    map.spots_near(from, ON_ROAD_M)
        .filter(|&(spot, _)| map.road_heading(spot).dot(heading) >= 0.0)
        .filter_map(|(spot, away)| Some((routes.cost_from(spot)? + away, spot)))
        .min_by(|a, b| a.0.total_cmp(&b.0))
}

struct Path<'a> {
    map: &'a Map,
    points: Vec<RoadPoint>,
}

impl Path<'_> {
    /// Where it ends, and which way it goes there.
    fn end(&self) -> (Vec2, Vec2) {
        let back = |count: usize| self.points[self.points.len().saturating_sub(count)].at.xz();
        (back(1), (back(1) - back(2)).normalize_or(Vec2::NEG_Y))
    }

    /// Returns the index of the point that it now ends on.
    fn straight_to(&mut self, to: Vec2) -> usize {
        go_straight(self.map, &mut self.points, to);
        self.points.len() - 1
    }

    fn go_by_road(&mut self, to: Vec2) -> Option<usize> {
        let (from, heading) = self.end();
        let routes = RoutesTo::new(self.map, to, ON_ROAD_M, |_, _| true);
        let (leg, _) = routes.path_from(way_on(self.map, &routes, (from, heading))?.1)?;
        // The first points would make a sideways step onto the centre line.
        let is_close = |point: &&RoadPoint| point.at.xz().distance(from) < ON_ROAD_M;
        self.points.extend(leg.iter().skip_while(is_close));
        Some(self.points.len() - 1)
    }
}
