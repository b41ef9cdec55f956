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

mod built_in;
pub mod view;

use std::path::Path;

#[doc(hidden)]
pub use built_in::LIBRARY;
pub use dragnet_core::{JournalEntry, Reason, Refusal, TICKS_PER_SECOND};
pub use dragnet_net::{
    Bulletin, ClientPlugin, Join, JoinError, Link, PlayerControl, PlayerRequest, ServerClock,
    Ticket,
};
pub use dragnet_scenario::{InputError, Outcome, Overrides, Report, Run, Scenario, parse_action};
pub use dragnet_sim::{
    Action, Armament, AuthoredPose, BeliefView, Body, BodyKind, CargoStatus, Control, ConvoyStatus,
    CrewStatus, HqView, Identity, Insight, Ledger, LedgerRecord, Life, Looks, MessageView,
    ObjectiveView, OrderState, Phase, Pose, Position, RoundStatus, Simulation, Stage, SweptCell,
    Tactics, UnitView, VehicleStatus,
};

/// Opens a built-in scenario by its name, or a scenario file.
pub fn open_scenario(
    name: impl AsRef<Path>,
    overrides: &Overrides,
) -> Result<Scenario, InputError> {
    LIBRARY.scenario(name.as_ref(), overrides)
}

/// Goes on from what [`Run::save`] wrote. The save holds its scenario and its map.
pub fn resume(save: impl std::io::Read) -> Result<Run, InputError> {
    let run = dragnet_scenario::stored::Save::read(save).and_then(|save| save.resume(&LIBRARY));
    run.map_err(|error| InputError::at("save", error))
}

/// Reads a scenario from its text. Paths in it start from the working directory.
pub fn parse_scenario(text: &str, overrides: &Overrides) -> Result<Scenario, InputError> {
    LIBRARY.scenario_from_text("scenario", text, overrides)
}
