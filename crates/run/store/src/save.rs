//! A run at one tick, with all that it was made from.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};

use dragnet_core::{Sections, Versioned};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::history::{HEAD, STATE};
use super::{StoredError, v1};
use crate::block::{Format, read_needed_block, write_block};
use crate::figures::check_state;
use crate::stored::StoredBody;

pub const SAVE: Format = Format { kind: "save", magic: b"dragnet-save\n", version: 2 };

/// What tells one scenario from another, and is enough to read its script again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    /// With any overrides in it.
    pub text: String,
    pub built_in: Option<String>,
    /// Of the map, catalog and rules files that it names.
    pub files_digest: u64,
}

/// What a save is of. It can be read without the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SaveHead {
    pub scenario: String,
    pub seed: u64,
    pub tick: u64,
    pub written_by: String,
    /// The version of the simulation that ran up to it.
    pub simulation: u32,
    pub origin: Origin,
    /// Whatever the program that made it keeps beside the run.
    pub notes: BTreeMap<String, String>,
}

/// A save, in this build's terms whichever build wrote it.
pub struct Save {
    pub head: SaveHead,
    /// Whether it was written by an older build, and had to be migrated.
    pub was_migrated: bool,
    pub state: Sections,
    /// A map file.
    pub map: ByteBuf,
    /// Rapier's own state, which a run can do without.
    pub physics: ByteBuf,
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

    pub(crate) fn to_stored(&self) -> (Versioned, StoredBody) {
        let (map, physics) = (self.map.clone(), self.physics.clone());
        let head = HEAD.stamp(Sections::default().with("head", &self.head));
        (head, StoredBody { state: STATE.stamp(self.state.clone()), map, physics })
    }

    pub(crate) fn from_stored(head: Versioned, body: StoredBody) -> Result<Self, StoredError> {
        let StoredBody { state, map, physics } = body;
        let was_migrated = !HEAD.is_current(&head) || !STATE.is_current(&state);
        let (head, state) = (SaveHead::from_stored(head)?, STATE.migrate(state));
        let state =
            state.and_then(|it| check_state(&it).map(|()| it)).map_err(StoredError::Unusable)?;
        Ok(Self { head, was_migrated, state, map, physics })
    }

    /// Leaves out Rapier's own state, as a version with another Rapier must.
    pub fn without_physics_cache(mut self) -> Self {
        self.physics.clear();
        self
    }

    pub fn section<T: DeserializeOwned>(&self, name: &str) -> Result<T, StoredError> {
        self.state.get(name).map_err(StoredError::Unusable)
    }
}
