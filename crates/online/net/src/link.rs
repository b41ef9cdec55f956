//! How a client's connection stands, and why it was lost.

use std::fmt::Display;

use bevy::prelude::*;
use bevy_replicon_renet::RenetClient;
use bevy_replicon_renet::netcode::{NetcodeClientTransport, NetcodeDisconnectReason};

use crate::ServerClock;

/// How the connection to a server stands.
#[derive(Resource, Clone, Debug)]
pub struct Link {
    player: Option<String>,
    is_connected: bool,
    was_admitted: bool,
    loss: Option<String>,
}

impl Link {
    pub(crate) fn connecting(player: Option<String>) -> Self {
        Self { player, is_connected: false, was_admitted: false, loss: None }
    }

    #[doc(hidden)]
    pub fn failed(cause: &impl Display) -> Self {
        Self { loss: Some(cause.to_string()), ..Self::connecting(None) }
    }

    /// The name of the escapee that this client controls; `None` for a spectator.
    pub fn player(&self) -> Option<&str> {
        self.player.as_deref()
    }

    /// Whether it is up now.
    pub fn is_connected(&self) -> bool {
        self.is_connected
    }

    /// Why it ended or never began, in words for a player. Join again to come back.
    pub fn loss(&self) -> Option<&str> {
        self.loss.as_deref()
    }
}

pub(crate) fn follow_link(
    client: Res<RenetClient>,
    transport: Res<NetcodeClientTransport>,
    clock: Query<(), With<ServerClock>>,
    mut link: ResMut<Link>,
) {
    // The server shows its clock only to those whom it has admitted.
    link.was_admitted |= !clock.is_empty();
    let was_admitted = link.was_admitted;
    link.is_connected = client.is_connected();
    let words = |reason| match reason {
        NetcodeDisconnectReason::DisconnectedByServer if !was_admitted => {
            "the server is full, has no place for this name, or replicates other types than this client"
        }
        NetcodeDisconnectReason::DisconnectedByServer => "the server closed the connection",
        NetcodeDisconnectReason::ConnectionTimedOut => "the connection to the server was lost",
        NetcodeDisconnectReason::ConnectionDenied => "the server is full",
        NetcodeDisconnectReason::DisconnectedByClient => "the connection was closed",
        _ => {
            "the server's game port did not answer; it may need --public-addr, or UDP may be blocked"
        }
    };
    if link.loss.is_none() {
        link.loss = transport.disconnect_reason().map(|reason| words(reason).to_owned());
    }
}
