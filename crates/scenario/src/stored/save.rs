//! A run at one tick, with all that it was made from.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::sync::Arc;

use dragnet_map::Map;
use dragnet_sim::{Catalog, Engine, PhysicsCache, SavedWorlds, Simulation};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Format, StoredError, read_block, write_block};
use crate::run::Progress;
use crate::scenario::Origin;
use crate::{Library, Run, Scenario};

pub const SAVE: Format = Format { kind: "save", magic: b"dragnet-save\n", version: 1 };

/// What a save is of. It can be read without the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SaveHead {
    pub scenario: String,
    pub seed: u64,
    pub tick: u64,
    pub written_by: String,
    origin: Origin,
    /// Whatever the program that made it keeps beside the run.
    pub notes: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct Body {
    /// As figures over the defaults, so that a later version's new ones get theirs.
    rules: serde_json::Value,
    catalog: Arc<Catalog>,
    map: ByteBuf,
    progress: Progress,
    worlds: SavedWorlds,
    physics: ByteBuf,
}

/// A run as it was copied between two ticks. The slow part, encoding it, can be done on any thread.
pub struct Snapshot {
    pub head: SaveHead,
    scenario: Scenario,
    progress: Progress,
    worlds: SavedWorlds,
    physics: PhysicsCache,
}

#[derive(Serialize, Deserialize)]
pub struct Save {
    pub head: SaveHead,
    body: Body,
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
            origin: scenario.origin.clone(),
            notes: BTreeMap::new(),
        };
        Snapshot { head, scenario, progress: self.progress.clone(), worlds, physics }
    }
}

impl Snapshot {
    pub fn into_save(self) -> io::Result<Save> {
        let Self { head, scenario: Scenario { setup, .. }, progress, worlds, physics } = self;
        let (rules, map) = (serde_json::json!(setup.rules), setup.map.to_bytes()?.to_vec().into());
        Ok(Save {
            head,
            body: Body {
                rules,
                catalog: setup.catalog,
                map,
                progress,
                worlds,
                physics: physics.to_bytes().into(),
            },
        })
    }
}

impl SaveHead {
    pub fn read(input: &mut impl Read) -> Result<Self, StoredError> {
        SAVE.read_header(input)?;
        read_block(input)?.ok_or(StoredError::Truncated)
    }

    /// Whether it was made by this scenario, on any seed.
    pub fn is_of(&self, scenario: &Scenario) -> bool {
        self.origin.is_same_as(&scenario.origin)
    }
}

impl Save {
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        SAVE.write_header(&mut out)?;
        write_block(&mut out, &self.head)?;
        write_block(&mut out, &self.body)
    }

    pub fn read(mut input: impl Read) -> Result<Self, StoredError> {
        Ok(Self {
            head: SaveHead::read(&mut input)?,
            body: read_block(&mut input)?.ok_or(StoredError::Truncated)?,
        })
    }

    /// Leaves out Rapier's own state, as a version with another Rapier must.
    pub fn without_physics_cache(mut self) -> Self {
        self.body.physics.clear();
        self
    }

    pub fn scenario(&self, library: &Library) -> Result<Scenario, StoredError> {
        let unusable = |cause: &dyn std::fmt::Display| StoredError::Unusable(cause.to_string());
        let map = Map::read(&self.body.map[..]).map_err(|error| unusable(&error))?;
        let parts = (Arc::new(map), self.body.catalog.clone(), &self.body.rules);
        library
            .reassemble(&self.head.origin, parts, self.head.seed)
            .map_err(|error| unusable(&error))
    }

    pub fn resume(&self, library: &Library) -> Result<Run, StoredError> {
        let scenario = self.scenario(library)?;
        let simulation =
            Simulation::restore(scenario.setup.clone(), &self.body.worlds, &self.body.physics);
        simulation
            .and_then(|simulation| Run::continued(scenario, simulation, self.body.progress.clone()))
            .map_err(StoredError::Unusable)
    }
}
