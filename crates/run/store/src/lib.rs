//! The files that hold a run: saves and recordings, of this version and of every earlier one.
//!
//! - A file is a magic line and a version, and then *blocks*. A block is its length and then gzip,
//!   which holds the checksum, around CBOR.
//! - State is stored in *sections*, each with a version. A *migration* carries one to its next.
//!
//! ```
//! assert!(dragnet_store::Save::read(&b"not a save"[..]).is_err());
//! ```

mod block;
mod figures;
mod history;
mod recording;
mod save;
mod stored;
mod v1;

pub use block::StoredError;
pub use history::section_versions;
pub use recording::{Chunk, Part, RECORDING, Recording};
pub use save::{Origin, SAVE, Save, SaveHead};
