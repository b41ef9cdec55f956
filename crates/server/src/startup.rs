//! Opens all that a server needs, so that a fault shows before anyone is let in.

use std::collections::VecDeque;
use std::io::ErrorKind::{QuotaExceeded, StorageFull};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver};
use std::time::Instant;

use anyhow::{Context, Result};
use dragnet_net::{Relay, RelayOptions};
use dragnet_scenario::Recorder;
use dragnet_scenario::{Library, Overrides, Run};
use tokio::sync::watch;

use crate::data::DataFolder;
use crate::disk::{LastSave, start_recorder, start_saver};
use crate::game::{Game, Job, Round};
use crate::http::{self, Guard, Shared};
use crate::metrics::Metrics;
use crate::players::Players;
use crate::sockets::Sockets;
use crate::staged::Staged;
use crate::{Config, OnEnd, Outage};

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
    /// An error that is an [`Outage`] may pass. Any other is a fault in what the server was given.
    pub fn start(
        config: Config,
        secrets: Secrets,
        is_fresh: bool,
        library: &Library,
    ) -> Result<Self> {
        let scenario = library.scenario(&config.scenario, &Overrides::default())?;
        let data = DataFolder::open(&config.data)?;
        let last_save = try_saving(&data)?;
        let Sockets { game: socket, http: listener, public } = Sockets::open(&config)?;
        let (listen, http) = (socket.local_addr()?, listener.local_addr()?);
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
            None => (Run::new(scenario.clone()), Default::default()),
        };
        let recording = writer.map(|writer| (writer, Recorder::new(&run)));

        let no_thread = || Outage::new("cannot start a thread");
        let staged = watch::Sender::new(Staged::of(run.scenario())?);
        let options =
            RelayOptions { max_clients: config.max_clients, view_distance: config.view_distance };
        let relay = Relay::start(socket, options).with_context(no_thread)?;
        let metrics = Arc::new(Metrics::new(relay.stats.clone(), Instant::now()));
        let ((job_queue, jobs), stop) = (mpsc::sync_channel(JOBS_WAITING), Arc::default());
        let shared = Shared {
            jobs: job_queue,
            metrics: metrics.clone(),
            admin: Guard::new(Some(admin_token), "admin token"),
            password: Guard::new(secrets.password, "password"),
            gate: relay.gate.clone(),
            public,
            staged: staged.subscribe(),
            last_save: last_save.clone(),
        };
        let mut players = Players::new(config.max_clients, roster, relay.verdicts.clone());
        players.halt_all();
        let game = Game {
            http: http::start(listener, shared, &stop).with_context(no_thread)?,
            saver: start_saver(data, config.autosaves_kept, metrics.clone(), last_save.clone())
                .with_context(no_thread)?,
            config,
            scenario,
            run,
            staged,
            players,
            relay,
            metrics,
            last_save,
            recording,
            perceived: Default::default(),
            is_paused_by_admin: false,
            journal_tail: VecDeque::new(),
            unsent_events: 0,
            round: Round::Playing,
        };
        Ok(Self { http, game_address: public.unwrap_or(listen), token_file, game, jobs, stop })
    }

    /// Blocks until a signal or an [`Outage`], and then saves. False if that failed, or a round that it exits on did.
    pub fn run(self) -> Result<bool> {
        self.game.play(&self.jobs, &self.stop).context(Outage::new("the server had to stop"))
    }
}

/// A full disk may empty again, so the server then starts as it would go on: unhealthy.
fn try_saving(data: &DataFolder) -> Result<LastSave> {
    match data.try_writing() {
        Ok(()) => Ok(LastSave::default()),
        Err(error) if matches!(error.kind(), StorageFull | QuotaExceeded) => {
            tracing::error!(%error, "cannot save for now");
            Ok(Arc::new(Some(Err(error.to_string())).into()))
        }
        Err(error) => {
            Err(error).context(format!("cannot write saves to {}", data.saves_path().display()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_thread_that_ends_is_an_outage_and_the_round_is_saved() {
        let library = Library {
            rules: include_str!("../../../assets/rules.ron"),
            rules_v1: include_str!("../../../assets/rules-v1.ron"),
            catalog: include_str!("../../../assets/catalog.ron"),
            scenarios: &[("escape", include_str!("../../../scenarios/drive-bridge.ron"))],
        };
        let (folder, mut config) = (tempfile::tempdir().unwrap(), Config::default());
        [&mut config.listen, &mut config.http].into_iter().for_each(|it| it.set_port(0));
        config.data = folder.path().to_owned();
        let secrets = Secrets { admin_token: None, password: None };
        let mut server = Server::start(config, secrets, false, &library).unwrap();
        server.game.relay.stop();
        let error = server.run().unwrap_err();
        assert!(error.is::<Outage>() && format!("{error:#}").contains("network's thread"));
        assert!(folder.path().join("saves/00000001-auto.save").exists());
    }
}
