//! What is particular to each kind of order. All else is the same for them all.

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal};
use dragnet_forces::{FieldRules, InfantryRules};
use dragnet_movement::{cheapest, rings};
use dragnet_perception::Sight;
use dragnet_physics::Ground;
use dragnet_signals::Order;
use glam::Vec2;

use crate::block::blocking_spot;
use crate::rules::UnitRules;
use crate::task::{Giver, Task};

/// A unit watches from no further than this from the point.
const VANTAGE_RINGS_M: [f32; 3] = [0.0, 15.0, 30.0];
/// In choosing a spot to watch from, a metre of height is worth this many of walking.
const HEIGHT_WORTH: f32 = 10.0;
const BLIND_COST: f32 = 1_000.0;

#[derive(Clone, Copy)]
pub(crate) struct Manner {
    pub work: Work,
    /// Whether the riders get out even where the vehicles can get to the goal.
    pub needs_riders: bool,
    /// Whether those on foot run, and the goal follows an escapee who is in sight.
    pub chases: bool,
    /// What a status calls the work.
    pub word: &'static str,
}

/// What a unit does at its goal.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Work {
    Stay,
    /// It looks all round for a while, and the order is done.
    Search,
    Guard,
    Face(Vec2),
    Block,
    GoOn,
}

impl Manner {
    pub fn of(order: &Order) -> Self {
        let (work, needs_riders, word) = match *order {
            Order::MoveTo { .. } => (Work::Stay, false, "waiting"),
            Order::Search { .. } | Order::Pursue { .. } => (Work::Search, true, "searching"),
            Order::Watch { over, .. } => (Work::Face(over), true, "watching"),
            Order::Block { .. } => (Work::Block, true, "blocking"),
            Order::Garrison { .. } => (Work::Guard, true, "guarding"),
            Order::Patrol { .. } => (Work::GoOn, false, "patrolling"),
        };
        Self { work, needs_riders, chases: matches!(order, Order::Pursue { .. }), word }
    }
}

/// The speed of those on foot. They run in a pursuit, and hurry wherever HQ sends them to hunt.
pub(crate) fn pace_of(world: &World, task: &Task) -> f32 {
    let (manner, walk) = (Manner::of(&task.order), world.resource::<FieldRules>().patrol_speed);
    match task.giver {
        _ if manner.chases => world.resource::<InfantryRules>().speed,
        Giver::Hq if manner.work != Work::Guard => walk * world.resource::<UnitRules>().haste,
        _ => walk,
    }
}

/// The spot to make for, for one of an order's points.
pub(crate) fn goal_of(world: &World, order: &Order, point: usize) -> Result<Vec2, Refusal> {
    let at = order.points().get(point).copied();
    let at = at.ok_or_else(|| Reason::Invalid.because("the order has no point"))?;
    match order {
        Order::Block { .. } => blocking_spot(world, at),
        Order::Watch { from: None, .. } => Ok(vantage(world, at).unwrap_or(at)),
        _ => Ok(at),
    }
}

/// The highest spot beside a point that has a view of it.
fn vantage(world: &World, over: Vec2) -> Option<Vec2> {
    let cost = |at: Vec2| {
        let blindness = if Sight::of(world).are_in_view(at, over) { 0.0 } else { BLIND_COST };
        at.distance(over) + blindness - HEIGHT_WORTH * world.resource::<Ground>().0.on_top(at).y
    };
    cheapest(world, rings(over, &VANTAGE_RINGS_M), cost)
}
