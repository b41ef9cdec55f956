//! Lays a timed path over ground that a man could cross.

use glam::Vec2;

use crate::country::{Country, EFFORT_STEPS_PER_M, Flood, Graph, Node};
use crate::track::Track;

/// No belief on foot lasts much longer than this.
pub(super) const LONGEST_S: f32 = 1800.0;
/// A journey is followed for longer, to learn where it would come in to its objective.
const FOLLOWED_S: f32 = 2.0 * LONGEST_S;
/// A straight walk is timed in stretches of this length, so that hills slow it where they are.
const STRETCH_M: f32 = 400.0;
/// Where water bars his way he tries these turns, in radians, for this far.
const SWERVES: [f32; 6] = [0.5, -0.5, 1.0, -1.0, 1.6, -1.6];
const SWERVE_M: f32 = 120.0;
/// A way through a graph keeps one in so many of its nodes, where the short cut is dry.
const NODES_PER_STRETCH: usize = 3;
const MOST_POINTS: usize = 70;

pub(super) struct Traveller<'a> {
    pub country: &'a Country,
    pub track: Track,
    /// On foot and on the level.
    pub speed: f32,
    /// The work done so far.
    pub steps: usize,
    points: usize,
}

impl<'a> Traveller<'a> {
    pub fn new(country: &'a Country, from: Vec2, speed: f32) -> Self {
        Self { country, track: Track::from(from), speed, steps: 0, points: 0 }
    }

    pub fn at(&self) -> Vec2 {
        self.track.end()
    }

    pub fn is_done(&self) -> bool {
        self.track.seconds() >= FOLLOWED_S || self.points >= MOST_POINTS
    }

    /// Keeps to a heading as far as the ground allows.
    pub fn walk_on(&mut self, heading: Vec2, mut metres: f32) {
        while metres > 0.0 && !self.is_done() {
            let (from, length) = (self.at(), metres.min(STRETCH_M));
            let swerves = [0.0]
                .into_iter()
                .chain(SWERVES)
                .map(|turn| Vec2::from_angle(turn).rotate(heading) * SWERVE_M.min(length));
            let Some(step) = [heading * length]
                .into_iter()
                .chain(swerves)
                .find(|&step| self.step_to(from + step))
            else {
                return;
            };
            metres -= step.length().max(SWERVE_M);
        }
    }

    /// Goes straight to a point if the whole line is dry, and says whether it is.
    pub fn walk_straight_to(&mut self, to: Vec2) -> bool {
        let (from, mut efforts) = (self.at(), Vec::new());
        let stretches = (from.distance(to) / STRETCH_M).ceil().max(1.0);
        let point = |stretch: u32| from.lerp(to, stretch as f32 / stretches);
        for stretch in 1..=stretches as u32 {
            let Some(effort) = self.effort(point(stretch - 1), point(stretch)) else {
                return false;
            };
            efforts.push((point(stretch), effort));
        }
        efforts.into_iter().for_each(|(end, effort)| self.push(end, effort / self.speed));
        true
    }

    /// Follows a flood of the walks until he is about so far `short` of its source, the `goal`.
    /// Unless he `keeps_to_it`, he cuts straight there as soon as he can.
    pub fn walk_down(&mut self, flood: &Flood, (goal, short): (Vec2, f32), keeps_to_it: bool) {
        let walks = &self.country.walks;
        let way: Vec<Vec2> = flood
            .way_back(walks.node_in(flood, self.at()))
            .skip(1)
            .map(|it| walks.graph.point(it))
            .collect();
        for stretch in way.chunks(NODES_PER_STRETCH) {
            let end = goal.move_towards(self.at(), short);
            let is_there = short > 0.0 && self.at().distance(end) <= SWERVE_M;
            if self.is_done() || is_there || (!keeps_to_it && self.walk_straight_to(end)) {
                return;
            }
            if !self.step_to(stretch[stretch.len() - 1]) {
                stretch.iter().for_each(|&to| self.push(to, self.at().distance(to) / self.speed));
            }
        }
    }

    /// Drives through nodes of the roads, at a share of a unit's speed.
    pub fn drive(&mut self, graph: &Graph, way: &[Node], pace: f32) {
        let seconds = |pair: &[Node]| {
            graph.edges(pair[0]).iter().find(|it| it.0 == pair[1]).map_or(0.0, |it| it.1)
        };
        let mut since_last = 0.0;
        for (index, pair) in way.windows(2).enumerate() {
            since_last += seconds(pair) / pace;
            if index + 2 == way.len() || graph.point(pair[1]).distance(self.at()) >= SWERVE_M {
                self.track.push(graph.point(pair[1]), std::mem::take(&mut since_last));
            }
        }
        self.steps += 20 * way.len();
    }

    fn step_to(&mut self, to: Vec2) -> bool {
        self.effort(self.at(), to).map(|effort| self.push(to, effort / self.speed)).is_some()
    }

    fn effort(&mut self, from: Vec2, to: Vec2) -> Option<f32> {
        self.steps += (from.distance(to) * EFFORT_STEPS_PER_M) as usize;
        self.country.patches.effort(from, to)
    }

    fn push(&mut self, to: Vec2, seconds: f32) {
        self.points += 1;
        self.track.push(to, seconds);
    }
}
