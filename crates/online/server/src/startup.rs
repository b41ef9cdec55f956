//! Opens all that a server needs, so that a fault shows before anyone is let in.

use std::io::ErrorKind::{QuotaExceeded, StorageFull};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use dragnet_core::Checker;
use dragnet_net::{Relay, RelayOptions, random_secret};
use dragnet_runner::Run;
use dragnet_scenario::Scenario;
use tokio::sync::watch;

use crate::annals::Annals;
use crate::bans::Bans;
use crate::broadcast::Broadcast;
use crate::data::{DataFolder, SaveKind};
use crate::game::{Game, Lobby, Round};
use crate::http::{self, Guard, Shared};
use crate::metrics::Metrics;
use crate::missions::Missions;
use crate::notes::Notes;
use crate::outage::Outage;
use crate::players::Players;
use crate::recording::Recording;
use crate::resume::Resumer;
use crate::saver::{LastSave, start_saver};
use crate::seeds::seeded;
use crate::sockets::Sockets;
use crate::staged::Staged;
use crate::{OnEnd, Server, ServerBuilder, ServerError, ServerRun, hosting};

const JOBS_WAITING: usize = 256;
/// As much as a program's main thread usually has.
const STACK_BYTES: usize = 8 << 20;

impl ServerBuilder {
    /// Opens its ports and files, and starts it on threads of its own.
    pub fn start(self) -> Result<Server, ServerError> {
        start(self).map_err(ServerError)
    }
}

/// An error that is an [`Outage`] may pass. Any other is a fault in what the server was given.
fn start(builder: ServerBuilder) -> Result<Server> {
    check(&builder)?;
    let ServerBuilder { scenario, library, config, is_fresh, password, mut extensions, .. } =
        builder;
    let mut data = builder.has_data_folder.then(|| DataFolder::open(&config.data)).transpose()?;
    let last_save = data.as_ref().map(try_saving).transpose()?.unwrap_or_default();
    let Sockets { game: socket, http: listener, public } = Sockets::open(&config)?;
    let (game_address, http) = (public.unwrap_or(socket.local_addr()?), listener.local_addr()?);
    let (admin_token, token_file) = admin_token_of(builder.admin_token, data.as_ref())?;
    let resumer = Resumer { scenario: &scenario, library, data: data.as_ref() };
    let saved = match &builder.chosen_save {
        Some(path) => Some(resumer.chosen(path)?),
        None if is_fresh => None,
        None => resumer.newest()?,
    };
    let bans = Bans::open(data.as_ref().map(DataFolder::bans_path))?;
    let missions = Missions::new(scenario, library, data.as_ref().map(|_| &*config.data));
    let scenario = next_mission(&missions, saved.as_ref().map(|it| &it.1));
    let recording = config.record.as_deref().map(Recording::create).transpose()?;
    let (run, mut notes) = first_round(&scenario, saved, config.on_end)?;
    // Last of all, so that a start that fails moves nothing.
    match &mut data {
        Some(data) if is_fresh => data.set_saves_aside()?,
        Some(data) if builder.chosen_save.is_some() => go_back(data, &run, &mut notes)?,
        _ => {}
    }

    let no_thread = || Outage::new("cannot start a thread");
    let (staged, lobby) =
        (watch::Sender::new(Staged::of(run.scenario())?), watch::Sender::new(Lobby::default()));
    let (annals, run) = (Annals::new(&run, None), ServerRun::new(run));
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
        browsers: relay.browsers.clone(),
        traffic: relay.stats.clone(),
        public,
        public_addr: config.public_addr.clone(),
        shares_reviews: builder.shares_reviews,
        missions: missions.into(),
        bans: Arc::new(bans.into()),
        lobby: lobby.subscribe(),
        staged: staged.subscribe(),
        last_save: last_save.clone(),
        recording: recording.as_ref().map(|it| it.health.clone()).unwrap_or_default(),
        salt: notes.salt.clone(),
    };
    let saver = |data| start_saver(data, config.autosaves_kept, metrics.clone(), last_save.clone());
    let game = Game {
        http: http::start(listener, shared, builder.stops_on_signals.then_some(&stop))
            .with_context(no_thread)?,
        saver: data.map(saver).transpose().with_context(no_thread)?,
        players: Players::new(max_clients, notes, relay.verdicts.clone()),
        config,
        scenario,
        staged,
        lobby,
        annals,
        relay,
        actions,
        metrics,
        last_save,
        recording,
        broadcast: Broadcast::new(view_distance),
        is_paused_by_admin: false,
        is_waiting: false,
        round: Round::Playing,
        load: 0.0,
    };
    let (thread, flag) = (std::thread::Builder::new().name("game".into()), stop.clone());
    let game = thread.stack_size(STACK_BYTES).spawn(move || game.play(&run, &jobs, &flag));
    let game = Some(game.with_context(no_thread)?);
    Ok(Server { http, game_address, admin_token, token_file, password, stop, game })
}

