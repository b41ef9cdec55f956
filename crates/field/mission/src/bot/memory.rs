//! What a bot remembers from one glance to the next.

use std::collections::{BTreeSet, VecDeque};

use bevy_ecs::prelude::*;
use dragnet_core::{Seconds, StableId, Ticks};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::way::Way;

/// What the bots agreed before they broke out: how far to each side of the straight line to bear,
/// for one objective and then the next.
#[derive(Resource, Serialize, Deserialize)]
pub(super) struct EscapePlan(pub Option<[f32; 2]>);

#[derive(Component, Default, Serialize, Deserialize)]
pub struct Bot {
    /// The objectives that he knows to be over.
    pub(super) closed: BTreeSet<usize>,
    pub(super) doing: Doing,
    pub(super) way: Way,
    pub(super) hid_from_guards: u8,
    /// What he has been to for ammunition or for a ride, and comrades whom he has given up.
    pub(super) searched: Vec<StableId>,
    /// Since when he has been aiming without a shot.
    pub(super) aiming_since: Option<Ticks>,
    /// When an inmate makes his move.
    #[serde(default)]
    pub(super) breaks_at: Option<Ticks>,
    #[serde(default)]
    pub(super) counters: Counters,
    #[serde(default)]
    pub(super) told: Option<Told>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Doing {
    #[default]
    Travelling,
    Hiding {
        until: Ticks,
    },
    Fighting {
        until: Ticks,
    },
    Looting,
    /// Flat on the spot, for an enemy to pass.
    LyingLow {
        until: Ticks,
    },
    Helping(StableId),
    Riding(Ride),
    /// Keeping from a flare, the helicopter or a dog.
    Evading,
}

impl Bot {
    /// What he is doing, unless he is just on his way.
    pub fn state(&self) -> Option<&'static str> {
        match self.doing {
            Doing::Travelling | Doing::Riding(_) => None,
            Doing::Hiding { .. } | Doing::LyingLow { .. } => Some("hiding"),
            Doing::Fighting { .. } => Some("fighting"),
            Doing::Looting => Some("looting"),
            Doing::Helping(_) => Some("helping"),
            Doing::Evading => Some("evading"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Ride {
    pub car: StableId,
    /// When he got in, or it last moved.
    pub since: Ticks,
    pub has_set_off: bool,
}

/// He tries one trick on a dog in this time.
const BETWEEN_TRICKS: Seconds = Seconds(150.0);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Counters {
    /// Since when he has been hiding from the helicopter.
    pub overflown: Option<Ticks>,
    pub last_trick: Option<Ticks>,
    /// The points that he has yet to run or wade through.
    pub detour: VecDeque<Vec2>,
}

impl Counters {
    /// Whether the party has lately split up, so that nobody waits for the others.
    pub fn is_alone(&self, now: Ticks) -> bool {
        self.last_trick.is_some_and(|it| now - it < BETWEEN_TRICKS.ticks())
    }
}

/// What an escapee can tell the bots near him.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BotOrder {
    /// Keep behind him, in his stance.
    Follow,
    /// Stay where they are, crouched.
    Wait,
    /// Play the mission by themselves again.
    GoOn,
}

/// What a bot was last told, and by whom. It lapses when that man is down.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Told(pub BotOrder, pub StableId);
