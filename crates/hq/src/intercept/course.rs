//! Where HQ expects a unit to be, and when, if it is sent to a point.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use super::front::Front;
use crate::strategy::{
    Country, EFFORT_STEPS_PER_M, Flood, Graph, KnownUnit, Node, Order, Speeds, Ticks, Track, Vec2,
    Why,
};

/// A search for a way gives up after so many nodes, which bounds its work.
const MOST_NODES: usize = 5000;
/// The work of one node.
const NODE_STEPS: usize = 60;
/// The seconds to set off or turn round, and for riders to get in or out.
const STARTING_S: f32 = 12.0;
const BOARDING_S: f32 = 15.0;
/// Riders who are this far from their vehicle are out of it.
const ABOARD_M: f32 = 5.0;
/// A course keeps one in so many nodes of its way.
const NODES_PER_STRETCH: usize = 2;

/// Its seconds count from `start`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Course {
    start: Ticks,
    pub track: Track,
    /// Until then a gunner looks all round.
    drives_until: f32,
    /// How it stands, from each of some seconds on.
    #[serde(default)]
    pub fronts: Vec<(f32, Front)>,
    /// What it will be told after its present order.
    #[serde(default)]
    pub onward: Vec<Leg>,
}

/// One order of several.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Leg {
    pub order: Order,
    pub why: Why,
    /// When it is given, if the one before has no end of its own.
    pub begins: Option<Ticks>,
}

impl Course {
    pub fn along(start: Ticks, track: Track) -> Self {
        Self { start, track, drives_until: 0.0, fronts: Vec::new(), onward: Vec::new() }
    }

    pub fn front(&self, time: Ticks) -> Front {
        let seconds = self.seconds_at(time);
        self.fronts.iter().rfind(|it| it.0 <= seconds).map(|it| it.1).unwrap_or_default()
    }

    pub fn seconds_left(&self, time: Ticks) -> f32 {
        self.track.seconds() - self.seconds_at(time)
    }

    pub fn straight(start: Ticks, (from, to): (Vec2, Vec2), speed: f32) -> Self {
        let mut track = Track::from(from);
        track.push(to, from.distance(to) / speed);
        Self::along(start, track)
    }

    pub fn at(&self, time: Ticks) -> Vec2 {
        self.track.at(self.seconds_at(time))
    }

    /// The way that it faces, unless it looks all round.
    pub fn facing(&self, time: Ticks) -> Option<Vec2> {
        let seconds = self.seconds_at(time);
        let step = self.track.at(seconds + 1.0) - self.track.at(seconds);
        step.try_normalize().filter(|_| seconds >= self.drives_until)
    }

    pub fn seconds_at(&self, time: Ticks) -> f32 {
        (time - self.start).seconds() as f32
    }
}

/// Where a unit said that it was, moved on as its course has moved since.
pub(super) fn position_of(unit: &KnownUnit, course: Option<&Course>, now: Ticks) -> Vec2 {
    let course = course.filter(|_| unit.open_task().is_some());
    let moved = |course: &Course| {
        // A status gives the place of its first man, who is at the left end of any line.
        course.at(now) - course.at(unit.status.time) + course.front(unit.status.time).wing
    };
    unit.status.at + course.map_or(Vec2::ZERO, moved)
}

/// Works out one unit's courses from where it is now.
pub(super) struct Navigator<'a> {
    country: &'a Country,
    speeds: Speeds,
    now: Ticks,
    pub from: Vec2,
    /// The ways from its vehicle, where that joins the roads, and the seconds until it is under way there.
    by_road: Option<(Flood, f32)>,
    /// It is needed only when there is water in the way.
    on_foot: OnceCell<Flood>,
    metres_tried: f32,
}

impl<'a> Navigator<'a> {
    pub fn new(
        country: &'a Country,
        speeds: Speeds,
        now: Ticks,
        (unit, from): (&KnownUnit, Vec2),
    ) -> Self {
        let by_road = unit.status.vehicle.and_then(|vehicle| {
            let (vehicle, gathering) = match vehicle.distance(unit.status.at) <= ABOARD_M {
                true => (from, 0.0),
                false => (vehicle, BOARDING_S + vehicle.distance(from) / speeds.hunting),
            };
            let (graph, start) = (&country.roads.graph, country.nearest_road(vehicle)?);
            let delay = gathering
                + STARTING_S
                + 2.0 * vehicle.distance(graph.point(start)) / speeds.driving;
            Some((graph.flood([start], MOST_NODES, |_| 1.0), delay))
        });
        Self { country, speeds, now, from, by_road, on_foot: OnceCell::new(), metres_tried: 0.0 }
    }

