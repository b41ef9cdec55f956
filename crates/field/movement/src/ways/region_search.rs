//! A* from region to region, for a whole walk. It can stop after any number of steps, and go on later.
//!
//! A second search floods back from the goal. Where that is shut in, the flood soon ends, which spares
//! a search of the whole map. The goal is then moved towards the start.

use bevy_platform::collections::{HashMap, HashSet};
use dragnet_map::{Frontier, samples};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::legs::{LEG_M, Stop};
use crate::footpaths::Footpaths;
use crate::means::Means;
use crate::stepping::{Gates, ground_at};
use crate::tiles::{FINE_M, Region, TILE_M, cell_of};

/// A plain tile takes one step, and any other this many, whether or not its regions are known yet.
const TILE_STEPS: u32 = 48;
/// The most that one search takes, before it settles for the nearest that it got.
const MOST_STEPS: u32 = 400_000;
/// Trusting the straight line a little too much makes searches far shorter, and ways little longer.
const GREED: f32 = 1.3;
/// The farthest that a start is looked for from inside a building, and a spot to act from round a goal.
const LOOKING_M: f32 = 30.0;

/// What a way is wanted for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Errand {
    pub from: Vec2,
    pub to: Vec2,
    /// The heights of the two ends. With none, the start is on top and the goal on any level.
    pub heights: [Option<f32>; 2],
    /// If the goal itself cannot be reached, any spot this near it with nothing between will do.
    pub within: f32,
    pub means: Means,
}

