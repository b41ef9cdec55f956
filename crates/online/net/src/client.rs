//! The client's half: it keeps a copy of what the server shows it, and sends a player's input.

use std::net::UdpSocket;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::RenetClient;
use bevy_replicon_renet::netcode::{ClientAuthentication, ConnectToken, NetcodeClientTransport};
use dragnet_view::{BarrierStatus, PlayerStatus};

use crate::alterations::{Received, forget_alterations, take_alterations};
use crate::gate::{TIMEOUT_S, since_epoch};
use crate::link::follow_link;
use crate::mission::take_news;
use crate::nearby::take_events;
use crate::own::take_own_state;
use crate::{LatestOwnState, Link, Mission, PlayerControl, Steps, control, protocol};

/// Entities from the server have `Identity`, `Pose` and `Looks`. The app needs Bevy's time plugin.
pub struct ClientPlugin;

impl Plugin for ClientPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((protocol::plugin, control::plugin)).init_resource::<PlayerControl>();
        app.init_resource::<Mission>().init_resource::<LatestOwnState>();
        app.init_resource::<BarrierStatus>().init_resource::<Received>();
        app.add_systems(Last, dial.run_if(resource_exists::<Dialling>));
        let follow = follow_link.run_if(resource_exists::<RenetClient>);
        let systems = (take_news, take_events, take_alterations, take_own_state, follow);
        app.add_systems(
            PreUpdate,
            systems.after(ClientSystems::Receive).run_if(resource_exists::<Link>),
        );
    }
}

/// A connection that is yet to be opened.
#[derive(Resource)]
pub(crate) struct Dialling {
    pub parts: Option<(UdpSocket, Box<ConnectToken>)>,
    pub has_waited: bool,
}

/// The transport counts each frame's whole time against its timeout. The frames in which the map is
/// fetched and meshed can be longer than that, so it is opened only after a short one.
fn dial(
    mut dialling: ResMut<Dialling>,
    time: Res<Time<Real>>,
    channels: Res<RepliconChannels>,
    mut commands: Commands,
) {
    let is_short = time.delta_secs() < TIMEOUT_S as f32 / 2.0;
    let is_due = std::mem::replace(&mut dialling.has_waited, true) && is_short;
    let Some((socket, token)) = dialling.parts.take_if(|_| is_due) else { return };
    commands.remove_resource::<Dialling>();
    let secure = ClientAuthentication::Secure { connect_token: *token };
    match NetcodeClientTransport::new(since_epoch(), secure, socket) {
        Ok(transport) => {
            commands.insert_resource(transport);
            commands.insert_resource(RenetClient::new(protocol::connection_config(&channels)));
        }
        Err(error) => commands.insert_resource(Link::failed(&error)),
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
    forget_alterations(world);
    world.remove_resource::<Dialling>();
    world.remove_resource::<RenetClient>();
    world.remove_resource::<PlayerStatus>();
    world.insert_resource(Steps::default());
    world.insert_resource(LatestOwnState::default());
    world.insert_resource(Mission::default());
}
