//! Opens saves and recordings.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use dragnet_store::StoredError;

/// An error names the file.
pub fn open<T>(
    path: &Path,
    read: impl FnOnce(BufReader<File>) -> Result<T, StoredError>,
) -> Result<T> {
    let file = File::open(path).map_err(StoredError::from);
    file.and_then(|file| read(BufReader::new(file))).with_context(|| path.display().to_string())
}
