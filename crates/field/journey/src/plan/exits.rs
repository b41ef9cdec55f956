//! The ways in which a column can leave where it stands.

use dragnet_map::{RoadPoint, RoadSpot};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::open_ground::{Firmness, go_straight};
use super::standing::{RUN_UP_M, Standing, spot_on};
use crate::land::Land;
use crate::layout::turning_time;

/// How far off a road is looked for from open ground, and how many are tried.
const ROAD_REACH_M: f32 = 800.0;
const ROADS_TRIED: usize = 6;
/// The cosine of the sharpest corner that is laid off the road.
pub(super) const SHARPEST_COSINE: f32 = -0.3;
/// A line that is shorter than this has no heading to speak of.
const STEP_M: f32 = 4.0;
/// Turning round takes this many times as long in a road that is narrower than that.
const CRAMPED: (f32, f32) = (3.0, 5.0);

/// One end of a column, as the start of a new path.
#[derive(Clone)]
pub(super) struct Exit {
    /// From behind the last vehicle that follows, to where the first could turn off.
    pub path: Vec<RoadPoint>,
    pub heading: Vec2,
    /// The road that the path ends on.
    pub road: Option<RoadSpot>,
    /// The progress on the old course at which the path begins.
    pub from: f32,
    pub is_reversed: bool,
    /// The time that turning round takes.
    pub delay: f32,
}

impl Exit {
    pub fn end(&self) -> Vec2 {
        self.path[self.path.len() - 1].at.xz()
    }
}

/// Onward and back, and from open ground to each road that can be reached.
pub(super) fn exits_of(land: Land, standing: &Standing, closures: &[Vec3]) -> Vec<Exit> {
    let ends = [false, true].map(|is_reversed| end_of(land, standing, is_reversed));
    let off_road = ends.iter().filter(|end| end.road.is_none());
    let to_roads: Vec<_> = off_road.flat_map(|end| to_roads(land, end, closures)).collect();
    ends.into_iter().chain(to_roads).collect()
}

fn end_of(land: Land, standing: &Standing, is_reversed: bool) -> Exit {
    let (map, course) = (land.map, &*standing.course);
    let speed = standing.vehicles[0].speed;
    let stopping = speed * speed / (2.0 * land.driving.deceleration);
    let front = standing.front() + RUN_UP_M + if is_reversed { 0.0 } else { stopping };
    let front = front.min(course.line().length().max(standing.front() + 1.0));
    let rear = (standing.rear() - RUN_UP_M).max(-1.0);
    let (from, to, sense) = if is_reversed { (front, rear, -1.0) } else { (rear, front, 1.0) };
    let width = course.road_point(to).width;
    let turning = standing.vehicles.iter().filter(|it| it.faces_forward == is_reversed).count();
    Exit {
        path: course.stretch(from, to).collect(),
        heading: course.line().heading_at(to) * sense,
        road: spot_on(map, course, to, sense).filter(|_| width > 0.0),
        from,
        is_reversed,
        delay: turning_time(turning)
            * if width > 0.0 && width < CRAMPED.1 { CRAMPED.0 } else { 1.0 },
    }
}

fn to_roads(land: Land, end: &Exit, closures: &[Vec3]) -> Vec<Exit> {
    let map = land.map;
    let mut spots: Vec<_> = map.spots_near(end.end(), ROAD_REACH_M).collect();
    spots.sort_by(|a, b| a.1.total_cmp(&b.1));
    let join = |(spot, away): (RoadSpot, f32)| {
        let at = map.road_point(spot).at.xz();
        let line = if away < STEP_M { end.heading } else { (at - end.end()) / away };
        let heading = map.road_heading(spot);
        let is_gentle = line.dot(end.heading).min(line.dot(heading)) >= SHARPEST_COSINE;
        (is_gentle && Firmness::PASSABLE.holds(land, (end.end(), at), closures)).then(|| {
            let mut exit = Exit { heading, road: Some(spot), ..end.clone() };
            go_straight(map, &mut exit.path, at);
            exit
        })
    };
    spots.into_iter().take(2 * ROADS_TRIED).filter_map(join).collect()
}