    pub fn steps(&self) -> usize {
        let floods = self.by_road.iter().map(|it| &it.0).chain(self.on_foot.get());
        floods.map(|flood| flood.settled * NODE_STEPS).sum::<usize>()
            + (self.metres_tried * EFFORT_STEPS_PER_M) as usize
    }

    /// The seconds that a straight walk takes. `None` if there is no such walk.
    pub fn straight(&mut self, (from, to): (Vec2, Vec2), pace: f32) -> Option<f32> {
        self.metres_tried += from.distance(to);
        Some(self.country.patches.effort(from, to)? / pace)
    }

    pub fn can_drive(&self) -> bool {
        self.by_road.is_some()
    }

    /// A quick estimate that knows roads, and not hills or water.
    pub fn rough_seconds(&self, to: Vec2) -> f32 {
        let walk = |from: Vec2| from.distance(to) / self.speeds.hunting;
        let ride = || {
            let ((flood, delay), road) = (self.by_road.as_ref()?, self.country.nearest_road(to)?);
            Some(delay + flood.cost(road)? + walk(self.country.roads.graph.point(road)))
        };
        ride().map_or(walk(self.from), |ride| ride.min(walk(self.from)))
    }

    /// By road and then on foot, or on foot all the way if that is quicker. `None` if there is no way.
    pub fn course_to(&mut self, to: Vec2, pace: f32) -> Option<Course> {
        let ride = self.drive_towards(to).and_then(|mut course| {
            let effort = self.country.patches.effort(course.track.end(), to)?;
            course.track.wait(BOARDING_S / 2.0);
            course.track.push(to, effort / pace);
            Some(course)
        });
        let is_clearly_quicker =
            |ride: &Course| ride.track.seconds() <= self.from.distance(to) / pace;
        let walk = if ride.as_ref().is_some_and(is_clearly_quicker) {
            None
        } else {
            self.walk_to(to, pace)
        };
        ride.into_iter().chain(walk).min_by(|a, b| a.track.seconds().total_cmp(&b.track.seconds()))
    }

    /// To the road nearest a point, with everyone aboard.
    pub fn drive_towards(&self, to: Vec2) -> Option<Course> {
        let ((flood, delay), road) = (self.by_road.as_ref()?, self.country.nearest_road(to)?);
        let mut track = Track::from(self.from);
        let graph = &self.country.roads.graph;
        track.push(graph.point(flood.way_back(road).last()?), *delay);
        follow(&mut track, (graph, flood), road, 1.0);
        Some(Course { drives_until: track.seconds(), ..Course::along(self.now, track) })
    }

    fn walk_to(&mut self, to: Vec2, pace: f32) -> Option<Course> {
        let (mut track, walks) = (Track::from(self.from), &self.country.walks);
        self.metres_tried += self.from.distance(to);
        match self.country.patches.effort(self.from, to) {
            Some(effort) => track.push(to, effort / pace),
            None => {
                let flood = self.on_foot.get_or_init(|| {
                    walks.graph.flood([walks.node_at(self.from)], MOST_NODES, |_| 1.0)
                });
                flood.cost(walks.node_at(to))?;
                follow(&mut track, (&walks.graph, flood), walks.node_at(to), pace);
                track.push(to, track.end().distance(to) / pace);
            }
        }
        Some(Course::along(self.now, track))
    }
}

/// Adds the way from a flood's source to a node. `rate` is how much of the flood's cost a second covers.
fn follow(track: &mut Track, (graph, flood): (&Graph, &Flood), to: Node, rate: f32) {
    let way: Vec<Node> = flood.way_back(to).step_by(NODES_PER_STRETCH).collect();
    let mut spent = 0.0;
    for (node, cost) in way.into_iter().rev().filter_map(|node| Some((node, flood.cost(node)?))) {
        track.push(graph.point(node), (cost - spent) / rate);
        spent = cost;
    }
}
