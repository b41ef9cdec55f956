//! What HQ means a unit to be doing, and why.

use bevy_ecs::prelude::*;
use dragnet_signals::core::{StableId, Ticks};
use dragnet_signals::{CommandId, Directive, Duty, Order, Status};
use serde::{Deserialize, Serialize};

/// What a task is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Belief(StableId),
    /// By its index in the briefing.
    Objective(usize),
    /// A unit that has fallen silent.
    Unit(StableId),
}

/// The reason for a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Why {
    Check,
    Sweep,
    Guard,
    InSight,
    CutOff,
    Comb,
    CloseIn,
    SilentUnit,
    SpareMen,
    NotNeeded,
    Contact,
    ContactOver,
    /// The strategy gave no other reason.
    Strategy,
    Scent,
    LightUp,
    Overdue,
}

impl Why {
    /// As the journal gives them, in the order of the variants.
    pub const WORDS: &[&str] = &[
        "check",
        "sweep",
        "guard",
        "in_sight",
        "cut_off",
        "comb",
        "close_in",
        "silent_unit",
        "spare_men",
        "not_needed",
        "contact",
        "contact_over",
        "strategy",
        "scent",
        "light_up",
        "overdue",
    ];

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }
}

/// A task as a strategy gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    pub order: Order,
    pub purpose: Purpose,
    pub why: Why,
    /// The radio message that gave cause for it.
    pub report: Option<u64>,
}

/// What HQ means a unit to be doing.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Task {
    pub purpose: Purpose,
    pub directive: Directive,
    pub report: Option<u64>,
    pub why: Why,
    /// Whether the unit has reported its end, or that it found no way.
    pub is_done: bool,
    /// The first command that gave it. Any later one is a repeat.
    pub(crate) command: CommandId,
    pub(crate) last_issued: Ticks,
}

/// On a unit: the objectives that it has found no way to.
#[derive(Component, Default, Serialize, Deserialize)]
pub(crate) struct Barred(pub Vec<Purpose>);

impl Task {
    pub(crate) fn is_answered_by(&self, status: &Status) -> bool {
        self.is_done || matches!(status.duty, Duty::Unit { command, .. } if command >= self.command)
    }

    pub fn order(&self) -> Option<&Order> {
        if let Directive::Order(order) = &self.directive { Some(order) } else { None }
    }
}
