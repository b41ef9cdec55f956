//! The server's half. It has a thread of its own, so no client and no flood can hold the tick up.

use std::collections::BTreeSet;
use std::io;
use std::net::UdpSocket;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::TimePlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::backend::connected_client::{NetworkId, NetworkIdMap};
use bevy_replicon_renet::RenetServer;
use bevy_replicon_renet::netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};
use dragnet_core::JournalEntry;
use dragnet_view::{Figure, Happened, MissionStatus, PlacedObstacle, PlayerRequest};

use crate::nearby::{self, Untold};
use crate::protocol::{self, connection_config};
use crate::{
    Bulletin, Claim, Gate, OwnState, PROTOCOL, Role, ServerClock, Step, inputs, mission, pacing,
    replication,
};

const POLL: Duration = Duration::from_millis(16);
/// What the tick has sent and the relay has not yet taken. Past this, frames are dropped.
const BACKLOG: usize = 64;

pub struct RelayOptions {
    pub max_clients: usize,
    pub view_distance: f32,
    pub extensions: Vec<Extension>,
}

/// Adds a host's own systems to the relay's app.
pub type Extension = Box<dyn FnOnce(&mut App) + Send>;

#[derive(Default)]
pub struct Frame {
    pub clock: ServerClock,
    pub figures: Vec<Figure>,
    /// The only people on foot and vehicles that players are shown, beside escapees who are no prisoners.
    pub perceived: BTreeSet<u64>,
    /// What players hear of the others, each with the connection that it is for.
    pub heard: Vec<(u64, JournalEntry)>,
    pub obstacles: Vec<PlacedObstacle>,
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
    Events(Vec<JournalEntry>),
}

/// A Bevy message for a server's own systems: a round has begun, or has been resumed from a save.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RoundStarted {
    /// The round's seed.
    pub seed: u64,
}

/// On the server, on the entity of each client who plays, from when he has a body until he leaves.
#[derive(Component, Clone, Debug)]
pub struct Player(String);

impl Player {
    /// The name of his escapee.
    pub fn name(&self) -> &str {
        &self.0
    }
}

/// What the game has decided about a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Admit(u64),
    Dismiss(u64),
}

/// Each names its connection.
#[derive(Debug)]
pub enum Inbound {
    /// It waits for a [`Verdict`].
    Arrived(u64, Claim),
    Disconnected(u64),
    /// Each with its number. Some may have come before.
    Steps(u64, Vec<(u32, Step)>),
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
pub(crate) struct Arrived(pub Role);

#[derive(Component)]
pub(crate) struct Admitted;

pub struct Relay {
    pub gate: Gate,
    pub stats: Arc<RelayStats>,
    pub inbound: Receiver<Inbound>,
    /// Apart from the frames, since none may be dropped.
    pub verdicts: Sender<Verdict>,
    pub news: Sender<News>,
    running: Option<(SyncSender<Outbound>, JoinHandle<()>)>,
}

impl Relay {
    pub fn start(socket: UdpSocket, options: RelayOptions) -> io::Result<Self> {
        let (gate, stats) = (Gate::new(socket.local_addr()?), Arc::<RelayStats>::default());
        let config = ServerConfig {
            current_time: gate.opened.0,
            // The spare places are for those who wait for a verdict, such as one who rejoins.
            max_clients: 2 * options.max_clients,
            protocol_id: PROTOCOL.into(),
            public_addresses: vec![gate.listen],
            authentication: ServerAuthentication::Secure { private_key: gate.key },
        };
        let transport = NetcodeServerTransport::new(config, socket)?;
        let ((outbound, orders), (reports, inbound)) =
            (mpsc::sync_channel(BACKLOG), mpsc::channel());
        let ((verdicts, decided), (news, told)) = (mpsc::channel(), mpsc::channel());
        let line = Line { inbound: reports, stats: stats.clone() };
        let thread = thread::Builder::new()
            .name("relay".into())
            .spawn(move || run(build_app(transport, line, options), &orders, &decided, &told))?;
        Ok(Self { gate, stats, inbound, verdicts, news, running: Some((outbound, thread)) })
    }

    /// It never blocks, and says whether there was room.
    pub fn send(&self, outbound: Outbound) -> bool {
        self.running.as_ref().is_some_and(|(queue, _)| queue.try_send(outbound).is_ok())
    }

