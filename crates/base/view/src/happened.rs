//! The journal, as Bevy messages.

use bevy_ecs::prelude::*;
use dragnet_core::JournalEntry;

/// A journal entry. A player on a server gets only those about himself, the mission and what he can see.
#[derive(Message, Clone, Debug)]
pub struct Happened(pub JournalEntry);
