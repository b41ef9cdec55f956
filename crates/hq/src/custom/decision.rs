//! What a host's strategy returns.

use bevy_ecs::prelude::*;
use dragnet_signals::core::{Reason, Refusal, SimWorld, StableId};
use dragnet_signals::{Duty, Order};
use dragnet_view::BeliefView;
use glam::Vec2;

use crate::units::Unit;
use crate::{Assignment, Briefing, Purpose, Why};

const MAX_LOOP_POINTS: usize = 64;

/// An order for the unit of some name. Points are x and z.
///
/// HQ repeats it until it is answered, and sends nothing to a unit that is on that very order.
/// One that cannot be given is an `action.refused` in the journal.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub(super) unit: String,
    order: Option<Order>,
    /// A belief, and the report that it came by.
    cause: Option<(u64, u64)>,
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

    /// Have no task, and go back to any standing order.
    pub fn release(unit: &str) -> Self {
        Self { unit: unit.to_owned(), order: None, cause: None }
    }

    /// Names the belief that it is for. The journal then gives its report, and the unit is among its searchers.
    pub fn because_of(self, belief: &BeliefView) -> Self {
        Self { cause: Some((belief.id, belief.report)), ..self }
    }

    fn order(unit: &str, order: Order) -> Self {
        Self { order: Some(order), ..Self::release(unit) }
    }

    pub(super) fn checked(&self, world: &World) -> Result<crate::Decision, Refusal> {
        let name = &self.unit;
        let known = world.labelled(name).and_then(|it| world.id_of(it).zip(world.get::<Unit>(it)));
        let (id, Unit(status)) = known.ok_or_else(|| {
            Reason::UnknownName.because(format!("HQ has heard from no unit named {name:?}"))
        })?;
        let Some(order) = self.order.clone() else { return Ok(crate::Decision::Release(id)) };
        if !matches!(status.duty, Duty::Unit { takes_tasks: true, .. }) {
            return Err(Reason::Unable.because(format!("{name} takes no tasks")));
        }
        let (points, Briefing { map, .. }) = (order.points(), world.resource());
        if matches!(order, Order::Patrol { .. }) && !(2..=MAX_LOOP_POINTS).contains(&points.len()) {
            let fault = format!("a loop has 2 to {MAX_LOOP_POINTS} points, not {}", points.len());
            return Err(Reason::Invalid.because(fault));
        }
        if let Some(at) = points.iter().find(|&&at| !map.contains(at)) {
            return Err(Reason::Invalid.because(format!("({}, {}) is off the map", at.x, at.y)));
        }
        let purpose = self.cause.map_or(Purpose::Unit(id), |it| Purpose::Belief(StableId(it.0)));
        let (why, report) = (Why::Strategy, self.cause.map(|it| it.1));
        Ok(crate::Decision::Assign(id, Assignment { order, purpose, why, report }))
    }
}
