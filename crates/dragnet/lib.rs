//! A game-server simulation of an enemy that hunts escaped prisoners, and does not cheat.
//!
//! Open a [`Scenario`], step a [`Run`] of it, read its journal and status, and send it
//! [`Action`]s between ticks. Units are metres and seconds. Y is up, X is east and −Z is north.
//!
//! ```
//! use dragnet::{Overrides, Phase, Run};
//!
//! let mut run = Run::new(dragnet::open_scenario("demo", &Overrides::default())?);
//! while !run.step().iter().any(|event| event.kind() == "convoy.ready") {}
//! assert_eq!(run.simulation().convoys()[0].phase, Phase::Travelling);
//!
//! run.apply(&dragnet::parse_action(r#"Stop("supply")"#)?)?;
//! assert_eq!(run.simulation().convoys()[0].phase, Phase::Ended);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Open a scenario | [`open_scenario`], [`parse_scenario`], [`Overrides`] |
//! | Run it, and save it | [`Run`], [`Report`], [`resume`] |
//! | Record it | [`RecordingWriter`], [`replay`] |
//! | Make a map of your own world | [`MapBuilder`] |
//! | Change what happens | [`Action`], [`actions`], [`Position`], [`Refusal`] |
//! | Read what has happened, and how things stand | [`JournalEntry`], [`GameEvent`], [`Simulation`] |
//! | Give HQ a mind of your own | [`strategy`] |
//! | Put HQ in a game of your own | [`hq`] |
//! | Add systems and saved state of your own to the tick | [`tick`] |
//! | Play on a server, with the `net` feature | [`Join`], [`ClientPlugin`], [`PlayerControl`] |
//! | Draw any of it with Bevy, with the `client` feature | [`view`] |
//! | Run a server with your own systems, with the `server` feature | [`server`] |
//!
//! A player on a server needs no renderer:
//!
//! ```no_run
//! use bevy::prelude::*;
//! use dragnet::{ClientPlugin, Control, Join, PlayerControl};
//!
//! let ticket = Join::player("http://127.0.0.1:7777", "anna").request()?;
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, ClientPlugin));
//! ticket.connect(app.world_mut())?;
//! app.insert_resource(PlayerControl(Control::walking(1.0, 0.0))).run();
//! # Ok::<(), dragnet::JoinError>(())
//! ```
//!
//! Later versions may add fields, variants and kinds of event, so match with `..` and `_`.

mod built_in;
pub mod hq;
#[cfg(feature = "server")]
pub mod server;
pub mod strategy;
pub mod tick;
#[cfg(feature = "client")]
pub mod view;

use std::io::Read;
use std::path::Path;

use dragnet_sim::host::HostCode;

/// The replication library that Dragnet uses, for your own components and messages.
#[cfg(feature = "net")]
pub use bevy_replicon as replicon;
#[doc(hidden)]
pub use built_in::LIBRARY;
pub use dragnet_core::{GameEvent, JournalEntry, Reason, Refusal, TICKS_PER_SECOND};
#[cfg(feature = "net")]
pub use dragnet_net::{
    Captions, ClientPlugin, Join, JoinError, Link, Mission, PlayerControl, ServerClock, Ticket,
};
pub use dragnet_runner::{Outcome, RecordingWriter, Replay, Report, Run};
pub use dragnet_scenario::{InputError, MapBuilder, Overrides, Scenario};
#[doc(hidden)]
pub use dragnet_sim::MissionText;
pub use dragnet_sim::{
    Action, AlertLevel, Armament, AuthoredPose, BarrierKind, BarrierStatus, BeliefView, Body,
    BodyKind, BotOrder, CargoStatus, Control, ConvoyStatus, CourseView, CrewStatus, Difficulty,
    GateState, HeatCell, HqView, Identity, Insight, Ledger, LedgerRecord, Life, Looks, MessageView,
    MissionStatus, ObjectiveState, ObjectiveStatus, ObjectiveView, OrderState, OrderView, Phase,
    PlacedObstacle, PlayerRequest, PlayerStatus, Pose, Position, RoundStatus, Said, Simulation,
    Stage, Stance, SweptCell, Tactics, TaskView, Teammate, UnitOrder, UnitStatus, UnitView,
    VehicleStatus, Work, WorkStatus,
};

/// A builder for each [`Action`] that has named fields. `new` takes those that a script must give.
///
/// ```
/// use dragnet::{Position, actions};
///
/// let patrol = actions::SpawnPatrol::new("gate", Position::Xz(40.0, 0.0)).size(2).stay(true);
/// let words = r#"SpawnPatrol(name: "gate", at: Xz(40, 0), size: 2, stay: true)"#;
/// assert_eq!(patrol.build(), dragnet::parse_action(words)?);
/// # Ok::<(), dragnet::InputError>(())
/// ```
pub mod actions {
    pub use dragnet_sim::builders::{
        Add, Attack, Board, Damage, Dispatch, DispatchAuthored, Drive, End, Gate, Heal,
        HoldInReserve, Loot, Noise, Order, PlaceObstacle, PlaceWreck, Pose, Regroup, Report,
        Respawn, Resupply, Say, SpawnBackground, SpawnEscapee, SpawnHelicopter, SpawnPatrol,
        SpawnUnit, SpawnVehicle, Stance, Steer, Stock, TakeDown, Teleport, Tell, Throw, Walk,
    };
}

