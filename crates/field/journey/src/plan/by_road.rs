//! The road plan: from one point, and perhaps a destination, to starts and a route.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal};
use dragnet_driving::Course;
use dragnet_forces::Formation;
use dragnet_map::{
    Danger, Direction, Hindrances, Map, Road, RoadPoint, RoadSpot, RoutesTo, Travel,
};
use glam::{Vec2, Vec3Swizzles};

use super::clear_parking::{leave_junctions_open, parking_setback};
use super::line_up::{LineUp, are_apart, is_usable, offered};
use super::shortfall::{self, Miss};
use super::survey::Survey;
use crate::land::Land;
use crate::layout::{
    PARKING_MARGIN_M, Plan, RoutePoint, Start, lay_course, offsets_of, park_at_end, parking_radius,
    routes_to_parking, run_on, spot,
};
use crate::rules::PlanRules;

/// In choosing a road's direction, each metre between the point and the column counts as this
/// many seconds of driving.
const DISPLACEMENT_S_PER_M: f32 = 0.2;

/// What a plan goes by.
#[derive(Clone, Copy, PartialEq)]
enum Grounds {
    Map,
    World,
}

struct Planner<'a> {
    grounds: Grounds,
    land: Land<'a>,
    map: &'a Map,
    rules: &'a PlanRules,
    lengths: &'a [f32],
    survey: Survey<'a>,
    from: Vec2,
    to: Option<(Vec2, RoutesTo<'a>)>,
    formations_queried: usize,
}

/// Changes nothing, and draws no random number.
pub fn plan_by_road(
    world: &World,
    formation: &Formation,
    from: Vec2,
    to: Option<Vec2>,
) -> Result<Plan, Refusal> {
    plan_around(world, formation, (from, to), &[])
}

/// Like [`plan_by_road`], keeping away from some places where another way is not too much longer.
pub fn plan_around(
    world: &World,
    formation: &Formation,
    ends: (Vec2, Option<Vec2>),
    dangers: &[Danger],
) -> Result<Plan, Refusal> {
    plan(world, formation, ends, dangers, Grounds::World)
}

/// Whether the map alone allows such a plan. Nobody and nothing that stands on it changes the answer.
pub fn check_on_map(
    world: &World,
    formation: &Formation,
    (from, to): (Vec2, Vec2),
    dangers: &[Danger],
) -> Result<(), Refusal> {
    plan(world, formation, (from, Some(to)), dangers, Grounds::Map).map(|_| ())
}

fn plan(
    world: &World,
    formation: &Formation,
    (from, to): (Vec2, Option<Vec2>),
    dangers: &[Danger],
    grounds: Grounds,
) -> Result<Plan, Refusal> {
    let (land, lengths) = (Land::of(world), &formation.lengths[..]);
    let map = land.map;
    let rules = &world.resource::<PlanRules>().for_column(lengths.len());
    let near = map.network().roads_near(from, rules.search_radius);
    if near.len() > rules.max_roads {
        return Err(Reason::TooManyRoads.because(format!(
            "{} roads are within {} m of {}, and the limit is {} (rules.plan.max_roads); start further out of town",
            near.len(),
            rules.search_radius,
            spot(from),
            rules.max_roads
        )));
    }
    let (radius, offsets) = (parking_radius(land, lengths), offsets_of(land, lengths, false));
    let column = offsets[offsets.len() - 1];
    // No way round helps with one that the destination is in.
    let avoidable = |danger: &Danger| to.is_some_and(|to| to.distance(danger.at) > danger.radius);
    let dangers: Vec<Danger> = dangers.iter().copied().filter(avoidable).collect();
    let hindrances = Hindrances { dangers: &dangers, ..Hindrances::default() };
    let routes = to.map(|to| (to, routes_to_parking(map, hindrances, (to, radius), column)));
    let mut planner = Planner {
        grounds,
        land,
        map,
        rules,
        lengths,
        survey: Survey::of(world, lengths),
        from,
        to: routes,
        formations_queried: 0,
    };

    let usable = near.iter().filter(|road| is_usable(road, rules));
    let mut line_ups: Vec<LineUp> = usable.flat_map(|road| planner.line_ups_on(road)).collect();
    line_ups.sort_by(LineUp::rank);
    let mut misses = BTreeMap::new();
    for line_up in line_ups {
        let starts = line_up.starts(map, rules);
        if starts.iter().any(|start| start.at.xz().distance(from) > rules.search_radius) {
            continue;
        }
        if let Some((to, _)) = planner.to.as_ref().filter(|(_, routes)| !routes.has_end()) {
            return Err(shortfall::no_parking(map, *to, radius));
        }
        match planner.try_out(&line_up, &starts) {
            Ok(()) => return planner.finish(&line_up, starts, &offsets),
            Err(miss) => *misses.entry(miss).or_insert(0) += 1,
        }
    }
    let all_failed = shortfall::all_failed(&misses, (from, to), (rules, world.resource()));
    Err(all_failed.unwrap_or_else(|| shortfall::no_road(map, &near, from, rules)))
}

