//! Failures that tests and a scenario's chaos inject. No action reaches them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::RegisterState;
use serde::{Deserialize, Serialize};

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("faults", Faults::default());
}

/// Each names the vehicle or person that is its target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    Spawn(String),
    Seat(String),
    Insertion(String),
    Waypoint(String),
}

/// Faults waiting to happen. Each fails one attempt.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    /// Whether this attempt fails.
    pub fn strikes(&mut self, attempt: &Fault) -> bool {
        self.0.extract_if(.., |fault| fault == attempt).next().is_some()
    }
}
