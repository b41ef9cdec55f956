//! All that the network, a client and a recording know of the game, as plain data.
//!
//! - A *figure* is what a vehicle or a person looks like.
//! - An *insight* is why the enemy does what it does.
//!
//! ```
//! assert_eq!(dragnet_view::Stage::Escape.outcome(), Some("escape"));
//! ```

#[macro_use]
mod growing;

mod body;
mod control;
mod convoy;
mod figure;
mod happened;
mod hq;
mod insight;
mod mission;
mod obstacle;
mod player;
mod round;
mod unit;

pub use body::{Body, BodyFields, BodyKind, Life, Stance};
pub use control::{Control, PlayerRequest};
pub use convoy::{
    CargoStatus, ConvoyStatus, ConvoyStatusFields, CrewStatus, CrewStatusFields, OrderState, Phase,
    VehicleStatus, VehicleStatusFields,
};
pub use figure::{Figure, Identity, IdentityFields, Looks, LooksFields, Pose, PoseFields};
pub use happened::Happened;
pub use hq::{
    BeliefView, BeliefViewFields, HeatCell, HeatCellFields, HqView, HqViewFields, ObjectiveView,
    ObjectiveViewFields, SweptCell, SweptCellFields, TaskView, TaskViewFields, UnitView,
    UnitViewFields,
};
pub use insight::{
    CourseView, CourseViewFields, Insight, InsightFields, MessageView, MessageViewFields,
};
pub use mission::{
    MissionStatus, MissionStatusFields, ObjectiveState, ObjectiveStatus, ObjectiveStatusFields,
    Said, SaidFields, Teammate, TeammateFields,
};
pub use obstacle::{PlacedObstacle, PlacedObstacleFields};
pub use player::{Drive, Mover, PlayerStatus, PlayerStatusFields};
pub use round::{RoundStatus, RoundStatusFields, Stage};
pub use unit::{OrderView, OrderViewFields, UnitStatus, UnitStatusFields};