/// Opens a built-in scenario by its name, or a scenario file.
///
/// ```
/// use dragnet::Overrides;
///
/// let overrides = Overrides::default().seed(7).set("time_limit=90");
/// let scenario = dragnet::open_scenario("drive-bridge", &overrides)?;
/// assert_eq!((scenario.seed(), scenario.time_limit()), (7, 90.0));
/// assert!(dragnet::open_scenario("drive-bridge", &overrides.set("time_limit=-1")).is_err());
/// # Ok::<(), dragnet::InputError>(())
/// ```
pub fn open_scenario(
    name: impl AsRef<Path>,
    overrides: &Overrides,
) -> Result<Scenario, InputError> {
    LIBRARY.scenario(name.as_ref(), overrides)
}

/// Goes on from what [`Run::save`] wrote. The save holds its scenario and its map.
///
/// ```
/// use dragnet::{Overrides, Run};
///
/// let brief = Overrides::default().set("time_limit=5");
/// let (mut run, mut save) = (Run::new(dragnet::open_scenario("drive-bridge", &brief)?), Vec::new());
/// run.step();
/// run.save(&mut save)?;
/// assert_eq!(dragnet::resume(&save[..])?.finish().state_hash, run.finish().state_hash);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn resume(save: impl Read) -> Result<Run, InputError> {
    resume_as(save, &HostCode::default())
}

fn resume_as(save: impl Read, host: &HostCode) -> Result<Run, InputError> {
    let run = dragnet_store::Save::read(save).and_then(|save| Run::resume(&save, &LIBRARY, host));
    run.map_err(|error| InputError::at("save", error))
}

/// Runs a recording's inputs again, and says whether the same came of them.
///
/// ```
/// use dragnet::{Overrides, RecordingWriter, Run};
///
/// let brief = Overrides::default().set("time_limit=2");
/// let mut run = Run::new(dragnet::open_scenario("drive-bridge", &brief)?);
/// let mut writer = RecordingWriter::new(Vec::new(), &run)?;
/// while !run.has_ended() {
///     run.step();
///     writer.observe(&run)?;
/// }
/// let replay = dragnet::replay(&writer.finish(&run)?[..])?;
/// assert_eq!((replay.ticks, replay.first_differing_tick), (120, None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn replay(recording: impl Read) -> Result<Replay, InputError> {
    replay_as(recording, &HostCode::default())
}

fn replay_as(recording: impl Read, host: &HostCode) -> Result<Replay, InputError> {
    let replay = dragnet_runner::replay(recording, &LIBRARY, host);
    replay.map_err(|error| InputError::at("recording", error))
}

/// Reads a scenario from its text. Paths in it start from the working directory.
///
/// ```
/// let text = r#"Scenario(version: 2, name: "seen", map: "proving-ground", time_limit: 10, script: [
///     (when: At(0), then: SpawnPatrol(name: "watch", at: Xz(200, -200))),
///     (when: At(0), then: SpawnEscapee(name: "anna", at: Near(who: "watch", ahead: 50))),
///     (when: At(0), then: Protect("anna")),
/// ])"#;
/// let mut run = dragnet::Run::new(dragnet::parse_scenario(text, &Default::default())?);
/// while !run.step().iter().any(|event| event.text("who") == Some("anna")) {}
/// // She has been seen, but HQ knows nothing until the radio has delivered the report.
/// assert!(run.simulation().hq().beliefs.is_empty());
/// assert_eq!(run.finish().hq.beliefs.len(), 1);
/// # Ok::<(), dragnet::InputError>(())
/// ```
pub fn parse_scenario(text: &str, overrides: &Overrides) -> Result<Scenario, InputError> {
    LIBRARY.scenario_from_text("scenario", text, overrides)
}

/// Reads one action in a script's words, as RON or JSON.
///
/// ```
/// use dragnet::{Action, Reason, Run};
///
/// let mut run = Run::new(dragnet::open_scenario("drive-bridge", &Default::default())?);
/// let patrol = dragnet::parse_action(r#"SpawnPatrol(name: "watch", at: Place("hq"), size: 2)"#)?;
/// run.apply(&patrol)?;
/// assert_eq!(run.apply(&patrol).map_err(|refusal| refusal.reason), Err(Reason::NameTaken));
///
/// run.apply(&Action::Kill("watch/operator".into()))?;
/// assert!(run.simulation().body("watch/operator").is_some_and(|body| body.state == "dead"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn parse_action(text: &str) -> Result<Action, InputError> {
    dragnet_scenario::parse_action(text)
}
