//! Opens all that a server needs, so that a fault shows before anyone is let in.

use std::collections::VecDeque;
use std::net::{IpAddr, SocketAddr, TcpListener, ToSocketAddrs, UdpSocket};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use dragnet_net::{Relay, RelayOptions, Scene};
use dragnet_scenario::stored::Recorder;
use dragnet_scenario::{Library, Overrides, Run};

use crate::data::DataFolder;
use crate::disk::{LastSave, start_recorder, start_saver};
use crate::game::{Game, Job, Round};
use crate::http::{self, Guard, Shared};
use crate::metrics::Metrics;
use crate::players::Players;
use crate::{Config, OnEnd};

const JOBS_WAITING: usize = 256;

/// They come from the environment, never from a file or a flag that others could read.
pub struct Secrets {
    pub admin_token: Option<String>,
    pub password: Option<String>,
}

pub struct Server {
    pub http: SocketAddr,
    pub game_address: SocketAddr,
    /// `None` if the token came from the environment.
    pub token_file: Option<PathBuf>,
    game: Game,
    jobs: Receiver<Job>,
    stop: Arc<AtomicBool>,
}

impl Server {
    pub fn start(
        config: Config,
        secrets: Secrets,
        is_fresh: bool,
        library: &Library,
    ) -> Result<Self> {
        let scenario = library.scenario(&config.scenario, &Overrides::default())?;
        let data = DataFolder::open(&config.data)?;
        let socket = UdpSocket::bind(config.listen)
            .with_context(|| format!("cannot listen on UDP {} (--listen)", config.listen))?;
        let listener = TcpListener::bind(config.http)
            .with_context(|| format!("cannot listen on TCP {} (--http)", config.http))?;
        let (listen, http) = (socket.local_addr()?, listener.local_addr()?);
        let public =
            config.public_addr.as_deref().map(|address| resolve(address, listen)).transpose()?;
        let token_file = secrets.admin_token.is_none().then(|| data.token_path());
        let admin_token = secrets.admin_token.map_or_else(|| data.admin_token(), Ok)?;
        let saved = if is_fresh { None } else { data.resume(&scenario, library)? };
        let writer = config.record.as_deref().map(start_recorder).transpose()?;
        // Last of all, so that a start that fails moves nothing.
        if is_fresh {
            data.set_saves_aside()?;
        }
        let (run, roster) = match saved {
            // A server that exits at the end would otherwise do nothing but exit again.
            Some((run, _)) if run.has_ended() && config.on_end != OnEnd::Stay => (
                Run::new(scenario.with_seed(run.scenario().seed().wrapping_add(1))),
                Default::default(),
            ),
            Some((run, head)) => (run, head.notes),
            None => (Run::new(scenario), Default::default()),
        };
        let recording = writer.map(|writer| (writer, Recorder::new(&run)));

        let scene = Scene::encode(run.scenario().setup())?.into();
        let relay = Relay::start(
            socket,
            RelayOptions { max_clients: config.max_clients, view_distance: config.view_distance },
        )?;
        let (metrics, last_save) =
            (Arc::new(Metrics::new(relay.stats.clone(), Instant::now())), LastSave::default());
        let ((job_queue, jobs), stop) =
            (mpsc::sync_channel(JOBS_WAITING), Arc::new(AtomicBool::new(false)));
        let shared = Shared {
            jobs: job_queue,
            metrics: metrics.clone(),
            admin: Guard::new(Some(admin_token), "admin token"),
            password: Guard::new(secrets.password, "password"),
            gate: relay.gate.clone(),
            public,
            scenario: run.scenario().clone(),
            scene,
        };
        http::start(listener, shared, stop.clone())?;
        let mut players = Players::new(config.max_clients, roster);
        players.halt_all();
        let game = Game {
            saver: start_saver(data, config.autosaves_kept, metrics.clone(), last_save.clone())?,
            config,
            run,
            players,
            relay,
            metrics,
            last_save,
            recording,
            is_paused_by_admin: false,
            journal_tail: VecDeque::new(),
            unsent_events: 0,
            round: Round::Playing,
        };
        Ok(Self { http, game_address: public.unwrap_or(listen), token_file, game, jobs, stop })
    }

    /// Blocks until SIGTERM or SIGINT, and then saves. False if that failed, or a round that it exits on did.
    pub fn run(self) -> Result<bool> {
        self.game.play(&self.jobs, &self.stop)
    }
}

fn resolve(address: &str, listen: SocketAddr) -> Result<SocketAddr> {
    let fault = || {
        format!(
            "the public address {address:?} will not do; give the HOST or HOST:PORT that players reach the game's port by"
        )
    };
    let found: Vec<SocketAddr> = match (address.parse::<IpAddr>(), address.contains(':')) {
        (Ok(ip), _) => vec![(ip, listen.port()).into()],
        (_, true) => address.to_socket_addrs().with_context(fault)?.collect(),
        (_, false) => (address, listen.port()).to_socket_addrs().with_context(fault)?.collect(),
    };
    let chosen = *found
        .iter()
        .find(|found| found.is_ipv4() == listen.is_ipv4())
        .or(found.first())
        .with_context(fault)?;
    ensure!(!chosen.ip().is_unspecified() && chosen.port() != 0, fault());
    Ok(chosen)
}
