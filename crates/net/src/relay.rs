//! The server's half. It has a thread of its own, so no client and no flood can hold the tick up.

use std::io;
use std::net::UdpSocket;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimePlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::backend::connected_client::NetworkId;
use bevy_replicon_renet::RenetServer;
use bevy_replicon_renet::netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};
use dragnet_sim::{Control, Figure};

use crate::protocol::{self, connection_config};
use crate::{Bulletin, Gate, PROTOCOL, PlayerRequest, Role, ServerClock, inputs, replication};

const POLL: Duration = Duration::from_millis(16);
/// What the tick has sent and the relay has not yet taken. Past this, frames are dropped.
const BACKLOG: usize = 64;

pub struct RelayOptions {
    pub max_clients: usize,
    pub view_distance: f32,
}

pub struct Frame {
    pub clock: ServerClock,
    pub figures: Vec<Figure>,
}

pub enum Outbound {
    Frame(Frame),
    Bulletin(Box<Bulletin>),
    /// Disconnects everyone of that name.
    Kick(String),
}

/// Each names its connection.
#[derive(Debug)]
pub enum Inbound {
    Connected(u64, Role),
    Disconnected(u64),
    Control(u64, Control),
    Request(u64, PlayerRequest),
}

#[derive(Default)]
pub struct RelayStats {
    /// Renet's packets, without the headers that go round them.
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

#[derive(Component)]
pub(crate) struct Admitted(pub Role);

pub struct Relay {
    pub gate: Gate,
    pub stats: Arc<RelayStats>,
    pub inbound: Receiver<Inbound>,
    outbound: SyncSender<Outbound>,
    thread: JoinHandle<()>,
}

impl Relay {
    pub fn start(socket: UdpSocket, options: RelayOptions) -> io::Result<Self> {
        let (gate, stats) = (Gate::new(socket.local_addr()?), Arc::<RelayStats>::default());
        let config = ServerConfig {
            current_time: gate.opened.0,
            // The spare places are for those who rejoin before their old connection has timed out.
            max_clients: 2 * options.max_clients,
            protocol_id: PROTOCOL.into(),
            public_addresses: vec![gate.listen],
            authentication: ServerAuthentication::Secure { private_key: gate.key },
        };
        let transport = NetcodeServerTransport::new(config, socket)?;
        let ((outbound, orders), (reports, inbound)) =
            (mpsc::sync_channel(BACKLOG), mpsc::channel());
        let line = Line { inbound: reports, stats: stats.clone() };
        let thread = thread::Builder::new()
            .name("relay".into())
            .spawn(move || run(transport, line, &orders, &options))?;
        Ok(Self { gate, stats, inbound, outbound, thread })
    }

    /// It never blocks, and says whether there was room.
    pub fn send(&self, outbound: Outbound) -> bool {
        self.outbound.try_send(outbound).is_ok()
    }

    pub fn is_running(&self) -> bool {
        !self.thread.is_finished()
    }

    /// Tells every client that the server has gone.
    pub fn stop(self) {
        drop(self.outbound);
        self.thread.join().ok();
    }
}

fn run(
    transport: NetcodeServerTransport,
    line: Line,
    orders: &Receiver<Outbound>,
    options: &RelayOptions,
) {
    let (mut app, stats) = (App::new(), line.stats.clone());
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, protocol::plugin, inputs::plugin));
    app.add_plugins(replication::plugin(options.view_distance)).add_systems(Update, count_bytes);
    app.insert_resource(RenetServer::new(connection_config(app.world())))
        .insert_resource(transport)
        .insert_resource(line);
    app.add_observer(admit).add_observer(see_off).finish();
    app.cleanup();
    loop {
        let order = orders.recv_timeout(POLL);
        let (started, world) = (Instant::now(), app.world_mut());
        match order {
            Ok(Outbound::Frame(frame)) => replication::show(world, frame),
            Ok(Outbound::Bulletin(bulletin)) => replication::brief_spectators(world, &bulletin),
            Ok(Outbound::Kick(name)) => disconnect(world, |_, role| role.name() == name),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        app.update();
        stats.busy_microseconds.fetch_add(started.elapsed().as_micros() as u64, Ordering::Relaxed);
    }
    app.world_mut().write_message(AppExit::Success);
    app.update();
}

/// Only a client with a token of ours gets this far, and its role is sealed in that token.
fn admit(
    added: On<Add, AuthorizedClient>,
    ids: Query<&NetworkId>,
    transport: Res<NetcodeServerTransport>,
    line: Res<Line>,
    mut commands: Commands,
) {
    let (client, id) = (added.entity, ids.get(added.entity).map_or(0, |id| id.get()));
    let Some(role) = transport.user_data(id).and_then(|data| Role::unseal(&data)) else {
        return commands.entity(client).despawn();
    };
    line.inbound.send(Inbound::Connected(id, role.clone())).ok();
    commands.entity(client).insert((Admitted(role.clone()), inputs::Allowance::default()));
    if matches!(role, Role::Player(_)) {
        commands.queue(move |world: &mut World| {
            disconnect(world, |other, its_role| other != client && *its_role == role)
        });
    }
}

fn see_off(removed: On<Remove, Admitted>, ids: Query<&NetworkId>, line: Res<Line>) {
    line.inbound.send(Inbound::Disconnected(ids.get(removed.entity).map_or(0, |id| id.get()))).ok();
}

fn disconnect(world: &mut World, is_unwanted: impl Fn(Entity, &Role) -> bool) {
    let mut clients = world.query::<(Entity, &Admitted)>();
    let unwanted =
        clients.iter(world).filter(|(client, admitted)| is_unwanted(*client, &admitted.0));
    world.write_message_batch(
        unwanted.map(|(client, _)| DisconnectRequest { client }).collect::<Vec<_>>(),
    );
}

fn count_bytes(
    clients: Query<&ConnectedClientStats>,
    time: Res<Time<Real>>,
    line: Res<Line>,
    mut totals: Local<(f64, f64)>,
) {
    for stats in &clients {
        *totals = (
            totals.0 + stats.sent_bps * time.delta_secs_f64(),
            totals.1 + stats.received_bps * time.delta_secs_f64(),
        );
    }
    line.stats.bytes_sent.store(totals.0 as u64, Ordering::Relaxed);
    line.stats.bytes_received.store(totals.1 as u64, Ordering::Relaxed);
}