impl Errand {
    pub fn new(from: Vec3, to: Vec2, means: Means) -> Self {
        Self { from: from.xz(), to, heights: [Some(from.y), None], within: 0.0, means }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Way {
    /// The end of each leg. Where there is no way, the last is a try from as near as there is one.
    pub legs: Vec<Vec2>,
    pub arrives: bool,
    /// Roughly, and with the tolls of gates and fences.
    pub metres: f32,
    /// The locked gates that it passes, by their indices among the map's.
    pub locks: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    region: Region,
    stop: Stop,
    parent: Option<u32>,
}

#[derive(Debug)]
enum Phase {
    /// It has gone straight for the goal as far as this.
    Straight(Vec3),
    Exploring,
    Done(Way),
}

#[derive(Debug)]
pub(super) struct RegionSearch {
    errand: Errand,
    start: Vec3,
    phase: Phase,
    steps: u32,
    /// How many it had taken when it began its latest piece of work.
    steps_before: u32,
    /// Each that has been offered. The frontier numbers them by their places here.
    nodes: Vec<Node>,
    frontier: Frontier,
    reached: HashMap<Region, u32>,
    nearest: Option<u32>,
    goal: Goal,
}

/// The regions at which the search may end, and the flood from them.
#[derive(Debug, Default)]
struct Goal {
    /// Each with the point to end at.
    ends: Vec<(Region, Vec2)>,
    /// How often it has been moved. Once leaves it within reach.
    moves: u32,
    /// How far back towards the start it has got.
    fallback: Vec2,
    flooded: HashSet<Region>,
    flood: Frontier<Region>,
    /// It has met the search, or could tell it no more.
    is_flood_over: bool,
}

impl RegionSearch {
    pub fn new(footpaths: &Footpaths, errand: Errand) -> Self {
        let (map, from) = (footpaths.map(), errand.from);
        let start =
            errand.heights[0].map_or_else(|| map.on_top(from), |y| Vec3::new(from.x, y, from.y));
        let (nodes, frontier, reached) = Default::default();
        let goal = Goal { fallback: errand.to, ..Goal::default() };
        Self {
            errand,
            start,
            phase: Phase::Straight(start),
            steps: 0,
            steps_before: 0,
            nodes,
            frontier,
            reached,
            nearest: None,
            goal,
        }
    }

    /// Goes on until it has taken `steps` in all, and gives the way if so many find it.
    /// The answer is the same whatever earlier calls asked for, even if that was more.
    pub fn advance(&mut self, footpaths: &Footpaths, steps: u32) -> Option<&Way> {
        loop {
            let before = self.steps;
            match self.phase {
                Phase::Done(ref way) => return (self.steps_before < steps).then_some(way),
                _ if self.steps >= steps => return None,
                Phase::Straight(at) => self.go_straight(footpaths, at),
                Phase::Exploring => {
                    self.flood_back(footpaths);
                    self.explore(footpaths);
                }
            }
            self.steps_before = before;
        }
    }

    fn go_straight(&mut self, footpaths: &Footpaths, from: Vec3) {
        let Errand { to, heights, .. } = self.errand;
        let next = from.xz().move_towards(to, TILE_M);
        let is_plain = footpaths.is_plain_between(from.xz(), next);
        self.steps += if is_plain { 1 } else { TILE_STEPS / 8 };
        let arrival = if is_plain {
            Some(footpaths.map().on_top(next))
        } else {
            footpaths.cross(Gates::Shut, from, next)
        };
        let is_level = |at: Vec3| {
            heights[1]
                .is_none_or(|y| at.distance(ground_at(footpaths.map(), Vec3::Y * y, to)) < 1.0)
        };
        match arrival {
            Some(at) if next != to && self.steps < MOST_STEPS => self.phase = Phase::Straight(at),
            Some(at) if next == to && is_level(at) => {
                let (legs, metres) =
                    (samples(self.errand.from, to, LEG_M).collect(), self.errand.from.distance(to));
                self.phase = Phase::Done(Way { legs, arrives: true, metres, locks: Vec::new() });
            }
            _ => self.begin_exploring(footpaths),
        }
    }

    fn begin_exploring(&mut self, footpaths: &Footpaths) {
        let (start, to) = (self.start, self.errand.to);
        let mut regions = footpaths.regions_at(start);
        if regions.is_empty() {
            // He is in a building, in deep water or on a cliff.
            let mut spots: Vec<_> =
                cells_near(start.xz(), LOOKING_M).flat_map(|it| footpaths.spots_in(it)).collect();
            spots.sort_by(|a, b| a.at.distance(start).total_cmp(&b.at.distance(start)));
            let way_out = spots
                .iter()
                .take(200)
                .find(|it| footpaths.cross(Gates::Shut, start, it.at.xz()).is_some());
            regions.extend(way_out.or(spots.first()).map(|spot| spot.region));
        }
        for region in regions {
            self.offer(Node {
                region,
                stop: Stop { at: start, metres: 0.0, crossing: None },
                parent: None,
            });
        }
        let level =
            self.errand.heights[1].map(|y| vec![ground_at(footpaths.map(), Vec3::Y * y, to)]);
        let levels = level.unwrap_or_else(|| footpaths.levels_at(to)).into_iter();
        let firm = levels.filter(|&at| footpaths.is_footing(Gates::Shut, at));
        self.set_goal(firm.flat_map(|at| footpaths.regions_at(at)).map(|it| (it, to)).collect());
        (self.phase, self.steps) = (Phase::Exploring, self.steps + TILE_STEPS);
    }

    fn set_goal(&mut self, ends: Vec<(Region, Vec2)>) {
        for &(region, _) in &ends {
            self.goal.flooded.insert(region);
            self.goal.flood.push(0.0, 0, region);
        }
        self.goal.ends = ends;
    }

    fn flood_back(&mut self, footpaths: &Footpaths) {
        if self.goal.is_flood_over {
            return;
        }
        let Some((.., region)) = self.goal.flood.pop() else { return self.move_goal(footpaths) };
        self.goal.is_flood_over = self.reached.contains_key(&region);
        self.steps += steps_for(footpaths, region);
        for link in footpaths.links(region) {
            let toll = link
                .crossing
                .map(|it| self.errand.means.toll(footpaths.solids(), it.gate, it.can_be_cut));
            if toll != Some(None) && self.goal.flooded.insert(link.to) {
                self.goal.flood.push(footpaths.middle_of(link.to).distance(self.start), 0, link.to);
            }
        }
    }

    /// First to the spots that are within reach of it, and then back along the straight line.
    fn move_goal(&mut self, footpaths: &Footpaths) {
        let Errand { from, to, within, .. } = self.errand;
        self.goal.moves += 1;
        let cells: Vec<IVec2> = if self.goal.moves == 1 {
            cells_near(to, within.min(LOOKING_M)).collect()
        } else {
            self.goal.fallback = self.goal.fallback.move_towards(from, FINE_M);
            self.goal.is_flood_over = self.goal.fallback == from;
            vec![cell_of(self.goal.fallback)]
        };
        self.steps += 1 + cells.len() as u32 / 4;
        let mut spots: Vec<_> = cells.into_iter().flat_map(|it| footpaths.spots_in(it)).collect();
        spots.sort_by(|a, b| a.at.xz().distance(to).total_cmp(&b.at.xz().distance(to)));
        let (target, mut ends) = (footpaths.map().on_top(to), Vec::<(Region, Vec2)>::new());
        for spot in spots {
            let will_do = || {
                spot.at.xz().distance(to) <= within
                    && footpaths.solids().is_in_reach(spot.at, target)
            };
            let is_new = !self.goal.flooded.contains(&spot.region)
                && ends.iter().all(|it| it.0 != spot.region);
            if is_new && (self.goal.moves > 1 || will_do()) {
                ends.push((spot.region, spot.at.xz()));
            }
        }
        self.set_goal(ends);
    }

    fn offer(&mut self, node: Node) {
        let total = node.stop.metres + GREED * node.stop.at.xz().distance(self.errand.to);
        self.frontier.push(total, self.nodes.len() as u32, ());
        self.nodes.push(node);
    }

    fn explore(&mut self, footpaths: &Footpaths) {
        let arrival = self
            .goal
            .ends
            .iter()
            .find_map(|&(region, end)| Some((*self.reached.get(&region)?, end)));
        if let Some((node, end)) = arrival {
            return self.finish(footpaths, Some(node), Some(end).filter(|_| self.goal.moves <= 1));
        }
        // There is nowhere to search for yet.
        if self.goal.ends.is_empty() && !self.goal.is_flood_over {
            return;
        }
        let Some((_, index, ())) = self.frontier.pop().filter(|_| self.steps < MOST_STEPS) else {
            // Shut in, he may still be within reach of it.
            if self.goal.moves == 0 && self.steps < MOST_STEPS {
                self.goal.is_flood_over = true;
                return self.move_goal(footpaths);
            }
            return self.finish(footpaths, self.nearest, None);
        };
        let Node { region, stop, .. } = self.nodes[index as usize];
        if self.reached.try_insert(region, index).is_err() {
            return;
        }
        self.steps += steps_for(footpaths, region);
        let left = |node: u32| {
            footpaths.middle_of(self.nodes[node as usize].region).xz().distance(self.errand.to)
        };
        if self.nearest.is_none_or(|nearest| left(index) < left(nearest)) {
            self.nearest = Some(index);
        }
        for link in footpaths.links(region) {
            let (at, metres) = match link.crossing {
                _ if self.reached.contains_key(&link.to) => continue,
                None => (footpaths.middle_of(link.to), 0.0),
                Some(it) => {
                    match self.errand.means.toll(footpaths.solids(), it.gate, it.can_be_cut) {
                        Some(toll) => (it.sides[1], toll),
                        None => continue,
                    }
                }
            };
            let stop = Stop {
                at,
                metres: stop.metres + stop.at.distance(at) + metres,
                crossing: link.crossing,
            };
            self.offer(Node { region: link.to, stop, parent: Some(index) });
        }
    }

    /// With no `end`, it has not arrived.
    fn finish(&mut self, footpaths: &Footpaths, last: Option<u32>, end: Option<Vec2>) {
        let indices = std::iter::successors(last, |&it| self.nodes[it as usize].parent);
        let mut stops: Vec<Stop> = indices.map(|it| self.nodes[it as usize].stop).collect();
        stops.reverse();
        let last =
            stops.last().copied().unwrap_or(Stop { at: self.start, metres: 0.0, crossing: None });
        let at = end.unwrap_or_else(|| last.at.xz().move_towards(self.errand.to, LEG_M / 2.0));
        let metres = last.metres + last.at.xz().distance(at);
        stops.extend(stops.is_empty().then_some(last));
        stops.push(Stop { at: Vec3::new(at.x, last.at.y, at.y), metres, crossing: None });
        let gates = stops.iter().filter_map(|it| it.crossing?.gate);
        let locks = gates
            .filter(|&it| footpaths.solids().gate_state(it) == dragnet_map::GateState::Locked)
            .collect();
        self.phase = Phase::Done(Way {
            legs: footpaths.legs_along(&stops),
            arrives: end.is_some(),
            metres,
            locks,
        });
    }
}

fn steps_for(footpaths: &Footpaths, region: Region) -> u32 {
    if footpaths.is_plain(region.tile) { 1 } else { TILE_STEPS }
}

fn cells_near(point: Vec2, radius: f32) -> impl Iterator<Item = IVec2> {
    let (first, last) = (cell_of(point - radius), cell_of(point + radius));
    (first.y..=last.y).flat_map(move |row| (first.x..=last.x).map(move |x| IVec2::new(x, row)))
}

impl Footpaths {
    /// Finds a way at once, if that takes no more than so many steps.
    pub fn way(&self, errand: Errand, steps: u32) -> Option<Way> {
        RegionSearch::new(self, errand).advance(self, steps).cloned()
    }
}
