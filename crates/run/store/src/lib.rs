//! The files that hold a run: saves and recordings, of this version and of every earlier one.
//!
//! - A file is a magic line and a version, and then *blocks*. A block is its length and then packed
//!   CBOR with a checksum: gzip in a save, and Zstandard in a recording.
//! - State is stored in *sections*, each with a version. A *migration* carries one to its next.
//!
//! ```
//! assert!(dragnet_store::Save::read(&b"not a save"[..]).is_err());
//! ```

mod block;
mod chain;
mod figures;
mod film;
mod history;
mod recording;
mod save;
mod stored;
mod v1;

pub use block::StoredError;
pub use film::Film;
pub use history::section_versions;
pub use recording::{Chunk, Part, PartWriter, RECORDING, Recording};
pub use save::{Origin, SAVE, Save, SaveHead};
