//! Why a line was refused.

use std::fmt;

use dragnet_core::Checker;

/// A cause is cut to this, since it may quote the line.
const MAX_CHARS: usize = 600;

/// What is wrong with a message. It begins with the field's name, if one is at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(String);

impl Fault {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string().chars().take(MAX_CHARS).collect())
    }

    pub(crate) fn at(field: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(format!("{field}: {cause}"))
    }

    /// The first that some checks find.
    #[doc(hidden)]
    pub fn check(checks: impl FnOnce(&mut Checker)) -> Result<(), Self> {
        let first = Checker::run(checks).into_iter().next();
        first.map_or(Ok(()), |it| Err(Self::at(it.path.join("."), it.message)))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Fault {}