/// With the file that holds it, if one does.
fn admin_token_of(
    given: Option<String>,
    data: Option<&DataFolder>,
) -> Result<(String, Option<std::path::PathBuf>)> {
    Ok(match (given, data) {
        (Some(token), _) => (token, None),
        (None, Some(data)) => (data.admin_token()?, Some(data.token_path())),
        (None, None) => (random_secret()?, None),
    })
}

fn check(builder: &ServerBuilder) -> Result<()> {
    if let Some(problem) = Checker::run(|checker| builder.config.check(checker)).first() {
        bail!("{}: {}", problem.path.join("."), problem.message);
    }
    let is_blank = builder.admin_token.as_ref().is_some_and(|token| token.trim().is_empty());
    let is_torn = builder.is_fresh && builder.chosen_save.is_some();
    ensure!(!is_torn, "a server cannot both start fresh and resume a save");
    ensure!(!is_blank, "the admin token is empty");
    Ok(())
}

/// What an admin last chose, if that can still be opened.
fn next_mission(missions: &Missions, saved: Option<&Notes>) -> Scenario {
    let chosen = saved.and_then(|notes| notes.choice.as_ref()).map(|it| missions.open(it));
    let chosen = chosen.transpose().inspect_err(|error| {
        tracing::warn!(%error, "the chosen mission cannot be opened, so the next round is of the first")
    });
    chosen.ok().flatten().unwrap_or_else(|| missions.first.clone())
}

fn first_round(
    scenario: &Scenario,
    saved: Option<(Run, Notes)>,
    on_end: OnEnd,
) -> Result<(Run, Notes)> {
    if scenario.is_seed_given() {
        tracing::info!("a seed is given, so whoever knows it can foresee every round");
    }
    Ok(match saved {
        // A server that exits at the end would otherwise do nothing but exit again.
        Some((run, notes)) if run.has_ended() && on_end != OnEnd::Stay => {
            let next = Run::new(seeded(scenario, Some(run.scenario().seed()))?);
            (
                next,
                Notes {
                    round: notes.round.wrapping_add(1),
                    choice: notes.choice,
                    ..Notes::first()?
                },
            )
        }
        Some(saved) => saved,
        None => (Run::new(seeded(scenario, None)?), Notes::first()?),
    })
}

/// Makes a run that has gone back the newest save at once, so that no crash can undo that.
fn go_back(data: &mut DataFolder, run: &Run, notes: &mut Notes) -> Result<()> {
    // With a number of its own, it is the newest even where the list of saves is lost.
    let rounds = data.saves()?.into_iter().filter_map(|it| Notes::round_of(&it.head.ok()?));
    notes.round = rounds.fold(notes.round, u64::max).wrapping_add(1);
    let mut snapshot = run.snapshot();
    snapshot.head.notes = notes.to_map();
    data.keep_all();
    let written = snapshot.into_save().and_then(|save| data.write(&save, SaveKind::Auto, 1));
    written.map(drop).context(Outage::new("cannot save the round that is resumed"))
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
