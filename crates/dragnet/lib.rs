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
//! | Change what happens | [`Action`], [`parse_action`], [`Position`], [`Refusal`] |
//! | Read what has happened, and how things stand | [`JournalEntry`], [`Simulation`] |
//! | Play on a server | [`Join`], [`ClientPlugin`], [`PlayerControl`] |
//! | Draw any of it with Bevy | [`view`] |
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
//! Later versions keep all that these pages show. They may add fields, variants and kinds of event.

mod built_in;
pub mod view;

use std::path::Path;

#[doc(hidden)]
pub use built_in::LIBRARY;
pub use dragnet_core::{JournalEntry, Reason, Refusal, TICKS_PER_SECOND};
pub use dragnet_net::{
    ClientPlugin, Join, JoinError, Link, Mission, PlayerControl, PlayerRequest, ServerClock, Ticket,
};
pub use dragnet_scenario::{InputError, Outcome, Overrides, Report, Run, Scenario};
pub use dragnet_sim::{
    Action, Armament, AuthoredPose, BeliefView, Body, BodyKind, CargoStatus, Control, ConvoyStatus,
    CourseView, CrewStatus, HeatCell, HqView, Identity, Insight, Ledger, LedgerRecord, Life, Looks,
    MessageView, MissionStatus, ObjectiveState, ObjectiveStatus, ObjectiveView, OrderState,
    OrderView, Phase, Pose, Position, RoundStatus, Said, Simulation, Stage, Stance, SweptCell,
    Tactics, TaskView, Teammate, UnitOrder, UnitStatus, UnitView, VehicleStatus,
};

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
pub fn resume(save: impl std::io::Read) -> Result<Run, InputError> {
    let run = dragnet_store::Save::read(save).and_then(|save| LIBRARY.resume(&save));
    run.map_err(|error| InputError::at("save", error))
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

/// Reads one action in a script's words, as RON or JSON. It makes those that [`Action`] has no function for.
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
