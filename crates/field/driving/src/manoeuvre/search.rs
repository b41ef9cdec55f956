//! Hybrid A*: a search over short arcs, forwards and in reverse, that keeps one stance to a cell.

use std::collections::{BTreeSet, VecDeque};
use std::task::Poll;

use dragnet_map::Frontier;

use super::arc::{ARC_M, Arc};
use super::bearing::Bearing;
use super::surroundings::Surroundings;
use crate::cab::Cab;
use crate::footing::footing;
use crate::footprint::Stance;
use crate::steering::curvature_through;

const CELL_M: f32 = 0.5;
const CELL_RAD: f32 = std::f32::consts::TAU / 72.0;
/// Shares of full lock. The rest is kept for correcting errors.
const LOCKS: [f32; 5] = [-0.88, -0.4, 0.0, 0.4, 0.88];
/// Trusting the estimate too much makes searches far shorter, and ways little longer.
const GREED: f32 = 2.2;
/// Costs, in metres of driving forwards on pavement.
const REVERSE_COST: f32 = 0.4;
const GEAR_CHANGE_COST: f32 = 3.0;
const LOCK_CHANGE_COST: f32 = 0.5;
const UNPAVED_COST: f32 = 0.6;
const STRAIN_COST: f32 = 1.0;
/// On its way out of a bad spot, a vehicle may be strained this much more than it is now.
const STRAIN_SLACK: f32 = 0.05;
const MAX_BACKING_M: f32 = 25.0;
const OVERSHOOT_M: f32 = 0.5;

/// Where a search should lead.
pub(super) trait Aim: Send + Sync {
    /// How far from its course the vehicle may go.
    fn leeway(&self) -> f32;
    /// The most stances that are judged.
    fn budget(&self) -> usize;
    fn is_met(&self, bearing: Bearing, cab: &Cab) -> bool;
    /// The shift to make for at some progress.
    fn lane_at(&self, progress: f32) -> f32;
    /// Roughly the metres that are left to drive.
    fn estimate(&self, bearing: Bearing, cab: &Cab) -> f32;
}

#[derive(Clone, Copy)]
struct Node {
    stance: Stance,
    bearing: Bearing,
    /// Until the node is judged, these are its parent's.
    height: f32,
    strain: f32,
    cost: f32,
    parent: usize,
    /// Of the arc that led here.
    lock: f32,
    gear: f32,
}

pub(super) struct Search {
    goal: Box<dyn Aim>,
    /// The first is the start.
    nodes: Vec<Node>,
    open: Frontier,
    closed: BTreeSet<[i32; 3]>,
    stances_left: usize,
}

impl Search {
    pub fn new(surroundings: &Surroundings, goal: Box<dyn Aim>) -> Self {
        let cab = surroundings.cab;
        let (stance, height) = (cab.stance(), cab.motion.position.y);
        let bearing = Bearing::of(stance, cab.progress, cab);
        let strain = surroundings.judge(stance, height).map_or(f32::MAX, |footing| footing.strain);
        let start =
            Node { stance, bearing, height, strain, cost: 0.0, parent: 0, lock: 0.0, gear: 0.0 };
        let (open, closed) = Default::default();
        let mut search =
            Self { stances_left: goal.budget(), goal, nodes: vec![start], open, closed };
        search.expand(start, 0, cab);
        search
    }

