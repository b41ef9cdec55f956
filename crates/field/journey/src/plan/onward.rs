//! A course from wherever a column is to as near a goal as it can get.

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal};
use dragnet_driving::Course;
use dragnet_forces::locate;
use dragnet_map::Map;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::authored::direct_path;
use super::exits::{Exit, SHARPEST_COSINE, exits_of};
use super::open_ground::{Firmness, go_straight};
use super::standing::{Placed, Standing, match_point};
use crate::journeys::Journeys;
use crate::land::Land;
use crate::layout::{END_ROOM_M, lay_course, length_of, offsets_of};
use crate::searches::{Ends, Question, RouteSearches, Searching};

/// Each metre by which a way ends short of the goal counts as this many seconds of driving.
const SHORTFALL_S_PER_M: f32 = 6.0;
/// Driving must get this much nearer than the column is already.
const WORTHWHILE_M: f32 = 20.0;
/// Roads are first sought within this of the goal, and then anywhere.
const NEARBY_M: f32 = 400.0;
/// A metre of open ground counts as this many seconds more, since it is never as sure as a road.
const OFF_ROAD_S_PER_M: f32 = 0.6;
/// The shortest and the longest that a column leaves the road for, beside its own length.
const OFF_ROAD_M: (f32, f32) = (40.0, 600.0);
/// It stops this far short of a goal in the open.
const STAND_OFF_M: f32 = 10.0;
/// The room that leaving a road takes, and that turning round does.
const CORNER_M: f32 = 14.0;
/// Bends and junctions make a drive this many times as long as the speed limits would.
const SLOWNESS: f32 = 1.25;

/// Where a column is to go.
#[derive(Clone, Copy)]
pub struct Goal {
    pub at: Vec2,
    pub leaves_road: bool,
    /// The metres of course that are wanted past the first parking place.
    pub room_beyond: f32,
}

pub(crate) struct Onward {
    pub course: Course,
    /// Each vehicle's progress and parking place, in the order in which they stand.
    pub places: Vec<(f32, f32)>,
    pub is_reversed: bool,
    /// Where the first of them parks.
    pub end: Vec2,
    pub seconds: f32,
}

/// `None` if the column is as near as it can get. `short_by` leaves room for others to park.
pub(crate) fn plan_onward(
    land: Land,
    standing: &Standing,
    (goal, short_by): (Goal, f32),
    (closures, searches): (&[Vec3], &mut RouteSearches),
) -> Result<Option<Onward>, Searching> {
    let exits = exits_of(land, standing, closures);
    let by_road = by_road(land.map, &exits, (goal.at, closures), searches)?;
    Ok(lay_best_way(land, standing, (&exits, by_road), (goal, short_by), closures))
}

fn lay_best_way(
    land: Land,
    standing: &Standing,
    (exits, by_road): (&[Exit], Option<Exit>),
    (goal, short_by): (Goal, f32),
    closures: &[Vec3],
) -> Option<Onward> {
    let (map, lengths) = (land.map, standing.lengths());
    let column = offsets_of(land, &lengths, false)[lengths.len() - 1];
    let mut ways: Vec<Exit> = by_road.iter().cloned().collect();
    if goal.leaves_road {
        let leave = |exit| leave_road(land, exit, (goal.at, column), closures);
        ways.extend(by_road.iter().chain(&exits[..2]).filter_map(leave));
    }
    let cost = |way: &Exit| {
        seconds(land, way)
            + metres_off_road(way) * OFF_ROAD_S_PER_M
            + way.end().distance(goal.at) * SHORTFALL_S_PER_M
    };
    let now = standing.vehicles.iter().map(|it| it.at.distance(goal.at)).fold(f32::MAX, f32::min);
    let gains = |way: &Exit| now - way.end().distance(goal.at) - short_by >= WORTHWHILE_M;
    let best = ways.into_iter().min_by(|a, b| cost(a).total_cmp(&cost(b))).filter(gains);
    // One that needs more course ahead of it gets that, even where it stands.
    let stays = best.is_none();
    let mut way = best.or_else(|| (goal.room_beyond > 0.0).then(|| exits[0].clone()))?;
    let (end, seconds) = (way.end(), seconds(land, &way));
    let (reached, beyond) = (length_of(&way.path), goal.room_beyond + END_ROOM_M);
    match way.road {
        Some(spot) => _ = map.trace_straight_on(spot, beyond, &mut way.path),
        None => go_straight(map, &mut way.path, end + way.heading * beyond),
    }
    let course = lay_course(land, &way.path);
    let first = course.progress_at(reached).min(course.line().length() - END_ROOM_M) - short_by;
    let place = |(placed, offset): (&Placed, f32)| {
        let progress = match_point(&course, placed.at, (placed.progress - way.from).abs());
        (progress, if stays { progress } else { (first - offset).max(progress) })
    };
    let offsets = offsets_of(land, &lengths, way.is_reversed);
    let places = standing.vehicles.iter().zip(offsets).map(place).collect();
    Some(Onward { course, places, is_reversed: way.is_reversed, end, seconds })
}

