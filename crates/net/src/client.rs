//! The client's half: it keeps a copy of what the server shows it, and sends a player's input.

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RenetClient;
use bevy_replicon_renet::netcode::{NetcodeClientTransport, NetcodeDisconnectReason};
use dragnet_view::Control;

use crate::mission::take_news;
use crate::protocol::{self, Input};
use crate::{Mission, ServerClock};

const INPUT_INTERVAL: Duration = Duration::from_millis(30);

/// Entities from the server have `Identity`, `Pose` and `Looks`. The app needs Bevy's time plugin.
pub struct ClientPlugin;

impl Plugin for ClientPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins(protocol::plugin)
            .init_resource::<PlayerControl>()
            .init_resource::<Mission>();
        app.add_systems(PreUpdate, take_news.after(ClientSystems::Receive));
        app.add_systems(
            PreUpdate,
            follow_link.after(ClientSystems::Receive).run_if(resource_exists::<RenetClient>),
        );
        app.add_systems(
            PostUpdate,
            send_control
                .before(ClientSystems::Send)
                .run_if(in_state(ClientState::Connected))
                .run_if(resource_exists::<Link>),
        );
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
    let copies: Vec<Entity> = world.query_filtered::<Entity, With<Remote>>().iter(world).collect();
    copies.into_iter().for_each(|copy| _ = world.try_despawn(copy));
    world
        .remove_resource::<NetcodeClientTransport>()
        .into_iter()
        .for_each(|mut transport| transport.disconnect());
    world.remove_resource::<RenetClient>();
    world.remove_resource::<Link>();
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
            "the server is full, or has no place for this name"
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

fn send_control(
    control: Res<PlayerControl>,
    link: Res<Link>,
    time: Res<Time<Real>>,
    mut last: Local<(u64, Duration)>,
    mut inputs: MessageWriter<Input>,
) {
    if link.player.is_some() && time.elapsed() >= last.1 + INPUT_INTERVAL {
        *last = (last.0 + 1, time.elapsed());
        inputs.write(Input { count: last.0, control: control.0 });
    }
}
