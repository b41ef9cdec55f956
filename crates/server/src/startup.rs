//! Opens all that a server needs, so that a fault shows before anyone is let in.

use std::collections::BTreeMap;
use std::io::ErrorKind::{QuotaExceeded, StorageFull};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use dragnet_core::Checker;
use dragnet_net::{Relay, RelayOptions};
use dragnet_scenario::{Recorder, Run, Scenario};
use dragnet_store::SaveHead;
use tokio::sync::watch;

use crate::broadcast::Broadcast;
use crate::data::{DataFolder, random_token};
use crate::disk::{LastSave, start_recorder, start_saver};
use crate::game::{Game, Round};
use crate::http::{self, Guard, Shared};
use crate::metrics::Metrics;
use crate::outage::Outage;
use crate::players::Players;
use crate::sockets::Sockets;
use crate::staged::Staged;
use crate::{OnEnd, Server, ServerBuilder, ServerRun, hosting};

const JOBS_WAITING: usize = 256;
/// As much as a program's main thread usually has.
const STACK_BYTES: usize = 8 << 20;

/// An error that is an [`Outage`] may pass. Any other is a fault in what the server was given.
pub(crate) fn start(builder: ServerBuilder) -> Result<Server> {
    check(&builder)?;
    let ServerBuilder { scenario, library, config, is_fresh, password, mut extensions, .. } =
        builder;
    let data = builder.has_data_folder.then(|| DataFolder::open(&config.data)).transpose()?;
    let last_save = data.as_ref().map(try_saving).transpose()?.unwrap_or_default();
    let Sockets { game: socket, http: listener, public } = Sockets::open(&config)?;
    let (game_address, http) = (public.unwrap_or(socket.local_addr()?), listener.local_addr()?);
    let (admin_token, token_file) = match (builder.admin_token, &data) {
        (Some(token), _) => (token, None),
        (None, Some(data)) => (data.admin_token()?, Some(data.token_path())),
        (None, None) => (random_token()?, None),
    };
    let resumable = data.as_ref().filter(|_| !is_fresh);
    let saved = resumable.map(|data| data.resume(&scenario, library)).transpose()?.flatten();
    let writer = config.record.as_deref().map(start_recorder).transpose()?;
    // Last of all, so that a start that fails moves nothing.
    data.iter().filter(|_| is_fresh).try_for_each(DataFolder::set_saves_aside)?;
    let (run, roster) = first_round(&scenario, saved, config.on_end);
    let recording = writer.map(|writer| (writer, Recorder::new(&run)));

    let no_thread = || Outage::new("cannot start a thread");
    let (staged, run) = (watch::Sender::new(Staged::of(run.scenario())?), ServerRun::new(run));
    let ((action_queue, actions), stop) = (mpsc::channel(), Arc::<AtomicBool>::default());
    extensions.insert(0, hosting::extension(run.clone(), action_queue, stop.clone()));
    let (max_clients, view_distance) = (config.max_clients, config.view_distance);
    let relay = Relay::start(socket, RelayOptions { max_clients, view_distance, extensions })
        .with_context(no_thread)?;
    let metrics = Arc::new(Metrics::new(relay.stats.clone(), Instant::now()));
    let (job_queue, jobs) = mpsc::sync_channel(JOBS_WAITING);
    let shared = Shared {
        jobs: job_queue,
        metrics: metrics.clone(),
        admin: Guard::new(Some(admin_token.clone()), "admin token"),
        password: Guard::new(password.clone(), "password"),
        gate: relay.gate.clone(),
        public,
        staged: staged.subscribe(),
        last_save: last_save.clone(),
    };
    let saver = |data| start_saver(data, config.autosaves_kept, metrics.clone(), last_save.clone());
    let game = Game {
        http: http::start(listener, shared, builder.stops_on_signals.then_some(&stop))
            .with_context(no_thread)?,
        saver: data.map(saver).transpose().with_context(no_thread)?,
        players: Players::new(max_clients, roster, relay.verdicts.clone()),
        config,
        scenario,
        staged,
        relay,
        actions,
        metrics,
        last_save,
        recording,
        broadcast: Broadcast::default(),
        is_paused_by_admin: false,
        round: Round::Playing,
    };
    let (thread, flag) = (std::thread::Builder::new().name("game".into()), stop.clone());
    let game = thread.stack_size(STACK_BYTES).spawn(move || game.play(&run, &jobs, &flag));
    let game = Some(game.with_context(no_thread)?);
    Ok(Server { http, game_address, admin_token, token_file, password, stop, game })
}

fn check(builder: &ServerBuilder) -> Result<()> {
    if let Some(problem) = Checker::run(|checker| builder.config.check(checker)).first() {
        bail!("{}: {}", problem.path.join("."), problem.message);
    }
    let is_blank = builder.admin_token.as_ref().is_some_and(|token| token.trim().is_empty());
    ensure!(!is_blank, "the admin token is empty");
    Ok(())
}

/// The run, and its players' names with their keys.
fn first_round(
    scenario: &Scenario,
    saved: Option<(Run, SaveHead)>,
    on_end: OnEnd,
) -> (Run, BTreeMap<String, String>) {
    match saved {
        // A server that exits at the end would otherwise do nothing but exit again.
        Some((run, _)) if run.has_ended() && on_end != OnEnd::Stay => {
            (Run::new(scenario.with_seed(run.scenario().seed().wrapping_add(1))), BTreeMap::new())
        }
        Some((run, head)) => (run, head.notes),
        None => (Run::new(scenario.clone()), BTreeMap::new()),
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
