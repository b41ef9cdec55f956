//! What is particular to each kind of order. All else is the same for them all.

use dragnet_signals::Order;
use glam::Vec2;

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
    /// A plugin leads it, and says when it is done.
    Custom,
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
            Order::Custom { .. } => (Work::Custom, true, "working"),
            Order::Track { .. } => (Work::Custom, true, "tracking"),
            Order::Comb { .. } => (Work::Custom, true, "combing"),
            Order::Ambush { .. } => (Work::Custom, true, "lying in wait"),
            Order::Illuminate { .. } => (Work::Custom, false, "illuminating"),
        };
        Self { work, needs_riders, chases: matches!(order, Order::Pursue { .. }), word }
    }
}
