//! The blocks of a save and of a recording, as they lie in the file.

use dragnet_core::Versioned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredBody {
    pub state: Versioned,
    /// A map file, which has a version of its own.
    pub map: ByteBuf,
    pub physics: ByteBuf,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum StoredPart {
    Start { head: Versioned, body: StoredBody },
    Chunk(Versioned),
}
