//! Turns a run into a save, and a save into a run.

use std::collections::BTreeMap;
use std::io::{self, Write};

use dragnet_core::Copied;
use dragnet_scenario::{Library, Scenario};
use dragnet_sim::host::HostCode;
use dragnet_sim::{Engine, PhysicsCache, SIMULATION_VERSION, Simulation};
use dragnet_store::{Save, SaveHead, StoredError};

use crate::run::{Progress, Run};

/// The note on a save of a run whose HQ was another program.
pub(crate) const OUTSIDE_HQ: &str = "outside_hq";

/// A run as it was copied between two ticks. The slow part, encoding it, can be done on any thread.
pub struct Snapshot {
    pub head: SaveHead,
    scenario: Scenario,
    progress: Progress,
    worlds: Copied,
    physics: PhysicsCache,
}

impl Run {
    /// Of `host`, the run takes what the save was made with.
    #[doc(hidden)]
    pub fn resume(save: &Save, library: &Library, host: &HostCode) -> Result<Self, StoredError> {
        if save.head.notes.contains_key(OUTSIDE_HQ) && host.commander.is_built_in() {
            return Err(StoredError::Unusable(
                "its HQ was another program, which no save holds".into(),
            ));
        }
        let scenario = library.scenario_of(save)?.with_host(host);
        let progress = save.section("run/progress")?;
        // Another simulation may have built other colliders, or tuned Rapier otherwise.
        let physics =
            if save.head.simulation == SIMULATION_VERSION { &save.physics[..] } else { &[] };
        Simulation::restore(scenario.setup().clone(), &save.state, physics)
            .and_then(|simulation| Self::continued(scenario, simulation, progress))
            .map_err(StoredError::Unusable)
    }

    /// Writes the run as it stands. It can go on afterwards.
    pub fn save(&self, out: impl Write) -> io::Result<()> {
        self.snapshot().into_save()?.write(out)
    }

    #[doc(hidden)]
    pub fn snapshot(&self) -> Snapshot {
        let (scenario, (worlds, physics)) = (self.scenario().clone(), self.simulation().copy());
        let is_outside = !scenario.setup().host.commander.is_built_in();
        let head = SaveHead {
            scenario: scenario.name().to_owned(),
            seed: scenario.seed(),
            tick: self.simulation().tick(),
            written_by: env!("CARGO_PKG_VERSION").to_owned(),
            simulation: SIMULATION_VERSION,
            origin: scenario.origin().clone(),
            notes: BTreeMap::from_iter(is_outside.then(|| (OUTSIDE_HQ.to_owned(), String::new()))),
        };
        Snapshot { head, scenario, progress: self.progress.clone(), worlds, physics }
    }
}

impl Snapshot {
    pub fn into_save(self) -> io::Result<Save> {
        let Self { head, scenario, progress, worlds, physics } = self;
        let setup = scenario.setup();
        // As plain values, which are read like a rules file.
        let state = worlds
            .encode()
            .with("run/rules", &serde_json::json!(setup.rules))
            .with("run/catalog", &setup.catalog)
            .with("run/progress", &progress);
        let (map, physics) = (setup.map.to_bytes()?.to_vec().into(), physics.to_bytes().into());
        Ok(Save { head, was_migrated: false, state, map, physics })
    }
}
