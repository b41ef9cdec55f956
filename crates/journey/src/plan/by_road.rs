//! The road plan: from one point, and perhaps a destination, to six starts and a route.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal};
use dragnet_driving::Course;
use dragnet_forces::Faction;
use dragnet_map::{
    Danger, Direction, Hindrances, Map, Road, RoadPoint, RoadSpot, RoutesTo, Travel,
};
use dragnet_physics::Ground;
use glam::{Vec2, Vec3Swizzles};

use super::line_up::{LineUp, are_apart, is_usable, offered};
use super::shortfall::{self, Miss};
use super::{PARKING_MARGIN_M, park_at_end, parked_offsets, routes_to_parking, run_on, spot};
use crate::{ConvoyRules, Plan, PlanRules, RoutePoint, Start, Survey};

/// In choosing a road's direction, each metre between the point and the column counts as this
/// many seconds of driving.
const DISPLACEMENT_S_PER_M: f32 = 0.2;

struct Planner<'a> {
    world: &'a World,
    map: &'a Map,
    rules: &'a PlanRules,
    survey: Survey<'a>,
    from: Vec2,
    to: Option<(Vec2, RoutesTo<'a>)>,
    formations_queried: usize,
}

/// Changes nothing, and draws no random number.
pub fn plan_by_road(
    world: &World,
    faction: &Faction,
    from: Vec2,
    to: Option<Vec2>,
) -> Result<Plan, Refusal> {
    plan_around(world, faction, (from, to), &[])
}

/// Like [`plan_by_road`], keeping away from some places where another way is not too much longer.
pub fn plan_around(
    world: &World,
    faction: &Faction,
    (from, to): (Vec2, Option<Vec2>),
    dangers: &[Danger],
) -> Result<Plan, Refusal> {
    let (map, rules) = (&*world.resource::<Ground>().0, world.resource::<PlanRules>());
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
    let radius = world.resource::<ConvoyRules>().parking_radius;
    let offsets = parked_offsets(world, faction);
    // No way round helps with one that the destination is in.
    let avoidable = |danger: &Danger| to.is_some_and(|to| to.distance(danger.at) > danger.radius);
    let dangers: Vec<Danger> = dangers.iter().copied().filter(avoidable).collect();
    let hindrances = Hindrances { closures: &[], dangers: &dangers };
    let routes = to.map(|to| (to, routes_to_parking(map, hindrances, (to, radius), offsets[5])));
    let mut planner = Planner {
        world,
        map,
        rules,
        survey: Survey::of(world),
        from,
        to: routes,
        formations_queried: 0,
    };

    let usable = near.iter().filter(|road| is_usable(road, rules));
    let mut formations: Vec<LineUp> = usable.flat_map(|road| planner.formations_on(road)).collect();
    formations.sort_by(LineUp::rank);
    let mut misses = BTreeMap::new();
    for formation in formations {
        let starts = formation.starts(map, rules);
        if starts.iter().any(|start| start.at.xz().distance(from) > rules.search_radius) {
            continue;
        }
        if let Some((to, _)) = planner.to.as_ref().filter(|(_, routes)| !routes.has_end()) {
            return Err(shortfall::no_parking(map, *to, radius));
        }
        match planner.try_out(&formation, &starts) {
            Ok(()) => return planner.finish(&formation, starts, offsets),
            Err(miss) => *misses.entry(miss).or_insert(0) += 1,
        }
    }
    let all_failed = shortfall::all_failed(&misses, (from, to), (rules, world.resource()));
    Err(all_failed.unwrap_or_else(|| shortfall::no_road(map, &near, from, rules)))
}

impl<'a> Planner<'a> {
    /// Chooses the road's direction, and then gives that direction's formations.
    fn formations_on(&self, road: &'a Road) -> Vec<LineUp<'a>> {
        let cost = |formations: &[LineUp]| match &self.to {
            Some((_, routes)) => formations.iter().find_map(|formation| {
                Some(
                    routes.cost_from(formation.spot(formation.lead))?
                        + formation.away * DISPLACEMENT_S_PER_M,
                )
            }),
            // With nowhere to go: lawfully, and where there is more road ahead.
            None => formations.first().map(|formation| {
                let link = &self.map.network().links()[formation.spot(formation.lead).travel.link];
                let is_lawful = link.one_way != Some(formation.direction.reversed());
                formation.lead - if is_lawful { road.line.length() } else { 0.0 }
            }),
        };
        let [forward, backward] =
            Direction::BOTH.map(|direction| offered(road, direction, self.from, self.rules));
        let [ahead, back] =
            [&forward, &backward].map(|formations| cost(formations).unwrap_or(f32::MAX));
        if back < ahead || forward.is_empty() { backward } else { forward }
    }

    fn try_out(&mut self, formation: &LineUp, starts: &[Start; 6]) -> Result<(), Miss> {
        if !are_apart(starts, self.rules.min_separation) {
            return Err(Miss::TightBend);
        }
        match &self.to {
            Some((_, routes)) if routes.cost_from(formation.spot(formation.lead)).is_none() => {
                return Err(Miss::NoPath);
            }
            None if formation.bends_ahead().len() > self.rules.max_route_points => {
                return Err(Miss::RouteTooLong);
            }
            _ => {}
        }
        let spaces = starts.iter().map(|start| self.survey.ground(start.at, start.heading));
        let spaces = spaces.collect::<Result<Vec<_>, _>>().map_err(Miss::Start)?;
        self.formations_queried += 1;
        spaces.iter().try_for_each(|space| self.survey.clearance(space)).map_err(Miss::Start)
    }

    fn finish(
        &self,
        formation: &LineUp,
        mut starts: [Start; 6],
        offsets: [f32; 6],
    ) -> Result<Plan, Refusal> {
        let rear = formation.rear(self.rules);
        let mut path = Vec::new();
        let onward = self
            .to
            .as_ref()
            .and_then(|(_, routes)| routes.path_from(formation.spot(formation.lead)));
        let until = if onward.is_some() { formation.lead } else { formation.road.line.length() };
        self.trace_road(formation.spot(rear), (until - rear, formation.road), &mut path);
        if let Some((onward, end)) = onward {
            path.extend(&onward[1..]);
            self.map.trace_straight_on(end, run_on(offsets[5]), &mut path);
        }
        let course = Course::new(&path, self.world.resource());
        for start in &mut starts {
            start.progress = course.progress_at(start.progress);
        }
        let parking = park_at_end(&course, &starts, offsets);
        let (route, destination) = match &self.to {
            Some((to, _)) => (self.route_to(*to, &course, starts[0].progress, parking)?, *to),
            None => {
                let bends = formation.bends_ahead().into_iter();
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
        parking: [f32; 6],
    ) -> Result<Vec<RoutePoint>, Refusal> {
        let radius = self.world.resource::<ConvoyRules>().parking_radius;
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
