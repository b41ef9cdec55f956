//! What a driver has been told, and what he is doing about it.

use dragnet_core::StableId;
use dragnet_physics::Obstacle;
use serde::{Deserialize, Serialize};

/// What a driver has been told.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Intent {
    /// Follow the course, and park at this progress.
    Drive { park_at: f32 },
    /// Stand, and keep the place in the column: those behind wait.
    Wait,
    /// Like `Wait`, in the face of danger: those behind leave room to pull out.
    Halt,
    /// Nobody is at the wheel for now: those behind wait.
    Coast,
    /// Stand for good: those behind go round.
    Leave,
    /// Stand across the road, near this progress.
    Block { at: f32 },
}

/// What a driver is doing, or why he stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    Driving,
    KeepingDistance(StableId),
    WaitingForFollower(StableId),
    YieldingTo(StableId),
    Passing,
    TurningRound,
    BlockedBy(Barrier),
    Recovering,
    Parked,
    Standing,
    /// Turning to stand across the road.
    Blocking,
    /// Pushing a derelict aside.
    Pushing(StableId),
}

/// Something that a vehicle cannot drive through or over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Barrier {
    /// A vehicle or a person.
    Body(StableId),
    Scenery(Obstacle),
    Water,
    SteepGround,
    MapEdge,
}

impl Activity {
    /// The vehicle or person that holds this one back.
    pub fn cause(self) -> Option<StableId> {
        match self {
            Self::KeepingDistance(other)
            | Self::WaitingForFollower(other)
            | Self::YieldingTo(other)
            | Self::BlockedBy(Barrier::Body(other)) => Some(other),
            _ => None,
        }
    }
}
