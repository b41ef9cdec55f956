//! The quickest ways through the road network to one destination.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::iter::successors;

use glam::{Vec2, Vec3};

use crate::link::PRIVATE_ROAD_FACTOR;
use crate::{Frontier, Map, Network, RoadPoint, RoadSpot, TURN_RADIUS_M, Travel};

/// In place of `PRIVATE_ROAD_FACTOR`, for routes that take tracks.
const TRACK_FACTOR: f32 = 1.4;
const RIGHT_ANGLE_TURN_S: f32 = 8.0;
/// Turns within this distance are cramped if, beyond that angle, they are tighter than a truck's circle.
const CRAMPED_M: f32 = 45.0;
const FREE_TURN_RAD: f32 = 100_f32.to_radians();
const CRAMPED_TURN_S: f32 = 900.0;
/// The cost of each metre between the destination and the road that a route ends on.
const SHORTFALL_S_PER_M: f32 = 6.0;
/// What a route pays for an end that is a last resort.
pub const LAST_RESORT_S: f32 = 20_000.0;
/// A closure shuts each road whose centre line is this near it, on its own level.
const CLOSURE_M: f32 = 4.0;

/// What routes keep away from.
#[derive(Clone, Copy, Default)]
pub struct Hindrances<'a> {
    /// Points that no route passes.
    pub closures: &'a [Vec3],
    pub dangers: &'a [Danger],
    /// Whether a track or a service road is hardly worse than a public road that is as quick.
    pub takes_tracks: bool,
}

/// A circle that is worth going round.
#[derive(Clone, Copy, Debug)]
pub struct Danger {
    pub at: Vec2,
    pub radius: f32,
    /// Roughly the detour that is worth taking so as not to drive through its middle.
    pub seconds: f32,
}

/// Dijkstra's search, backwards from a destination. It can stop after any number of steps, and go on later.
#[derive(Clone)]
pub struct RouteSearch {
    /// The cost from the end of each travel, and the travel to take there.
    onward: Vec<Option<(f32, Travel)>>,
    /// Where a route may end, each with the cost of falling short of the destination.
    ends: Vec<(RoadSpot, f32)>,
    /// For each travel that has any: how far along it each toll is, and its cost. A closure's is infinite.
    tolls: BTreeMap<Travel, Vec<(f32, f32)>>,
    takes_tracks: bool,
    frontier: Frontier,
    settled: Vec<bool>,
    steps: u32,
}

/// For every link and direction, the way on to one destination.
pub struct RoutesTo<'a> {
    map: &'a Map,
    found: Cow<'a, RouteSearch>,
}

impl RouteSearch {
    /// Routes end on any road within `reach` of the destination, and prefer the nearest. An end
    /// that `is_good` rejects, given its distance, is a last resort.
    pub fn new(
        map: &Map,
        hindrances: Hindrances,
        (destination, reach): (Vec2, f32),
        is_good: impl Fn(RoadSpot, f32) -> bool,
    ) -> Self {
        let travels = map.network().costs.len();
        let end = |(spot, away): (RoadSpot, f32)| {
            (spot, away * SHORTFALL_S_PER_M + if is_good(spot, away) { 0.0 } else { LAST_RESORT_S })
        };
        let mut search = Self {
            onward: vec![None; travels],
            ends: map.spots_near(destination, reach).map(end).collect(),
            tolls: tolls(map, hindrances),
            takes_tracks: hindrances.takes_tracks,
            frontier: Frontier::default(),
            settled: vec![false; travels],
            steps: 0,
        };
        for &(end, short) in &search.ends {
            let cost = search.cost_along(map, end.travel, 0.0, end.along) + short;
            if cost.is_finite() {
                search.frontier.push(cost, end.travel.index() as u32, ());
            }
        }
        search
    }

    /// Goes on until it is done, or has taken `steps` in all. A step is one link in one direction.
    pub fn advance(&mut self, map: &Map, steps: u32) {
        while self.steps < steps
            && let Some((so_far, index, ())) = self.frontier.pop()
        {
            let travel = Travel::from_index(index as usize);
            if std::mem::replace(&mut self.settled[travel.index()], true) {
                continue;
            }
            self.steps += 1;
            for (back, angle) in map.network().turns_after(travel.reversed()) {
                let before = back.reversed();
                let cramped =
                    if self.is_cramped(map, before, travel) { CRAMPED_TURN_S } else { 0.0 };
                let cost = so_far + turn_cost(angle) + cramped;
                if self.onward[before.index()].is_none_or(|(known, _)| cost < known) {
                    self.onward[before.index()] = Some((cost, travel));
                    let through =
                        cost + self.cost_of(map, before) + self.toll(before, 0.0, f32::MAX);
                    if through.is_finite() {
                        self.frontier.push(through, before.index() as u32, ());
                    }
                }
            }
        }
    }

    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// `None` until it is done.
    pub fn routes<'a>(&'a self, map: &'a Map) -> Option<RoutesTo<'a>> {
        self.frontier.is_empty().then_some(RoutesTo { map, found: Cow::Borrowed(self) })
    }

