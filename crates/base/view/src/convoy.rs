//! How a convoy stands.

use dragnet_core::Reason;
use serde::{Deserialize, Serialize};

use crate::body::Life;

/// Where a convoy's task stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    /// The crews are taking their seats.
    Seating,
    /// At least one order is neither arrived nor released.
    Travelling,
    /// Every order is arrived or released.
    Ended,
}

/// One dispatched convoy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConvoyStatus {
    /// The source ID that it was dispatched under.
    pub source: String,
    /// Where its task stands.
    pub phase: Phase,
    /// The route's points.
    pub route: Vec<[f32; 3]>,
    /// From the lead back.
    pub vehicles: Vec<VehicleStatus>,
    /// What came of loading the ammunition truck.
    pub cargo: CargoStatus,
}

/// One vehicle of a convoy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VehicleStatus {
    /// Such as `supply/0`.
    pub name: String,
    /// Its name in the catalog; `None` if it was never created.
    pub model: Option<String>,
    /// Where its order stands.
    pub order: OrderState,
    /// The count of waypoints that it has reached, and so the index of its next.
    pub route_index: usize,
    /// What it is doing, or why it stands.
    pub state: String,
    /// Its original crew.
    pub crew: Vec<CrewStatus>,
}

/// One member of a crew.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrewStatus {
    /// Such as `supply/0/gunner`.
    pub name: String,
    /// Whether he lives and is free.
    pub life: Life,
    /// The seat that he is in now.
    pub seat: Option<String>,
}

/// Where one vehicle's order stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OrderState {
    /// The crews are taking their seats.
    Seating,
    /// It is on its way to a waypoint.
    Moving,
    /// HQ has told it to hold. It has no waypoint, and keeps its route index.
    Held,
    /// It is at rest in its parking place.
    Arrived,
    /// Its order has been taken away.
    Released(Reason),
}

impl OrderState {
    /// Whether it has arrived or been released.
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Arrived | Self::Released(_))
    }
}

/// What came of the insertions. Looting the truck changes none of these counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CargoStatus {
    /// Rifles that were put in.
    pub rifles: u32,
    /// Magazines that were put in.
    pub magazines: u32,
    /// Items that did not go in.
    pub failed: u32,
    /// Items still on their way.
    pub pending: u32,
    /// Rifles that have been unloaded at a base.
    pub rifles_unloaded: u32,
    /// Magazines that have been.
    pub magazines_unloaded: u32,
}

impl CargoStatus {
    /// Items of either kind that were put in.
    pub fn completed(&self) -> u32 {
        self.rifles + self.magazines
    }
}
