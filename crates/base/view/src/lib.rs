//! All that the network, a client and a recording know of the game, as plain data.
//!
//! - A *figure* is what a vehicle or a person looks like.
//! - An *alteration* is a gate, a gap or an obstacle that is not as the map has it.
//! - An *insight* is why the enemy does what it does.
//!
//! ```
//! assert_eq!(dragnet_view::Stage::Escape.outcome(), Some("escape"));
//! ```

mod alterations;
mod barriers;
mod body;
mod control;
mod convoy;
mod figure;
mod happened;
mod hq;
mod insight;
mod mission;
mod mission_text;
mod obstacle;
mod player;
mod round;
mod unit;

pub use alterations::{Alteration, Alterations};
pub use barriers::BarrierStatus;
pub use body::{Body, BodyKind, Life, Stance};
pub use control::{Control, PlayerRequest};
pub use convoy::{CargoStatus, ConvoyStatus, CrewStatus, OrderState, Phase, VehicleStatus};
pub use figure::{Figure, Identity, Looks, Pose};
pub use happened::Happened;
pub use hq::{BeliefView, HeatCell, HqView, ObjectiveView, SweptCell, TaskView, UnitView};
pub use insight::{CourseView, Insight, MessageView};
pub use mission::{MissionStatus, ObjectiveState, ObjectiveStatus, Said, Teammate};
pub use mission_text::{MissionText, ObjectiveText};
pub use obstacle::PlacedObstacle;
pub use player::{Drive, Mover, PlayerStatus, Work, WorkStatus};
pub use round::{RoundStatus, Stage};
pub use unit::{OrderView, UnitStatus};
