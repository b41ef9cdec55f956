//! The map file: a magic line, a version, then gzip (which holds the checksum) around postcard.

mod container;
mod from_v1;
mod soundness;
mod v1;
mod v2;
mod v3;

pub use self::container::{MAP_MAGIC, MapFileError};
