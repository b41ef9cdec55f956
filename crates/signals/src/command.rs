//! What HQ can tell a group to do.

use dragnet_core::{Reason, Ticks};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Evidence;

/// It only rises, over all of HQ's commands. The default is below any command's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CommandId(pub u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    pub id: CommandId,
    /// The group that it is for.
    pub to: String,
    pub issued: Ticks,
    /// The last tick on which it may be obeyed.
    pub expires: Ticks,
    pub directive: Directive,
}

impl Command {
    /// Refuses a command that is no later than the `last` one heard, or has expired.
    pub fn check_currency(&self, last: CommandId, now: Ticks) -> Result<(), Reason> {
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
    Search {
        at: Vec2,
    },
    Garrison {
        at: Vec2,
    },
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
}

impl Directive {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Search { .. } => "search",
            Self::Garrison { .. } => "garrison",
            Self::Hold { .. } => "hold",
            Self::Resume { .. } => "resume",
        }
    }

    pub fn position(&self) -> Option<Vec2> {
        match self {
            Self::Search { at } | Self::Garrison { at } => Some(*at),
            Self::Hold { .. } | Self::Resume { .. } => None,
        }
    }
}