/// A course for an escapee's vehicle, with its progress there and at the end. It goes by road as far
/// as that helps, and then straight on, whatever lies there.
pub fn plan_trip(
    land: Land,
    journeys: &Journeys,
    vehicle: Entity,
    to: Vec2,
) -> Result<(Course, f32, f32), Refusal> {
    let map = land.map;
    let gone = || Reason::Removed.because("the vehicle is gone");
    let (at, heading) = locate(&journeys.roster, vehicle).ok_or_else(gone)?;
    let standing = Standing::of(land, journeys, vehicle).ok_or_else(gone)?;
    let (direct, run_up, is_by_road) = direct_path(map, (at.xz(), heading), to);
    let helps = |way: &Exit| {
        metres_off_road(way) + way.end().distance(to) + WORTHWHILE_M < at.xz().distance(to)
    };
    let way = (!is_by_road).then(|| {
        let exits = exits_of(land, &standing, &[]);
        by_road(map, &exits, (to, &[]), &mut RouteSearches::unlimited()).ok()?
    });
    let (course, from) = match way.flatten().filter(helps) {
        Some(mut way) => {
            go_straight(map, &mut way.path, to);
            let course = lay_course(land, &way.path);
            let from = match_point(&course, at.xz(), (standing.front() - way.from).abs());
            (course, from)
        }
        None => {
            let course = lay_course(land, &direct);
            let from = course.progress_at(run_up);
            (course, from)
        }
    };
    let end = course.line().length() - 1.0;
    Ok((course, from, end))
}

/// The best of the exits, carried on to the road nearest the goal that can be reached.
fn by_road(
    map: &Map,
    exits: &[Exit],
    (to, closures): (Vec2, &[Vec3]),
    searches: &mut RouteSearches,
) -> Result<Option<Exit>, Searching> {
    if exits.iter().all(|exit| exit.road.is_none()) {
        return Ok(None);
    }
    for reach in [NEARBY_M, map.size().length()] {
        let closures = closures.to_vec();
        let question = Question { to, reach, ends: Ends::Any, closures, takes_tracks: true };
        let routes = searches.routes(map, question)?;
        let costed = exits.iter().filter_map(|exit| {
            Some((routes.cost_from(exit.road?)? + exit.delay + length_of(&exit.path) * 0.1, exit))
        });
        if let Some((_, exit)) = costed.min_by(|a, b| a.0.total_cmp(&b.0))
            && let Some((road, end)) = exit.road.and_then(|spot| routes.path_from(spot))
        {
            let mut way = Exit { heading: map.road_heading(end), road: Some(end), ..exit.clone() };
            way.path.extend(road.into_iter().skip(1));
            return Ok(Some(way));
        }
    }
    Ok(None)
}

/// Carries a way on towards the goal, for as long as the ground is safe and a column could turn on it.
fn leave_road(
    land: Land,
    way: &Exit,
    (goal, column): (Vec2, f32),
    closures: &[Vec3],
) -> Option<Exit> {
    let (from, shortest) = (way.end(), OFF_ROAD_M.0 + column);
    let heading =
        (goal - from).try_normalize().filter(|it| it.dot(way.heading) >= SHARPEST_COSINE)?;
    let point = |metres: f32| from + heading * metres;
    let is_roomy = |first, last| Firmness::ROOMY.holds(land, (point(first), point(last)), closures);
    let most = (from.distance(goal) - STAND_OFF_M).min(OFF_ROAD_M.1 + column);
    (most >= shortest && is_roomy(0.0, CORNER_M)).then_some(())?;
    let firm = Firmness::SAFE.extent(land, (from, point(most)), closures);
    let lengths = std::iter::successors(Some(firm), |length| Some(length - CORNER_M));
    let length = lengths
        .take_while(|&length| length >= shortest)
        .find(|&length| is_roomy(length - column - CORNER_M, length + CORNER_M))?;
    let mut way = Exit { heading, road: None, ..way.clone() };
    go_straight(land.map, &mut way.path, point(length));
    Some(way)
}

fn seconds(land: Land, way: &Exit) -> f32 {
    let cruise = land.driving.cruise_speed;
    let times = way.path.windows(2).map(|pair| length_of(pair) / pair[1].speed_limit.min(cruise));
    way.delay + times.sum::<f32>() * SLOWNESS
}

fn metres_off_road(way: &Exit) -> f32 {
    way.path.windows(2).filter(|pair| pair[1].width == 0.0).map(length_of).sum()
}
