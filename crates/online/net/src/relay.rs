//! The server's half. It has a thread of its own, so no client and no flood can hold the tick up.

use std::io;
use std::net::UdpSocket;
use std::sync::Arc;
use std::sync::atomic::Ordering;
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
use dragnet_view::Happened;

use crate::browsers::{Outbox, hear_browser};
use crate::line::{Line, Untold};
use crate::peer::{Admitted, Arrived};
use crate::protocol::{self, connection_config};
use crate::{
    Claim, FromBrowser, Gate, Inbound, News, Outbound, PROTOCOL, Player, RelayStats, Role,
    RoundStarted, ToBrowser, Verdict, alterations, audience, browsers, inputs, mission, pacing,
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

pub struct Relay {
    pub gate: Gate,
    pub stats: Arc<RelayStats>,
    pub inbound: Receiver<Inbound>,
    /// Apart from the frames, since none may be dropped.
    pub verdicts: Sender<Verdict>,
    pub news: Sender<News>,
    /// Each with its connection.
    pub browsers: Sender<(u64, FromBrowser)>,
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
        let (browsers, heard) = mpsc::channel();
        let line = Line { inbound: reports, stats: stats.clone() };
        let thread = thread::Builder::new().name("relay".into()).spawn(move || {
            run(build_app(transport, line, options), &orders, (&decided, &told, &heard))
        })?;
        Ok(Self {
            gate,
            stats,
            inbound,
            verdicts,
            news,
            browsers,
            running: Some((outbound, thread)),
        })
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
    app.add_plugins((protocol::plugin, inputs::plugin, pacing::plugin, audience::plugin));
    app.add_plugins((replication::plugin(options.view_distance), browsers::plugin));
    app.add_message::<RoundStarted>().add_systems(Update, count_bytes);
    app.add_observer(announce_arrival).add_observer(see_off);
    options.extensions.into_iter().for_each(|extend| extend(&mut app));
    // Last, since a host's messages add channels.
    app.insert_resource(RenetServer::new(connection_config(app.world().resource())));
    app.insert_resource(transport).insert_resource(line).finish();
    app.cleanup();
    app
}

fn run(
    mut app: App,
    orders: &Receiver<Outbound>,
    (verdicts, news, browsers): (
        &Receiver<Verdict>,
        &Receiver<News>,
        &Receiver<(u64, FromBrowser)>,
    ),
) {
    let stats = app.world().resource::<Line>().stats.clone();
    loop {
        let order = orders.recv_timeout(POLL);
        let (started, world) = (Instant::now(), app.world_mut());
        browsers.try_iter().for_each(|it| _ = world.run_system_cached_with(hear_browser, it));
        verdicts.try_iter().for_each(|it| _ = world.run_system_cached_with(carry_out, it));
        news.try_iter().for_each(|it| _ = world.run_system_cached_with(announce, it));
        match order {
            Ok(Outbound::Frame(mut it)) => {
                let known = std::mem::take(&mut it.alterations);
                _ = world.run_system_cached_with(alterations::tell_clients, known);
                _ = world.run_system_cached_with(replication::show, it);
            }
            Ok(Outbound::Bulletin(it)) => {
                _ = world.run_system_cached_with(pacing::brief_spectators, *it)
            }
            Ok(Outbound::Mission(it)) => {
                _ = world.run_system_cached_with(mission::brief_players, it)
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        app.update();
        stats.busy_microseconds.fetch_add(started.elapsed().as_micros() as u64, Ordering::Relaxed);
    }
    app.world_mut().write_message(AppExit::Success);
    app.update();
}

fn announce(
    In(news): In<News>,
    mut untold: ResMut<Untold>,
    mut rounds: MessageWriter<RoundStarted>,
    mut events: MessageWriter<Happened>,
) {
    match news {
        News::RoundStarted(seed) => _ = rounds.write(RoundStarted { seed }),
        News::Events(entries) => {
            untold.events.extend_from_slice(&entries);
            events.write_batch(entries.into_iter().map(|it| Happened(it.entry)));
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
    let state =
        (inputs::Allowance::default(), pacing::Backlog::default(), alterations::Told::default());
    commands.entity(client).insert((
        Arrived(claim.role.clone()),
        replication::Shown::default(),
        state,
    ));
    line.inbound.send(Inbound::Arrived(id, claim)).ok();
}

fn see_off(removed: On<Remove, Arrived>, ids: Query<&NetworkId>, line: Res<Line>) {
    line.inbound.send(Inbound::Disconnected(ids.get(removed.entity).map_or(0, |id| id.get()))).ok();
}

fn carry_out(
    In(verdict): In<Verdict>,
    clients: Res<NetworkIdMap>,
    (arrivals, outboxes): (Query<&Arrived>, Query<&Outbox>),
    mut disconnects: MessageWriter<DisconnectRequest>,
    mut commands: Commands,
) {
    let (Verdict::Admit(id) | Verdict::Dismiss(id, _)) = verdict;
    let Some(&client) = clients.get(&NetworkId::new(id)) else { return };
    match verdict {
        Verdict::Admit(_) => {
            if let Ok(Arrived(Role::Player(name))) = arrivals.get(client) {
                commands.entity(client).insert(Player(name.clone()));
            }
            commands.entity(client).insert(Admitted);
        }
        Verdict::Dismiss(_, cause) => match outboxes.get(client) {
            Ok(outbox) => {
                (outbox.letterbox)(ToBrowser::Farewell(cause));
                commands.entity(client).despawn();
            }
            Err(_) => _ = disconnects.write(DisconnectRequest { client }),
        },
    }
}

fn count_bytes(
    clients: Query<&ConnectedClientStats>,
    time: Res<Time<Real>>,
    line: Res<Line>,
    mut uncounted: Local<(f64, f64)>,
) {
    for stats in &clients {
        uncounted.0 += stats.sent_bps * time.delta_secs_f64();
        uncounted.1 += stats.received_bps * time.delta_secs_f64();
    }
    line.stats.bytes_sent.fetch_add(uncounted.0 as u64, Ordering::Relaxed);
    line.stats.bytes_received.fetch_add(uncounted.1 as u64, Ordering::Relaxed);
    *uncounted = (uncounted.0.fract(), uncounted.1.fract());
}
