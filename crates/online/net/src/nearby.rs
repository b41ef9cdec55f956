//! The events that a player is told of, as they reach his client.

use bevy::prelude::*;
use dragnet_view::Happened;
use serde::{Deserialize, Serialize};

/// The journal's lines, as JSON.
#[derive(Message, Serialize, Deserialize)]
pub(crate) struct NearbyEvents(pub Vec<String>);

pub(crate) fn take_events(
    mut told: MessageReader<NearbyEvents>,
    mut events: MessageWriter<Happened>,
) {
    let lines = told.read().flat_map(|message| &message.0);
    events.write_batch(lines.filter_map(|line| serde_json::from_str(line).ok()).map(Happened));
}
