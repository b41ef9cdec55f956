//! What the panels are written from.

use std::collections::VecDeque;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragnet::view::{Happened, Landscape, Mind, Playback, Source};
use dragnet::{Captions, JournalEntry, Link, Mission, PlayerStatus};

use crate::{Layers, Selection, Viewpoint};

/// Enough to still hold the report behind an order that is minutes old.
const EVENTS_KEPT: usize = 2000;

#[derive(Resource, Default)]
pub(super) struct History(pub VecDeque<JournalEntry>);

/// All that the panels tell of.
#[derive(SystemParam)]
pub(super) struct Facts<'w> {
    pub source: Res<'w, Source>,
    pub playback: Res<'w, Playback>,
    pub mind: Res<'w, Mind>,
    pub mission: Res<'w, Mission>,
    pub own: Option<Res<'w, PlayerStatus>>,
    pub link: Option<Res<'w, Link>>,
    pub landscape: Res<'w, Landscape>,
    pub layers: Res<'w, Layers>,
    pub view: Res<'w, Viewpoint>,
    pub selection: Res<'w, Selection>,
    pub captions: Res<'w, Captions>,
    pub history: Res<'w, History>,
}

pub(super) fn remember_events(
    mut events: MessageReader<Happened>,
    playback: Res<Playback>,
    link: Option<Res<Link>>,
    mut history: ResMut<History>,
) {
    let history = &mut history.0;
    // After a seek backwards the future is forgotten, and after a new round the past.
    history
        .retain(|entry| link.is_some() || entry.tick() as f64 <= playback.seconds() * 60.0 + 1.0);
    let is_player = link.as_ref().is_some_and(|link| link.player().is_some());
    // A player's sounds and his radio have their captions, and would crowd all else out.
    let is_routine = |entry: &JournalEntry| match entry.kind() {
        "sound.heard" | "radio.overheard" => is_player,
        "radio.lost" => false,
        _ => entry.text("message") == Some("status"),
    };
    for Happened(entry) in events.read().filter(|event| !is_routine(&event.0)) {
        if history.back().is_some_and(|last| last.tick() > entry.tick()) {
            history.clear();
        }
        history.push_back(entry.clone());
    }
    history.drain(..history.len().saturating_sub(EVENTS_KEPT));
}
