//! A run at one tick, with all that it was made from.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::sync::Arc;

use dragnet_core::{Sections, Versioned};
use dragnet_map::Map;
use dragnet_sim::{Engine, PhysicsCache, SIMULATION_VERSION, Simulation};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::history::{HEAD, STATE};
use super::{Format, StoredError, read_needed_block, v1, write_block};
use crate::run::Progress;
use crate::scenario::Origin;
use crate::{Library, Run, Scenario};

pub const SAVE: Format = Format { kind: "save", magic: b"dragnet-save\n", version: 2 };

/// What a save is of. It can be read without the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SaveHead {
    pub scenario: String,
    pub seed: u64,
    pub tick: u64,
    pub written_by: String,
    /// The version of the simulation that ran up to it.
    pub simulation: u32,
    origin: Origin,
    /// Whatever the program that made it keeps beside the run.
    pub notes: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredBody {
    pub state: Versioned,
    /// A map file, which has a version of its own.
    pub map: ByteBuf,
    pub physics: ByteBuf,
}

/// A run as it was copied between two ticks. The slow part, encoding it, can be done on any thread.
pub struct Snapshot {
    pub head: SaveHead,
    scenario: Scenario,
    progress: Progress,
    worlds: Sections,
    physics: PhysicsCache,
}

/// A save, in this build's terms whichever build wrote it.
pub struct Save {
    pub head: SaveHead,
    /// Whether it was written by an older build, and had to be migrated.
    pub was_migrated: bool,
    state: Sections,
    map: ByteBuf,
    physics: ByteBuf,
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

impl SaveHead {
    pub fn read(input: &mut impl Read) -> Result<Self, StoredError> {
        Self::from_stored(match SAVE.read_header(input)? {
            1 => read_needed_block::<v1::Head>(input)?.into(),
            _ => read_needed_block(input)?,
        })
    }

    fn from_stored(head: Versioned) -> Result<Self, StoredError> {
        HEAD.migrate(head).and_then(|head| head.get("head")).map_err(StoredError::Unusable)
    }

    /// Whether it was made by this scenario, on any seed.
    pub fn is_of(&self, scenario: &Scenario) -> bool {
        self.origin.is_same_as(&scenario.origin)
    }
}

impl Save {
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        SAVE.write_header(&mut out)?;
        let (head, body) = self.to_stored();
        write_block(&mut out, &head)?;
        write_block(&mut out, &body)
    }

    pub fn read(mut input: impl Read) -> Result<Self, StoredError> {
        let input = &mut input;
        match SAVE.read_header(input)? {
            1 => Self::from_stored(
                read_needed_block::<v1::Head>(input)?.into(),
                read_needed_block::<v1::Body>(input)?.into(),
            ),
            _ => Self::from_stored(read_needed_block(input)?, read_needed_block(input)?),
        }
    }

    pub(super) fn to_stored(&self) -> (Versioned, StoredBody) {
        let (map, physics) = (self.map.clone(), self.physics.clone());
        let head = HEAD.stamp(Sections::default().with("head", &self.head));
        (head, StoredBody { state: STATE.stamp(self.state.clone()), map, physics })
    }

    pub(super) fn from_stored(head: Versioned, body: StoredBody) -> Result<Self, StoredError> {
        let StoredBody { state, map, physics } = body;
        Ok(Self {
            was_migrated: !HEAD.is_current(&head) || !STATE.is_current(&state),
            head: SaveHead::from_stored(head)?,
            state: STATE.migrate(state).map_err(StoredError::Unusable)?,
            map,
            physics,
        })
    }

    /// Leaves out Rapier's own state, as a version with another Rapier must.
    pub fn without_physics_cache(mut self) -> Self {
        self.physics.clear();
        self
    }

    pub fn scenario(&self, library: &Library) -> Result<Scenario, StoredError> {
        let unusable = |cause: &dyn std::fmt::Display| StoredError::Unusable(cause.to_string());
        let map = Map::read(&self.map[..]).map_err(|error| unusable(&error))?;
        let parts = (Arc::new(map), self.section("run/catalog")?, &self.section("run/rules")?);
        library
            .reassemble(&self.head.origin, parts, self.head.seed)
            .map_err(|error| unusable(&error))
    }

    pub fn resume(&self, library: &Library) -> Result<Run, StoredError> {
        let (scenario, progress) = (self.scenario(library)?, self.section("run/progress")?);
        Simulation::restore(scenario.setup.clone(), &self.state, &self.physics)
            .and_then(|simulation| Run::continued(scenario, simulation, progress))
            .map_err(StoredError::Unusable)
    }

    fn section<T: DeserializeOwned>(&self, name: &str) -> Result<T, StoredError> {
        self.state.get(name).map_err(StoredError::Unusable)
    }
}
