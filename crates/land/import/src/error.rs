//! Why an import failed.

use std::path::PathBuf;

/// What is wrong with the input, and where.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ImportError(pub(crate) String);

impl ImportError {
    pub(crate) fn in_files(paths: &[PathBuf], cause: impl std::fmt::Display) -> Self {
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        Self(format!("{}: {cause}", names.join(", ")))
    }
}