    pub fn is_running(&self) -> bool {
        self.running.as_ref().is_some_and(|(_, thread)| !thread.is_finished())
    }

    /// Tells every client that the server has gone.
    pub fn stop(&mut self) {
        if let Some((queue, thread)) = self.running.take() {
            drop(queue);
            thread.join().ok();
        }
    }
}

fn build_app(transport: NetcodeServerTransport, line: Line, options: RelayOptions) -> App {
    // It sends when it has a frame, not on a schedule.
    let replicon = RepliconPlugins.set(ServerPlugin { tick_schedule: None, ..default() });
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, StatesPlugin, replicon));
    app.add_plugins((protocol::plugin, inputs::plugin, pacing::plugin, nearby::plugin));
    app.add_plugins(replication::plugin(options.view_distance));
    app.add_message::<RoundStarted>().add_systems(Update, count_bytes);
    app.add_observer(announce_arrival).add_observer(see_off);
    options.extensions.into_iter().for_each(|extend| extend(&mut app));
    // Last, since a host's messages add channels.
    app.insert_resource(RenetServer::new(connection_config(app.world())));
    app.insert_resource(transport).insert_resource(line).finish();
    app.cleanup();
    app
}

fn run(
    mut app: App,
    orders: &Receiver<Outbound>,
    verdicts: &Receiver<Verdict>,
    news: &Receiver<News>,
) {
    let stats = app.world().resource::<Line>().stats.clone();
    loop {
        let order = orders.recv_timeout(POLL);
        let (started, world) = (Instant::now(), app.world_mut());
        verdicts.try_iter().for_each(|verdict| carry_out(world, verdict));
        news.try_iter().for_each(|news| announce(world, news));
        match order {
            Ok(Outbound::Frame(frame)) => replication::show(world, frame),
            Ok(Outbound::Bulletin(bulletin)) => pacing::brief_spectators(world, &bulletin),
            Ok(Outbound::Mission(status)) => mission::brief_players(world, &status),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        app.update();
        stats.busy_microseconds.fetch_add(started.elapsed().as_micros() as u64, Ordering::Relaxed);
    }
    app.world_mut().write_message(AppExit::Success);
    app.update();
}

fn announce(world: &mut World, news: News) {
    match news {
        News::RoundStarted(seed) => _ = world.write_message(RoundStarted { seed }),
        News::Events(entries) => {
            world.resource_mut::<Untold>().events.extend_from_slice(&entries);
            world.write_message_batch(entries.into_iter().map(Happened));
        }
    }
}

/// Only a client with a token of ours gets this far, and its claim is sealed in that token.
fn announce_arrival(
    added: On<Add, AuthorizedClient>,
    ids: Query<&NetworkId>,
    transport: Res<NetcodeServerTransport>,
    line: Res<Line>,
    mut commands: Commands,
) {
    let (client, id) = (added.entity, ids.get(added.entity).map_or(0, |id| id.get()));
    let Some(claim) = transport.user_data(id).and_then(|data| Claim::unseal(&data)) else {
        return commands.entity(client).despawn();
    };
    let state = (inputs::Allowance::default(), pacing::Backlog::default());
    commands.entity(client).insert((Arrived(claim.role.clone()), state));
    line.inbound.send(Inbound::Arrived(id, claim)).ok();
}

fn see_off(removed: On<Remove, Arrived>, ids: Query<&NetworkId>, line: Res<Line>) {
    line.inbound.send(Inbound::Disconnected(ids.get(removed.entity).map_or(0, |id| id.get()))).ok();
}

fn carry_out(world: &mut World, verdict: Verdict) {
    let (Verdict::Admit(id) | Verdict::Dismiss(id)) = verdict;
    let Some(&client) = world.resource::<NetworkIdMap>().get(&NetworkId::new(id)) else { return };
    match verdict {
        Verdict::Admit(_) => {
            let mut client = world.entity_mut(client);
            if let Some(Arrived(Role::Player(name))) = client.get() {
                let player = Player(name.clone());
                client.insert(player);
            }
            client.insert(Admitted);
        }
        Verdict::Dismiss(_) => _ = world.write_message(DisconnectRequest { client }),
    }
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
