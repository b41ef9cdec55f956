//! The whole simulation behind one type, [`Simulation`]. It does no I/O.
//!
//! - A *setup* is all that a run starts from: map, catalog, rules and seed.
//! - An *action* is the only way in. It takes effect between two ticks.
//! - The journal and the *views* are the only ways out, and are copies.
//!
//! ```
//! use dragnet_sim::{Position, builders};
//!
//! let place = |name: &str| Position::Place(name.to_owned());
//! let action = builders::Dispatch::new("supply", place("harbour")).to(place("helipad")).build();
//! assert_eq!(action.word(), "Dispatch");
//! ```

mod action;
mod aircraft;
mod armament;
mod command;
mod difficulty;
mod doctrine;
mod effort;
mod engine;
mod figure;
pub mod host;
mod insight;
mod invariants;
mod lookup;
mod names;
mod noticing;
mod perform;
mod placing;
mod player;
mod position;
pub mod probe;
mod round;
mod rules;
mod scene;
mod settling;
mod setup;
mod simulation;
mod soundness;
mod vet;
mod view;

pub use action::{Act, Action, AuthoredPose, UnitOrder, builders};
pub use armament::Armament;
pub use command::{Commander, HqLines};
pub use difficulty::Difficulty;

pub use dragnet_combat::MAX_VIEW_DELAY;
pub use dragnet_convoy::Tactics;
pub use dragnet_forces::{Catalog, Extension, Fault, FieldRules, OnFoot, VehicleKind};
pub use dragnet_hq::{StrategyName, Why, custom, strategy};
pub use dragnet_map::{BarrierKind, GateState};
pub use dragnet_mission::{
    BotOrder, Custody, Deed, GUARDROOM, HELICOPTER, Mission, Objective, Respawn, Site,
    WIDEST_SITE_M,
};
pub use dragnet_movement::{Errand, Footpaths, Means, Steering};
pub use dragnet_physics::PhysicsCache;
pub use dragnet_radio::MAX_MASTS;
pub use dragnet_signals::AlertLevel;
pub use dragnet_view::{
    Alteration, Alterations, BarrierStatus, BeliefView, Body, BodyKind, CargoStatus, Control,
    ConvoyStatus, CourseView, CrewStatus, Drive, Figure, Happened, HeatCell, HqView, Identity,
    Insight, Life, Looks, MessageView, MissionStatus, MissionText, Mover, ObjectiveState,
    ObjectiveStatus, ObjectiveView, OrderState, OrderView, Phase, PlacedObstacle, PlayerRequest,
    PlayerStatus, Pose, RoundStatus, Said, Stage, Stance, SweptCell, TaskView, Teammate,
    UnitStatus, UnitView, VehicleStatus, Work, WorkStatus,
};
pub use engine::{Engine, SIMULATION_VERSION, obey};
pub use names::{ANY_ESCAPEE, FIRING, Names, is_among};
pub use noticing::{Onlooker, Whereabouts};
pub use position::Position;
pub use rules::Rules;
pub use scene::Scene;
pub use settling::longest_hold;
pub use setup::Setup;
pub use simulation::Simulation;
pub use vet::Vetting;
pub use view::{Ledger, LedgerRecord};
