//! The client's half: it keeps a copy of what the server shows it, and sends a player's input.

use std::net::UdpSocket;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RenetClient;
use bevy_replicon_renet::netcode::{
    ClientAuthentication, ConnectToken, NetcodeClientTransport, NetcodeDisconnectReason,
};
use dragnet_view::{Control, PlayerStatus};

use crate::gate::{TIMEOUT_S, since_epoch};
use crate::mission::take_news;
use crate::nearby::take_events;
use crate::own::take_own_state;
use crate::{LatestOwnState, Mission, ServerClock, Steps, protocol, steps};

/// Entities from the server have `Identity`, `Pose` and `Looks`. The app needs Bevy's time plugin.
pub struct ClientPlugin;

impl Plugin for ClientPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((protocol::plugin, steps::plugin)).init_resource::<PlayerControl>();
        app.init_resource::<Mission>().init_resource::<LatestOwnState>();
        app.add_systems(Last, dial.run_if(resource_exists::<Dialling>));
        let follow = follow_link.run_if(resource_exists::<RenetClient>);
        let systems = (take_news, take_events, take_own_state, follow);
        app.add_systems(
            PreUpdate,
            systems.after(ClientSystems::Receive).run_if(resource_exists::<Link>),
        );
    }
}

/// A connection that is yet to be opened.
#[derive(Resource)]
pub(crate) struct Dialling {
    pub socket: UdpSocket,
    pub token: Box<ConnectToken>,
    pub has_waited: bool,
}

/// The transport counts each frame's whole time against its timeout. The frames in which the map is
/// fetched and meshed can be longer than that, so it is opened only after a short one.
fn dial(world: &mut World) {
    let is_short = world.resource::<Time<Real>>().delta_secs() < TIMEOUT_S as f32 / 2.0;
    let has_waited = std::mem::replace(&mut world.resource_mut::<Dialling>().has_waited, true);
    if has_waited
        && is_short
        && let Some(Dialling { socket, token, .. }) = world.remove_resource()
    {
        let secure = ClientAuthentication::Secure { connect_token: *token };
        match NetcodeClientTransport::new(since_epoch(), secure, socket) {
            Ok(transport) => {
                world.insert_resource(transport);
                world.insert_resource(RenetClient::new(protocol::connection_config(world)));
            }
            Err(error) => world.insert_resource(Link::failed(&crate::JoinError::new(error))),
        }
    }
}

/// What the player asks of his body. Set it, and it is sent until you set it again.
#[derive(Resource, Default, Debug)]
pub struct PlayerControl(pub Control);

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
    pub fn failed(cause: &crate::JoinError) -> Self {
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

/// Leaves the server, if there is one, and forgets its world. A mere loss leaves that as it last was.
pub fn disconnect(world: &mut World) {
    // A connection of the host's own is none of ours to close.
    if world.remove_resource::<Link>().is_none() {
        return;
    }
    let copies: Vec<Entity> = world.query_filtered::<Entity, With<Remote>>().iter(world).collect();
    copies.into_iter().for_each(|copy| _ = world.try_despawn(copy));
    world
        .remove_resource::<NetcodeClientTransport>()
        .into_iter()
        .for_each(|mut transport| transport.disconnect());
    world.remove_resource::<Dialling>();
    world.remove_resource::<RenetClient>();
    world.remove_resource::<PlayerStatus>();
    world.insert_resource(Steps::default());
    world.insert_resource(LatestOwnState::default());
    world.insert_resource(Mission::default());
}

fn follow_link(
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