    /// Takes all the steps that are left.
    pub fn finish(mut self, map: &Map) -> RoutesTo<'_> {
        self.advance(map, u32::MAX);
        RoutesTo { map, found: Cow::Owned(self) }
    }

    /// Whether a turn and those that follow it are [too tight](is_too_tight).
    fn is_cramped(&self, map: &Map, into: Travel, out: Travel) -> bool {
        let after = |travel: &Travel| self.onward[travel.index()].map(|(_, next)| next);
        is_too_tight(map.network(), [into].into_iter().chain(successors(Some(out), after)))
    }

    fn cost_of(&self, map: &Map, travel: Travel) -> f32 {
        let network = map.network();
        let is_eased = self.takes_tracks && !network.links()[travel.link].class.is_public();
        network.costs[travel.index()]
            * if is_eased { TRACK_FACTOR / PRIVATE_ROAD_FACTOR } else { 1.0 }
    }

    fn toll(&self, travel: Travel, from: f32, to: f32) -> f32 {
        let passed = self
            .tolls
            .get(&travel)
            .into_iter()
            .flatten()
            .filter(|toll| (from..=to).contains(&toll.0));
        passed.map(|toll| toll.1).sum()
    }

    fn cost_along(&self, map: &Map, travel: Travel, from: f32, to: f32) -> f32 {
        let network = map.network();
        let share = (to - from) / network.line(travel.link).length().max(0.01);
        self.cost_of(map, travel) * share.max(0.0) + self.toll(travel, from, to)
    }
}

impl<'a> RoutesTo<'a> {
    /// A whole [`RouteSearch`] at once, with no hindrances.
    pub fn new(
        map: &'a Map,
        destination: Vec2,
        reach: f32,
        is_good: impl Fn(RoadSpot, f32) -> bool,
    ) -> Self {
        Self::avoiding(map, Hindrances::default(), (destination, reach), is_good)
    }

    /// Like [`Self::new`], keeping away from some things.
    pub fn avoiding(
        map: &'a Map,
        hindrances: Hindrances,
        near: (Vec2, f32),
        is_good: impl Fn(RoadSpot, f32) -> bool,
    ) -> Self {
        RouteSearch::new(map, hindrances, near, is_good).finish(map)
    }

    /// Whether any road is within reach of the destination.
    pub fn has_end(&self) -> bool {
        !self.found.ends.is_empty()
    }

    /// The cost of driving on from a spot, roughly in seconds; `None` if there is no way.
    pub fn cost_from(&self, spot: RoadSpot) -> Option<f32> {
        self.next_move(spot).map(|(cost, _)| cost)
    }

    /// The centre line from a spot to the road nearest the destination, and the spot it ends on.
    pub fn path_from(&self, mut spot: RoadSpot) -> Option<(Vec<RoadPoint>, RoadSpot)> {
        let mut path = Vec::new();
        for _ in 0..=self.found.onward.len() {
            match self.next_move(spot)?.1 {
                Move::Stop(end) => {
                    self.map.trace(spot, end.along - spot.along, &mut path);
                    return Some((path, end));
                }
                Move::Turn(travel) => {
                    self.map.trace(spot, f32::MAX, &mut path);
                    spot = RoadSpot { travel, along: 0.0 };
                }
            }
        }
        None
    }

    fn next_move(&self, spot: RoadSpot) -> Option<(f32, Move)> {
        let length = self.map.network().line(spot.travel.link).length();
        let cost_to = |along: f32| self.found.cost_along(self.map, spot.travel, spot.along, along);
        let stop = (self.found.ends.iter())
            .find(|(end, _)| end.travel == spot.travel && end.along >= spot.along)
            .map(|&(end, short)| (cost_to(end.along) + short, Move::Stop(end)));
        let turn = self.found.onward[spot.travel.index()]
            .map(|(cost, next)| (cost_to(length) + cost, Move::Turn(next)));
        stop.into_iter()
            .chain(turn)
            .filter(|way| way.0.is_finite())
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// Whether a route's first turn and those that follow come too fast for a truck, as round a traffic
/// island. Each turn alone is flared, but no pavement is laid for them together.
pub(crate) fn is_too_tight(network: &Network, mut route: impl Iterator<Item = Travel>) -> bool {
    let (Some(into), Some(mut out)) = (route.next(), route.next()) else { return false };
    if network.line(out.link).length() >= CRAMPED_M {
        return false;
    }
    let (mut turned, mut length) = (network.turn_between(into, out), 0.0);
    loop {
        length += network.line(out.link).length().max(1.0);
        let Some(next) = route.next().filter(|_| length < CRAMPED_M) else { return false };
        turned += network.bend_of(out) + network.turn_between(out, next);
        if (turned.abs() - FREE_TURN_RAD) * TURN_RADIUS_M > length {
            return true;
        }
        out = next;
    }
}

fn tolls(
    map: &Map,
    Hindrances { closures, dangers, .. }: Hindrances,
) -> BTreeMap<Travel, Vec<(f32, f32)>> {
    let closed = closures
        .iter()
        .flat_map(|&at| map.spots_at(at, CLOSURE_M))
        .map(|(spot, _)| (spot, f32::INFINITY));
    let feared = dangers.iter().flat_map(|danger| {
        map.spots_near(danger.at, danger.radius).map(move |(spot, away)| {
            // A way through is charged by its length, however many links it is made of.
            let share = (map.network().line(spot.travel.link).length() / danger.radius).min(1.0);
            (spot, danger.seconds * share * (1.0 - away / danger.radius))
        })
    });
    let mut tolls = BTreeMap::<_, Vec<_>>::new();
    for (spot, cost) in closed.chain(feared) {
        tolls.entry(spot.travel).or_default().push((spot.along, cost));
    }
    tolls
}

enum Move {
    Stop(RoadSpot),
    Turn(Travel),
}

fn turn_cost(angle: f32) -> f32 {
    let right_angles = angle / std::f32::consts::FRAC_PI_2;
    RIGHT_ANGLE_TURN_S * right_angles * right_angles * right_angles
}
