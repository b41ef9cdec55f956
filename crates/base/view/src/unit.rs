//! How a unit stands.

use serde::{Deserialize, Serialize};

/// What takes one order under one name: a patrol, a motorised unit or a convoy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnitStatus {
    /// The name that an `Order` gives.
    pub name: String,
    /// Its name in the catalog; `None` for a patrol.
    pub formation: Option<String>,
    /// The names of its vehicles.
    pub vehicles: Vec<String>,
    /// Those who are alive and free.
    pub strength: usize,
    /// Where it is, as x and z; `None` if nobody is left.
    pub at: Option<[f32; 2]>,
    /// What it is doing, such as `driving`, `boarding` or `searching`.
    pub state: String,
    /// The order that it is carrying out.
    pub order: Option<OrderView>,
    /// Whether that order is HQ's.
    pub is_tasked: bool,
    /// The order that it goes back to when HQ is done with it.
    pub standing_order: Option<OrderView>,
    /// Whether HQ must leave it alone.
    pub stay: bool,
}

/// One order of a unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrderView {
    /// `move`, `search`, `watch`, `block`, `garrison`, `patrol` or `pursue`.
    pub kind: String,
    /// Its point, or those of its loop, as x and z.
    pub points: Vec<[f32; 2]>,
}
