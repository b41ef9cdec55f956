//! Another way for vehicles whose road is closed: by a turning just ahead or behind, or by turning round.

use dragnet_driving::Course;
use dragnet_map::{LAST_RESORT_S, Map, RoadPoint, RoadSpot, RoutesTo};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clear_parking::parking_setback;
use super::standing::{RUN_UP_M, match_point, spot_on};
use crate::land::Land;
use crate::layout::{
    END_ROOM_M, RoutePoint, lay_course, length_of, offsets_of, parking_radius, run_on, turning_time,
};
use crate::searches::{Ends, Question, RouteSearches, Searching};

/// A column backs up to a turning in steps of this, and stops as much short of it.
const RETREAT_STEP_M: f32 = 12.0;
const RETREAT_STEPS: u8 = 14;
const RETREAT_S_PER_M: f32 = 1.0;
/// The course that must be left behind the first vehicle, for the others to back along.
const COLUMN_ROOM_M: f32 = 80.0;
/// A detour makes for a waypoint only if this speed would keep each leg within that share of its deadline.
const DETOUR_SPEED: f32 = 6.0;
const DEADLINE_SHARE: f32 = 0.8;

/// The vehicles that stand before a closure.
pub(crate) struct Blocked<'a> {
    pub course: &'a Course,
    pub route: &'a [RoutePoint],
    /// The first waypoint that one of them has yet to reach.
    pub next_index: usize,
    /// Each one's progress and length, from the front back.
    pub vehicles: Vec<(f32, f32)>,
    /// The foremost of their parking places.
    pub park_at: f32,
    pub destination: Vec2,
    /// The progress of this closure, and where it and all earlier ones are.
    pub closed_at: f32,
    pub closures: &'a [Vec3],
    pub may_retreat: bool,
    pub is_strict: bool,
}

pub(crate) enum WayOut {
    /// Back up some metres, to before a turning, and then plan again.
    Retreat(f32),
    Detour {
        course: Course,
        route: Vec<RoutePoint>,
        /// Each vehicle's progress and parking place.
        places: Vec<(f32, f32)>,
        /// How many waypoints are cut off, and have been moved onto the new course.
        moved: usize,
    },
}

#[derive(Clone, Copy)]
enum Exit {
    Ahead,
    Retreat(f32),
    TurnRound,
}

/// `None` where no road leads on.
pub(crate) fn plan_detour(
    land: Land,
    blocked: &Blocked,
    searches: &mut RouteSearches,
) -> Result<Option<WayOut>, Searching> {
    let (map, rules) = (land.map, land.convoy);
    let (last, takes_tracks) = (blocked.route.len() - 1, !blocked.is_strict);
    let question = |to, reach, ends| Question {
        to,
        reach,
        ends,
        closures: blocked.closures.to_vec(),
        takes_tracks,
    };
    let beyond =
        (blocked.next_index..last).filter(|&i| blocked.route[i].progress > blocked.closed_at);
    for index in beyond {
        let progress = blocked.route[index].progress;
        let Some(there) = spot_on(map, blocked.course, progress, 1.0) else { continue };
        let at = map.road_point(there).at.xz();
        let routes = searches.routes(map, question(at, 1.0, Ends::On(there.travel)))?;
        let Some((start, spot)) = blocked.best_exit(map, &routes, LAST_RESORT_S) else { continue };
        let Some((way, _)) = routes.path_from(spot) else { return Ok(None) };
        let legs = (index + 1 - blocked.next_index) as f32;
        let allowed = DEADLINE_SHARE * rules.leg_deadline.0 as f32;
        if start.delay(blocked.vehicles.len()) + length_of(&way) / DETOUR_SPEED / legs <= allowed {
            return Ok(Some(blocked.lay(land, start, way, Some(index))));
        }
    }
    let length = blocked.offsets(land, false).last().copied().unwrap_or(0.0);
    let radius = parking_radius(land, &blocked.lengths());
    let routes =
        searches.routes(map, question(blocked.destination, radius, Ends::Parking(length)))?;
    Ok(blocked.best_exit(map, &routes, f32::MAX).and_then(|(start, spot)| {
        let (mut way, end) = routes.path_from(spot)?;
        map.trace_straight_on(end, run_on(length), &mut way);
        Some(blocked.lay(land, start, way, None))
    }))
}

