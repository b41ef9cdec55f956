//! Spreads what a client is sent over several updates, where one cannot carry it.
//!
//! Renet sends a client so many bytes an update, and drops each unreliable message past that. Those
//! would be the same figures in every frame, and they would stand still for ever.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::backend::channels::ServerChannel;
use bevy_replicon::shared::backend::connected_client::NetworkId;
use bevy_replicon_renet::RenetServer;

use crate::peer::{Admitted, Arrived, Browser};
use crate::protocol::{BYTES_PER_UPDATE, CHANNEL_BYTES, ReliableChannels};
use crate::{Bulletin, Role};

/// The rest of an update is kept for bulletins.
const FRAME_BYTES_PER_UPDATE: usize = BYTES_PER_UPDATE * 3 / 4;
/// With more than this on its way a client misses a message, since a full channel would disconnect him.
const MOST_BYTES_WAITING: usize = CHANNEL_BYTES / 10;
const MAX_EVENTS_WAITING: usize = 10_000;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        pace_frames.after(ServerSystems::Send).before(ServerSystems::SendPackets),
    );
}

#[derive(Component, Default)]
pub(crate) struct Backlog {
    /// What is left of one frame.
    frame: VecDeque<Bytes>,
    /// Whether that frame is from an earlier update.
    is_behind: bool,
    /// The events of the bulletins that he has missed.
    events: Vec<String>,
}

/// A client who is behind misses whole frames. Replicon sends him what changed in them with the next.
fn pace_frames(
    mut messages: ResMut<ServerMessages>,
    mut clients: Query<(Entity, &NetworkId, &mut Backlog)>,
    browsers: Query<(), With<Browser>>,
    server: Res<RenetServer>,
) {
    let poses = usize::from(ServerChannel::Mutations);
    messages.retain_sent(|(client, channel, bytes)| match clients.get_mut(*client) {
        Ok((.., mut backlog)) if *channel == poses => {
            if !backlog.is_behind {
                backlog.frame.push_back(bytes.clone());
            }
            false
        }
        _ => !browsers.contains(*client),
    });
    for (client, id, mut backlog) in &mut clients {
        // New figures go first, on their reliable channel.
        let spawns = usize::from(ServerChannel::Updates);
        let fresh = messages.iter_sent().filter(|sent| (sent.0, sent.1) == (client, spawns));
        let mut used = fresh.map(|sent| sent.2.len()).sum::<usize>() + waiting(&server, id, spawns);
        while let Some(bytes) =
            backlog.frame.pop_front_if(|bytes| used + bytes.len() <= FRAME_BYTES_PER_UPDATE)
        {
            used += bytes.len();
            messages.send(client, poses, bytes);
        }
        backlog.is_behind = !backlog.frame.is_empty();
    }
}

pub(crate) fn brief_spectators(
    In(bulletin): In<Bulletin>,
    mut clients: Query<(Entity, &NetworkId, &Arrived, &mut Backlog), With<Admitted>>,
    (server, channels): (Res<RenetServer>, Res<ReliableChannels>),
    mut bulletins: MessageWriter<ToClients<Bulletin>>,
) {
    let spectators = clients.iter_mut().filter(|client| matches!(client.2.0, Role::Spectator(_)));
    for (client, id, _, mut backlog) in spectators {
        let events = &mut backlog.events;
        events.extend_from_slice(&bulletin.events);
        events.drain(..events.len().saturating_sub(MAX_EVENTS_WAITING));
        if has_room(&server, id, channels.bulletins) {
            bulletins.write(ToClients {
                targets: SendTargets::Single(ClientId::Client(client)),
                message: Bulletin::new(bulletin.insight.clone(), std::mem::take(events)),
            });
        }
    }
}

/// A browser has no channel, and bounds what waits for it by itself.
pub(crate) fn has_room(server: &RenetServer, client: &NetworkId, channel: usize) -> bool {
    !server.is_connected(client.get()) || waiting(server, client, channel) <= MOST_BYTES_WAITING
}

/// The bytes of a reliable channel that the client has yet to acknowledge.
fn waiting(server: &RenetServer, client: &NetworkId, channel: usize) -> usize {
    CHANNEL_BYTES.saturating_sub(server.channel_available_memory(client.get(), channel as u8))
}
