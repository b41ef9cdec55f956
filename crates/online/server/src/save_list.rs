//! The server's own list of the saves that it wrote. A file's name or date proves nothing.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use dragnet_store::SaveHead;
use serde::{Deserialize, Serialize};

use crate::files::{create_private, unused};
use crate::notes::Notes;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SaveList {
    /// Oldest first.
    pub saves: Vec<Listed>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Listed {
    pub name: String,
    round: Option<u64>,
    seed: u64,
    tick: u64,
    /// Whether newer saves may take its place.
    pub rotates: bool,
}

impl Listed {
    pub fn new(name: String, head: &SaveHead, rotates: bool) -> Self {
        Self { name, round: Notes::round_of(head), seed: head.seed, tick: head.tick, rotates }
    }

    /// False if another save has been put under its name.
    pub fn describes(&self, head: &SaveHead) -> bool {
        (self.round, self.seed, self.tick) == (Notes::round_of(head), head.seed, head.tick)
    }
}

impl SaveList {
    /// With no list, no save counts as this server's, and so none is ever removed.
    pub fn read(path: &Path) -> io::Result<Self> {
        match fs::read(path) {
            Ok(bytes) => serde_json::from_slice(&bytes).or_else(|error| {
                tracing::warn!(list = ?path, %error, "the list of saves is damaged, and is kept as .damaged");
                fs::rename(path, unused(&path.with_added_extension("damaged")))?;
                Ok(Self::default())
            }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error),
        }
    }

    pub fn write(&self, path: &Path) -> io::Result<()> {
        let mut file = create_private(path)?;
        file.write_all(&serde_json::to_vec_pretty(self)?)?;
        file.commit()
    }
}
