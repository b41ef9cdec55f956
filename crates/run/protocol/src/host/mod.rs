//! HQ as a host's game meets it.

mod abilities;
mod commander;
mod desk;
mod maps;
mod retries;
mod roster;
mod saving;

pub use commander::{Hq, MAX_JUMP_S};
pub use desk::Desk;
pub use maps::MapFiles;
pub use retries::Retries;
