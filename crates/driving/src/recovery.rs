//! Backs a vehicle up when it cannot go on as it stands.

use dragnet_core::{TICK_S, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

const STUCK_TICKS: u32 = 3 * TICKS_PER_SECOND as u32;
const BACKING_M: f32 = 6.0;
const BACKING_TICKS: u32 = 8 * TICKS_PER_SECOND as u32;
pub(crate) const BACKING_SPEED: f32 = 1.5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Recovery {
    Watching { stuck: u32 },
    Backing { ticks: u32, metres: f32 },
}

impl Recovery {
    pub const FRESH: Self = Self::Watching { stuck: 0 };

    /// Advances one tick, and says whether to reverse.
    pub fn update(&mut self, is_stuck: bool, has_room_behind: bool, speed: f32) -> bool {
        *self = match *self {
            Self::Watching { .. } if !is_stuck => Self::FRESH,
            Self::Watching { stuck } if stuck >= STUCK_TICKS && has_room_behind => {
                Self::Backing { ticks: 0, metres: 0.0 }
            }
            Self::Watching { stuck } => Self::Watching { stuck: stuck.saturating_add(1) },
            Self::Backing { ticks, metres }
                if ticks < BACKING_TICKS && metres < BACKING_M && has_room_behind =>
            {
                Self::Backing { ticks: ticks + 1, metres: metres - speed * TICK_S }
            }
            Self::Backing { .. } => Self::FRESH,
        };
        matches!(self, Self::Backing { .. })
    }
}
