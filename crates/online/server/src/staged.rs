//! What HTTP requests need to know of the round that is being played.

use std::io;
use std::sync::{Arc, OnceLock};

use axum::body::Bytes;
use dragnet_scenario::Scenario;
use dragnet_sim::Scene;

#[derive(Clone)]
pub(crate) struct Staged {
    pub scenario: Arc<Scenario>,
    /// What a client fetches before it connects, and again when the digest changes.
    pub scene: Bytes,
    pub digest: u64,
    /// The same for a browser. It is made when the first one asks.
    pub chart: Arc<OnceLock<Option<Bytes>>>,
}

impl Staged {
    pub fn of(scenario: &Scenario) -> io::Result<Self> {
        let scene = Bytes::from(Scene::encode(scenario.setup())?);
        let (scenario, digest) = (scenario.clone().into(), Scene::digest(&scene));
        Ok(Self { scenario, scene, digest, chart: Arc::default() })
    }

    /// It may take a second, so keep it off the tick's thread.
    pub fn chart(&self) -> Option<Bytes> {
        let draw = || dragnet_page::chart(self.scenario.setup()).ok().map(Bytes::from);
        self.chart.get_or_init(draw).clone()
    }
}