impl<'a> Planner<'a> {
    /// Chooses the road's direction, and then gives that direction's line-ups.
    fn line_ups_on(&self, road: &'a Road) -> Vec<LineUp<'a>> {
        let cost = |line_ups: &[LineUp]| match &self.to {
            Some((_, routes)) => line_ups.iter().find_map(|line_up| {
                Some(
                    routes.cost_from(line_up.spot(line_up.lead))?
                        + line_up.away * DISPLACEMENT_S_PER_M,
                )
            }),
            // With nowhere to go: lawfully, and where there is more road ahead.
            None => line_ups.first().map(|line_up| {
                let link = &self.map.network().links()[line_up.spot(line_up.lead).travel.link];
                let is_lawful = link.one_way != Some(line_up.direction.reversed());
                line_up.lead - if is_lawful { road.line.length() } else { 0.0 }
            }),
        };
        let [forward, backward] = Direction::BOTH
            .map(|direction| offered(road, direction, self.from, (self.lengths.len(), self.rules)));
        let [ahead, back] =
            [&forward, &backward].map(|line_ups| cost(line_ups).unwrap_or(f32::MAX));
        if back < ahead || forward.is_empty() { backward } else { forward }
    }

    fn try_out(&mut self, line_up: &LineUp, starts: &[Start]) -> Result<(), Miss> {
        if !are_apart(starts, self.rules.min_separation) {
            return Err(Miss::TightBend);
        }
        match &self.to {
            Some((_, routes)) if routes.cost_from(line_up.spot(line_up.lead)).is_none() => {
                return Err(Miss::NoPath);
            }
            None if line_up.bends_ahead().len() > self.rules.max_route_points => {
                return Err(Miss::RouteTooLong);
            }
            _ => {}
        }
        let spaces =
            starts.iter().enumerate().map(|(index, start)| self.survey.ground(index, start));
        let spaces = spaces.collect::<Result<Vec<_>, _>>().map_err(Miss::Start)?;
        if self.grounds == Grounds::Map {
            return Ok(());
        }
        self.formations_queried += 1;
        spaces.iter().try_for_each(|space| self.survey.clearance(space)).map_err(Miss::Start)
    }

    fn finish(
        &self,
        line_up: &LineUp,
        mut starts: Vec<Start>,
        offsets: &[f32],
    ) -> Result<Plan, Refusal> {
        let rear = line_up.rear(self.rules);
        let mut path = Vec::new();
        let onward =
            self.to.as_ref().and_then(|(_, routes)| routes.path_from(line_up.spot(line_up.lead)));
        let until = if onward.is_some() { line_up.lead } else { line_up.road.line.length() };
        self.trace_road(line_up.spot(rear), (until - rear, line_up.road), &mut path);
        if let Some((onward, end)) = onward {
            path.extend(&onward[1..]);
            self.map.trace_straight_on(end, run_on(offsets[offsets.len() - 1]), &mut path);
        }
        let course = lay_course(self.land, &path);
        for start in &mut starts {
            start.progress = course.progress_at(start.progress);
        }
        let (lead, radius) = (starts[0].progress, parking_radius(self.land, self.lengths));
        let area = self.to.as_ref().map(|(to, _)| (*to, radius));
        let column = (offsets[offsets.len() - 1], lead);
        let setback = area.map_or(0.0, |area| parking_setback(&course, column, area));
        let offsets: Vec<f32> = offsets.iter().map(|offset| offset + setback).collect();
        let mut parking = park_at_end(&course, &starts, &offsets);
        if let Some(area) = area {
            leave_junctions_open((self.map, &course), (&mut parking, lead), area);
        }
        let (route, destination) = match &self.to {
            Some((to, _)) => (self.route_to(*to, &course, starts[0].progress, &parking)?, *to),
            None => {
                let bends = line_up.bends_ahead().into_iter();
                let route =
                    bends.map(|bend| RoutePoint::on(&course, course.progress_at(bend - rear)));
                (route.collect(), course.point_at(parking[0]).xz())
            }
        };
        Ok(Plan {
            starts,
            route,
            formations_queried: self.formations_queried,
            course,
            parking,
            destination,
        })
    }

    /// Adds a stretch of one road's centre line to a path.
    fn trace_road(
        &self,
        mut spot: RoadSpot,
        (mut distance, road): (f32, &Road),
        path: &mut Vec<RoadPoint>,
    ) {
        while distance > 0.0 && road.links.contains(&spot.travel.link) {
            distance -= self.map.trace(spot, distance, path);
            let link = match spot.travel.direction {
                Direction::Forward => spot.travel.link + 1,
                Direction::Backward => spot.travel.link.wrapping_sub(1),
            };
            spot = RoadSpot { travel: Travel { link, ..spot.travel }, along: 0.0 };
        }
    }

    /// Evenly spaced waypoints from the lead's start to its parking place.
    fn route_to(
        &self,
        to: Vec2,
        course: &Course,
        start: f32,
        parking: &[f32],
    ) -> Result<Vec<RoutePoint>, Refusal> {
        let radius = parking_radius(self.land, self.lengths);
        if parking
            .iter()
            .any(|&place| course.point_at(place).xz().distance(to) > radius - PARKING_MARGIN_M)
        {
            return Err(shortfall::no_parking(self.map, to, radius));
        }
        let (length, rules) = (parking[0] - start, self.rules);
        let count =
            ((length / rules.waypoint_spacing).ceil() as usize).clamp(1, rules.max_route_points);
        if length / count as f32 > rules.max_waypoint_spacing {
            return Err(Reason::RouteTooLong.because(format!(
                "the way to {} is {length:.0} m long, which is more than {count} waypoints {} m apart can span",
                spot(to),
                rules.max_waypoint_spacing
            )));
        }
        Ok((1..=count)
            .map(|step| RoutePoint::on(course, start + length * (step as f32 / count as f32)))
            .collect())
    }
}
