//! What a strategy returns.

use dragnet_signals::Order;
use dragnet_signals::core::StableId;
use dragnet_view::BeliefView;
use glam::Vec2;

use crate::{Assignment, Purpose, Why};

/// An order for the unit of some name. Points are x and z.
///
/// HQ repeats it until it is answered, and sends nothing to a unit that is on that very order.
/// One that cannot be given is an `action.refused` in the journal.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub(crate) unit: String,
    pub(crate) change: Change,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    /// With no purpose, the task is for the unit itself.
    Assign {
        order: Order,
        purpose: Option<Purpose>,
        why: Why,
        report: Option<u64>,
    },
    Release,
    Split {
        keeps: usize,
    },
    Flare {
        at: Vec2,
        report: Option<u64>,
    },
}

impl Decision {
    /// Go there, and wait.
    pub fn move_to(unit: &str, at: [f32; 2]) -> Self {
        Self::order(unit, Order::MoveTo { at: at.into() })
    }

    /// Go there and look round on foot, once.
    pub fn search(unit: &str, at: [f32; 2]) -> Self {
        Self::order(unit, Order::Search { at: at.into() })
    }

    /// Keep watch over a place, from the best spot beside it.
    pub fn watch(unit: &str, over: [f32; 2]) -> Self {
        Self::order(unit, Order::Watch { from: None, over: over.into() })
    }

    /// Block the road there.
    pub fn block(unit: &str, at: [f32; 2]) -> Self {
        Self::order(unit, Order::Block { at: at.into() })
    }

    /// Stand guard there, on foot.
    pub fn garrison(unit: &str, at: [f32; 2]) -> Self {
        Self::order(unit, Order::Garrison { at: at.into() })
    }

    /// Go round 2 to 64 points, again and again.
    pub fn patrol(unit: &str, points: impl IntoIterator<Item = [f32; 2]>) -> Self {
        Self::order(unit, Order::Patrol { points: points.into_iter().map(Vec2::from).collect() })
    }

    /// Hurry there, and follow any escapee who comes into sight.
    pub fn pursue(unit: &str, at: [f32; 2]) -> Self {
        Self::order(unit, Order::Pursue { at: at.into() })
    }

    /// Have its dog cast for a trail there, and follow it.
    pub fn track(unit: &str, at: [f32; 2]) -> Self {
        Self::order(unit, Order::Track { at: at.into() })
    }

    /// Go there in line abreast. Units near each other that get the same point make one line.
    pub fn comb(unit: &str, at: [f32; 2]) -> Self {
        Self::order(unit, Order::Comb { at: at.into() })
    }

    /// Lie in wait there with no light: in a line across the way that it is `facing`, or else in a knot.
    pub fn ambush(unit: &str, at: [f32; 2], facing: Option<[f32; 2]>) -> Self {
        let facing = facing.and_then(|it| Vec2::from(it).try_normalize());
        Self::order(unit, Order::Ambush { at: at.into(), facing })
    }

    /// Light the place with a flare or a searchlight, once.
    pub fn illuminate(unit: &str, at: [f32; 2]) -> Self {
        Self::order(unit, Order::Illuminate { at: at.into() })
    }

    /// Go there, and work as the plugin that added the order of that name says. A unit ignores an unknown one.
    pub fn custom(unit: &str, order: &str, at: [f32; 2]) -> Self {
        Self::order(unit, Order::Custom { name: order.to_owned(), at: at.into() })
    }

    /// Any order, with what it is for and the reason that the journal gives.
    pub fn assign(unit: &str, Assignment { order, purpose, why, report }: Assignment) -> Self {
        Self::new(unit, Change::Assign { order, purpose: Some(purpose), why, report })
    }

    /// Have no task, and go back to any standing order.
    pub fn release(unit: &str) -> Self {
        Self::new(unit, Change::Release)
    }

    /// Keep the task and so many men. The rest become a unit of their own. It is sent only once.
    pub fn split(unit: &str, keeps: usize) -> Self {
        Self::new(unit, Change::Split { keeps })
    }

    /// Keep the task, and fire a flare towards a point. It is sent only once. `report` is the radio message that gave cause for it.
    pub fn flare(unit: &str, at: [f32; 2], report: Option<u64>) -> Self {
        Self::new(unit, Change::Flare { at: at.into(), report })
    }

    /// Names the belief that it is for. The journal then gives its report, and the unit is among its searchers.
    pub fn because_of(mut self, belief: &BeliefView) -> Self {
        if let Change::Assign { purpose, report, .. } = &mut self.change {
            (*purpose, *report) = (Some(Purpose::Belief(StableId(belief.id))), Some(belief.report));
        }
        self
    }

    /// Whether it gives a task to the unit of that name.
    pub fn assigns(&self, unit: &str) -> bool {
        matches!(self.change, Change::Assign { .. }) && self.unit == unit
    }

    fn order(unit: &str, order: Order) -> Self {
        Self::new(unit, Change::Assign { order, purpose: None, why: Why::Strategy, report: None })
    }

    fn new(unit: &str, change: Change) -> Self {
        Self { unit: unit.to_owned(), change }
    }
}