    /// Judges the most promising stance. It is ready with `None` if there is no way.
    pub fn try_next(&mut self, surroundings: &Surroundings) -> Poll<Option<VecDeque<Arc>>> {
        let (cab, start) = (surroundings.cab, self.nodes[0]);
        let mut unjudged =
            std::iter::from_fn(|| self.open.pop()).map(|(_, index, ())| index as usize);
        let next =
            unjudged.find(|&it| !self.closed.contains(&cell(self.nodes[it].stance, start.stance)));
        let Some(index) = next.filter(|_| self.stances_left > 0) else { return Poll::Ready(None) };
        self.stances_left -= 1;
        let (mut node, arc) = (self.nodes[index], arc_to(index, &self.nodes, cab));
        let is_barred = surroundings.grazes(&arc, node.height)
            || (node.parent == 0 && surroundings.bars_start(&arc));
        let most_strain = if node.strain > 1.0 { start.strain + STRAIN_SLACK } else { 1.0 };
        let footing = (!is_barred).then(|| surroundings.judge(node.stance, node.height)).flatten();
        let Some(footing) = footing.filter(|it| it.strain <= most_strain) else {
            return Poll::Pending;
        };
        if node.gear > 0.0 && footing.strain <= 1.0 && self.goal.is_met(node.bearing, cab) {
            return Poll::Ready(Some(arcs_to(index, &self.nodes, cab)));
        }
        self.closed.insert(cell(node.stance, start.stance));
        (node.height, node.strain) = (footing.height, footing.strain);
        node.cost += UNPAVED_COST * footing.unpaved + STRAIN_COST * node.strain * node.strain;
        self.expand(node, index, cab);
        Poll::Pending
    }

    fn expand(&mut self, node: Node, index: usize, cab: &Cab) {
        let (goal, start) = (&*self.goal, self.nodes[0].bearing);
        let leeway = goal.leeway().max(start.offset.abs() + 1.0);
        // Nobody stops on the dot, so a change of gear needs sound ground a little further on.
        let overshoot = node.stance.advance(0.0, node.gear * OVERSHOOT_M);
        let can_stop = index == 0
            || footing(cab, overshoot, node.height)
                .is_ok_and(|it| it.strain <= node.strain.max(1.0));
        for next in successors(&node, index, goal, cab) {
            if (can_stop || next.gear == node.gear)
                && next.bearing.offset.abs() <= leeway
                && next.bearing.progress > start.progress - MAX_BACKING_M
            {
                let total = next.cost + GREED * goal.estimate(next.bearing, cab);
                self.open.push(total, self.nodes.len() as u32, ());
                self.nodes.push(next);
            }
        }
    }
}

fn cell(stance: Stance, start: Stance) -> [i32; 3] {
    let at = ((stance.at - start.at) / CELL_M).round().as_ivec2();
    [at.x, at.y, (stance.heading.to_angle() / CELL_RAD).round() as i32]
}

fn successors(node: &Node, parent: usize, goal: &dyn Aim, cab: &Cab) -> impl Iterator<Item = Node> {
    // One arc aims at the lane, which threads gaps that the fixed locks would miss.
    let ahead = node.bearing.progress + 4.0 * ARC_M;
    let aim = node.stance.to_local(cab.on_course(ahead, goal.lane_at(node.bearing.progress)).at);
    let aimed = (curvature_through(aim) / cab.chassis.max_curvature).clamp(LOCKS[0], LOCKS[4]);
    let fixed = [1.0, -1.0].into_iter().flat_map(|gear| LOCKS.map(|lock| (lock, gear)));
    [(aimed, 1.0)].into_iter().chain(fixed).map(move |(lock, gear): (f32, f32)| {
        let stance = node.stance.advance(lock * cab.chassis.max_curvature, gear * ARC_M);
        let change = match gear * node.gear {
            ..0.0 => GEAR_CHANGE_COST,
            kept => kept * LOCK_CHANGE_COST * (lock - node.lock).abs(),
        };
        let cost = node.cost + ARC_M + change + if gear < 0.0 { REVERSE_COST } else { 0.0 };
        let bearing = Bearing::of(stance, node.bearing.progress, cab);
        Node { stance, bearing, cost, parent, lock, gear, ..*node }
    })
}

fn arcs_to(mut index: usize, nodes: &[Node], cab: &Cab) -> VecDeque<Arc> {
    let mut arcs = VecDeque::new();
    while index > 0 {
        arcs.push_front(arc_to(index, nodes, cab));
        index = nodes[index].parent;
    }
    arcs
}

fn arc_to(index: usize, nodes: &[Node], cab: &Cab) -> Arc {
    let Node { parent, lock, gear, .. } = nodes[index];
    Arc { from: nodes[parent].stance, curvature: lock * cab.chassis.max_curvature, gear }
}
