//! Turns a run into a save, and a save into a run.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::Arc;

use dragnet_core::Sections;
use dragnet_map::Map;
use dragnet_sim::host::HostCode;
use dragnet_sim::{Engine, PhysicsCache, SIMULATION_VERSION, Simulation};
use dragnet_store::{Origin, Save, SaveHead, StoredError};
use xxhash_rust::xxh3::Xxh3;

use crate::library::Library;
use crate::ron_file::RonFile;
use crate::run::{Progress, Run};
use crate::scenario::{Scenario, Written};

/// A run as it was copied between two ticks. The slow part, encoding it, can be done on any thread.
pub struct Snapshot {
    pub head: SaveHead,
    scenario: Scenario,
    progress: Progress,
    worlds: Sections,
    physics: PhysicsCache,
}

impl Run {
    /// Writes the run as it stands. It can go on afterwards.
    pub fn save(&self, out: impl Write) -> io::Result<()> {
        self.snapshot().into_save()?.write(out)
    }

    #[doc(hidden)]
    pub fn snapshot(&self) -> Snapshot {
        let (scenario, (worlds, physics)) = (self.scenario().clone(), self.simulation().save());
        let head = SaveHead {
            scenario: scenario.name().to_owned(),
            seed: scenario.seed(),
            tick: self.simulation().tick(),
            written_by: env!("CARGO_PKG_VERSION").to_owned(),
            simulation: SIMULATION_VERSION,
            origin: scenario.origin.clone(),
            notes: BTreeMap::new(),
        };
        Snapshot { head, scenario, progress: self.progress.clone(), worlds, physics }
    }
}

impl Snapshot {
    pub fn into_save(self) -> io::Result<Save> {
        let Self { head, scenario: Scenario { setup, .. }, progress, worlds, physics } = self;
        // As plain values, which are read like a rules file.
        let state = worlds
            .with("run/rules", &serde_json::json!(setup.rules))
            .with("run/catalog", &setup.catalog)
            .with("run/progress", &progress);
        let (map, physics) = (setup.map.to_bytes()?.to_vec().into(), physics.to_bytes().into());
        Ok(Save { head, was_migrated: false, state, map, physics })
    }
}

impl Library {
    pub fn scenario_of(&self, save: &Save) -> Result<Scenario, StoredError> {
        let unusable = |cause: &dyn std::fmt::Display| StoredError::Unusable(cause.to_string());
        let map = Map::read(&save.map[..]).map_err(|error| unusable(&error))?;
        let parts = (Arc::new(map), save.section("run/catalog")?, &save.section("run/rules")?);
        self.reassemble(&save.head.origin, parts, save.head.seed).map_err(|error| unusable(&error))
    }

    pub fn resume(&self, save: &Save) -> Result<Run, StoredError> {
        self.resume_with(save, &HostCode::default())
    }

    /// Of `host`, the run takes what the save was made with.
    pub fn resume_with(&self, save: &Save, host: &HostCode) -> Result<Run, StoredError> {
        let (mut scenario, progress) = (self.scenario_of(save)?, save.section("run/progress")?);
        scenario.setup.host = host.clone();
        // Another simulation may have built other colliders, or tuned Rapier otherwise.
        let physics =
            if save.head.simulation == SIMULATION_VERSION { &save.physics[..] } else { &[] };
        Simulation::restore(scenario.setup.clone(), &save.state, physics)
            .and_then(|simulation| Run::continued(scenario, simulation, progress))
            .map_err(StoredError::Unusable)
    }
}

impl Scenario {
    /// Whether a save was made by it, on any seed. Comments and layout make no difference, and a
    /// built-in stays itself from version to version.
    #[doc(hidden)]
    pub fn made(&self, head: &SaveHead) -> bool {
        let (own, other) = (&self.origin, &head.origin);
        let is_same_built_in = own.built_in.is_some() && own.built_in == other.built_in;
        own.files_digest == other.files_digest
            && (is_same_built_in || meaning(own) == meaning(other))
    }

    /// A digest of all that its runs are made from, but for the seed and the code.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> io::Result<u64> {
        let (setup, mut digest) = (&self.setup, Xxh3::new());
        serde_json::to_writer(&mut digest, &(meaning(&self.origin), &setup.rules, &setup.catalog))?;
        digest.update(setup.map.to_bytes()?);
        Ok(digest.digest())
    }
}

fn meaning(origin: &Origin) -> String {
    let mut written = RonFile::new("", &origin.text).parse::<Written>();
    written.iter_mut().for_each(|it| it.seed = None);
    format!("{written:?}")
}
