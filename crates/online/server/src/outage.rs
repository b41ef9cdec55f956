//! Tells a fault of the machine from a fault of what the server was given.

/// The context of an error that may pass, so that starting again is worth a try.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Outage(String);

impl Outage {
    pub(crate) fn new(what: impl Into<String>) -> Self {
        Self(what.into())
    }
}