impl Exit {
    fn delay(self, vehicles: usize) -> f32 {
        match self {
            Self::Ahead => 0.0,
            Self::Retreat(metres) => metres * RETREAT_S_PER_M,
            Self::TurnRound => turning_time(vehicles),
        }
    }
}

impl Blocked<'_> {
    /// The progress of the column's two ends, with their run-ups.
    fn ends(&self) -> (f32, f32) {
        (self.vehicles[0].0 + RUN_UP_M, self.vehicles[self.vehicles.len() - 1].0 - RUN_UP_M)
    }

    fn best_exit(&self, map: &Map, routes: &RoutesTo, most: f32) -> Option<(Exit, RoadSpot)> {
        let (front, rear) = self.ends();
        let retreats = (1..=RETREAT_STEPS)
            .map(|steps| f32::from(steps) * RETREAT_STEP_M)
            .filter(|metres| self.may_retreat && front - metres > COLUMN_ROOM_M)
            .map(|metres| (Exit::Retreat(metres + RETREAT_STEP_M), front - metres, 1.0));
        let starts = [(Exit::Ahead, front, 1.0), (Exit::TurnRound, rear, -1.0)];
        let costed = starts.into_iter().chain(retreats).filter_map(|(start, progress, sense)| {
            let spot = spot_on(map, self.course, progress, sense)?;
            Some((
                routes.cost_from(spot).filter(|&cost| cost < most)?
                    + start.delay(self.vehicles.len()),
                start,
                spot,
            ))
        });
        costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, start, spot)| (start, spot))
    }

    /// How far behind the first parking place each vehicle's is.
    fn offsets(&self, land: Land, is_reversed: bool) -> Vec<f32> {
        offsets_of(land, &self.lengths(), is_reversed)
    }

    fn lengths(&self) -> Vec<f32> {
        self.vehicles.iter().map(|vehicle| vehicle.1).collect()
    }

    /// `rejoin` is the waypoint at which `way` meets the old course; without one it ends at the destination.
    fn lay(&self, land: Land, start: Exit, way: Vec<RoadPoint>, rejoin: Option<usize>) -> WayOut {
        let (old, (front, rear)) = (self.course, self.ends());
        let (from, to) = match start {
            Exit::Retreat(metres) => return WayOut::Retreat(metres),
            Exit::Ahead => (rear, front),
            Exit::TurnRound => (front, rear),
        };
        let mut path: Vec<RoadPoint> =
            old.stretch(from, to).chain(way.into_iter().skip(1)).collect();
        let (joins_at, old_length) = (length_of(&path), old.line().length());
        if let Some(index) = rejoin {
            path.extend(old.stretch(self.route[index].progress, old_length).skip(1));
        }
        let course = lay_course(land, &path);
        let find =
            |old_progress, about| match_point(&course, old.line().point_at(old_progress), about);
        let short_of_end = if rejoin.is_some() {
            old_length - self.park_at
        } else {
            let length = self.offsets(land, false).last().copied().unwrap_or(0.0);
            let to = (self.destination, parking_radius(land, &self.lengths()));
            END_ROOM_M + parking_setback(&course, (length, front - rear), to)
        };
        let park_at = course.line().length() - short_of_end;
        let places: Vec<(f32, f32)> = (self.vehicles.iter().zip(self.offsets(land, to < from)))
            .map(|(&(progress, _), offset)| {
                (find(progress, (progress - from).abs()), park_at - offset)
            })
            .collect();
        let kept = rejoin.unwrap_or(self.route.len() - 1);
        let end = if rejoin.is_some() { course.progress_at(joins_at) } else { park_at };
        let mut route = self.route[..self.next_index].to_vec();
        let (begin, legs) = (front - rear, kept + 1 - self.next_index);
        let spread = (1..=legs).map(|leg| begin + (end - begin) * leg as f32 / legs as f32);
        let mut progress = end;
        let later = self.route[kept..].windows(2).map(|pair| {
            progress = find(pair[1].progress, progress + pair[1].progress - pair[0].progress);
            progress
        });
        route.extend(spread.chain(later).map(|progress| RoutePoint::on(&course, progress)));
        WayOut::Detour { course, route, places, moved: legs - 1 }
    }
}
