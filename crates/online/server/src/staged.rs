//! What HTTP requests need to know of the round that is being played.

use std::io;

use axum::body::Bytes;
use dragnet_scenario::Scenario;
use dragnet_sim::Scene;

pub(crate) struct Staged {
    pub scenario: Scenario,
    /// What a client fetches once, before it connects.
    pub scene: Bytes,
}

impl Staged {
    pub fn of(scenario: &Scenario) -> io::Result<Self> {
        Ok(Self { scenario: scenario.clone(), scene: Scene::encode(scenario.setup())?.into() })
    }
}
