//! The whole simulation behind one type, [`Simulation`]. It does no I/O.
//!
//! - A *setup* is all that a run starts from: map, catalog, rules and seed.
//! - An *action* is the only way in. It takes effect between two ticks.
//! - The journal and the *views* are the only ways out, and are copies.
//!
//! ```
//! use dragnet_sim::{Action, Position};
//!
//! let place = |name: &str| Position::Place(name.to_owned());
//! let action = Action::dispatch("supply", place("harbour"), Some(place("helipad")));
//! assert_eq!(action.word(), "Dispatch");
//! ```

mod action;
mod armament;
mod control;
mod engine;
mod figure;
mod insight;
mod invariants;
mod names;
mod perform;
mod position;
pub mod probe;
mod round;
mod rules;
mod settling;
mod setup;
mod simulation;
mod soundness;
mod vet;
mod view;

pub use action::{Action, AuthoredPose};
pub use armament::Armament;
pub use control::Control;
pub use dragnet_convoy::{
    AMMUNITION_TRUCK, CargoStatus, ConvoyStatus, CrewStatus, Phase, VehicleStatus,
};
pub use dragnet_forces::{Catalog, Fault, Life, VehicleKind};
pub use dragnet_hq::{BeliefView, HqView, ObjectiveView, SweptCell, TaskView, UnitView};
pub use dragnet_journey::{OrderState, Tactics};
pub use dragnet_mission::Stage;
pub use dragnet_physics::PhysicsCache;
pub use engine::{Engine, SIMULATION_VERSION, obey};
pub use figure::{Figure, Identity, Looks, Pose};
pub use insight::{CourseView, Insight, MessageView};
pub use names::Names;
pub use position::Position;
pub use round::RoundStatus;
pub use rules::Rules;
pub use settling::longest_hold;
pub use setup::Setup;
pub use simulation::Simulation;
pub use vet::Vetting;
pub use view::{Body, BodyKind, Ledger, LedgerRecord};
