//! What HQ can tell a group to do.

use dragnet_core::{Reason, Ticks};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Evidence;
use crate::order::Order;

/// It only rises, over all of HQ's commands. The default is below any command's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CommandId(pub u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub id: CommandId,
    /// The unit or the convoy's crew that it is for.
    pub to: String,
    pub issued: Ticks,
    /// The last tick on which it may be obeyed.
    pub expires: Ticks,
    pub directive: Directive,
}

impl Command {
    /// Refuses a command that is no later than the `last` one heard, or has expired.
    pub fn check_not_stale(&self, last: CommandId, now: Ticks) -> Result<(), Reason> {
        match (self.id <= last, now > self.expires) {
            (true, _) => Err(Reason::Repeated),
            (_, true) => Err(Reason::Expired),
            _ => Ok(()),
        }
    }
}

/// Which vehicle of which convoy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CrewAddress {
    pub source: String,
    pub index: usize,
}

/// A hold gives gunners no position: they use their own eyes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Directive {
    Order(Order),
    /// Ends a task. The unit goes back to its standing order, or to where it was put.
    Return,
    Hold {
        crew: CrewAddress,
        on: Evidence,
        /// Where that was, for infantry who will dismount. They use it to move, never to aim.
        near: Option<Vec2>,
    },
    Resume {
        crew: CrewAddress,
        on: Evidence,
    },
    /// A unit on foot keeps so many men, and the rest become a unit of their own.
    Split {
        keeps: usize,
    },
    /// A unit fires a flare from where it is, and carries on with its task.
    Flare {
        at: Vec2,
    },
    /// Every station changes to the next channel of a list that is learnt by heart.
    ChangeChannel,
}

impl Directive {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Order(order) => order.word(),
            Self::Return => "return",
            Self::Hold { .. } => "hold",
            Self::Resume { .. } => "resume",
            Self::Split { .. } => "split",
            Self::Flare { .. } => "illuminate",
            Self::ChangeChannel => "change_channel",
        }
    }

    pub fn position(&self) -> Option<Vec2> {
        match self {
            Self::Order(order) => order.points().first().copied(),
            Self::Flare { at } => Some(*at),
            _ => None,
        }
    }
}
