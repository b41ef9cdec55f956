//! The order that a unit is on, and how far it has got with it.

use std::collections::BTreeSet;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, Ticks};
use dragnet_signals::Order;
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Task>("task").init_resource::<CustomOrders>();
}

/// The names of the orders that plugins have added. It follows from the setup, and so is no state.
#[derive(Resource, Default)]
pub struct CustomOrders(pub BTreeSet<String>);

/// Beside a unit.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Task {
    pub order: Order,
    pub giver: Giver,
    /// Which of the order's points it is making for, and the spot that it has chosen for that.
    pub point: usize,
    pub goal: Vec2,
    pub step: Step,
    /// How often its vehicles have set off for this goal.
    pub drives: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Giver {
    Hq,
    StandingOrder,
    /// It is the unit's own way of passing the time.
    Nobody,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Step {
    /// The vehicles brake. Then the riders walk, unless the vehicles are to turn round.
    Stopping {
        will_drive: bool,
    },
    Boarding {
        until: Ticks,
    },
    /// `left` is what the vehicles had yet to drive when they last made headway.
    Driving {
        left: f32,
        since: Ticks,
        is_fetching: bool,
    },
    Walking,
    /// It has arrived, and those on foot get off the road.
    Spreading,
    Working {
        until: Ticks,
    },
    Blocking(Gate),
    /// It looks for a route, and meanwhile goes on as it was. `from` is where it was when it began.
    Routing {
        from: Vec2,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Gate {
    Closing,
    Closed,
    Open { until: Ticks },
}

impl Step {
    /// Work that has no end of its own.
    pub const UNTIL_TOLD: Self = Self::Working { until: Ticks(u64::MAX) };
}

impl Task {
    /// The point that it was given, which the journal and HQ go by.
    pub fn given_point(&self) -> Vec2 {
        self.order.points().get(self.point).copied().unwrap_or(self.goal)
    }

    pub fn is_travelling(&self) -> bool {
        !matches!(self.step, Step::Spreading | Step::Working { .. } | Step::Blocking(_))
    }
}
