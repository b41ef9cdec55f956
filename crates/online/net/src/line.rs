//! What passes between the tick's thread and the relay's.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Sender;

use bevy::prelude::*;
use dragnet_core::JournalEntry;
use dragnet_view::{Alterations, Figure, MissionStatus, PlayerRequest};

use crate::{Bulletin, Claim, OwnState, ServerClock, Step};

#[derive(Default)]
pub struct Frame {
    pub clock: ServerClock,
    pub figures: Vec<Figure>,
    /// The only people on foot and vehicles that players are shown, beside escapees who are no prisoners.
    pub perceived: BTreeSet<u64>,
    /// What players hear of the others, each with the connection that it is for.
    pub heard: Vec<(u64, JournalEntry)>,
    /// The gates, gaps and obstacles that each connection knows of.
    pub alterations: Vec<(u64, Arc<Alterations>)>,
    /// Each with the connection that it is for.
    pub own_states: Vec<(u64, OwnState)>,
}

pub enum Outbound {
    Frame(Frame),
    Bulletin(Box<Bulletin>),
    Mission(MissionStatus),
}

/// What the relay's systems must not miss.
pub enum News {
    RoundStarted(u64),
    Events(Vec<Witnessed>),
}

#[derive(Clone)]
pub struct Witnessed {
    pub entry: JournalEntry,
    /// For an event of a gate, a gap or an obstacle: the connections whose players noticed it.
    pub by: Vec<u64>,
}

/// A Bevy message for a server's own systems: a round has begun, or has been resumed from a save.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RoundStarted {
    /// The round's seed.
    pub seed: u64,
}

/// What the game has decided about a connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Admit(u64),
    /// With the cause, in words for the player.
    Dismiss(u64, String),
}

/// Each names its connection.
#[derive(Debug)]
pub enum Inbound {
    /// It waits for a [`Verdict`].
    Arrived(u64, Claim),
    /// The same, for a player in a browser, who will say when he is ready.
    Seated(u64, Claim),
    Ready(u64),
    Chat(u64, String),
    Disconnected(u64),
    /// Each with its number. Some may have come before.
    Steps(u64, Vec<(u32, Step)>),
    Request(u64, PlayerRequest),
}

#[derive(Default)]
pub struct RelayStats {
    /// Renet's packets and browsers' messages, without the headers that go round them.
    pub bytes_sent: AtomicU64,
    pub bytes_received: AtomicU64,
    pub inputs_refused: AtomicU64,
    pub busy_microseconds: AtomicU64,
}

/// What the relay's systems hold of the outside.
#[derive(Resource)]
pub(crate) struct Line {
    pub inbound: Sender<Inbound>,
    pub stats: Arc<RelayStats>,
}

impl Line {
    pub fn count_refusal(&self) {
        self.stats.inputs_refused.fetch_add(1, Ordering::Relaxed);
    }
}

/// The events since the last frame.
#[derive(Resource, Default)]
pub(crate) struct Untold {
    pub events: Vec<Witnessed>,
    /// Each with the connection that it is for.
    pub heard: Vec<(u64, JournalEntry)>,
}
