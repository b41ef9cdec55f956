//! How roused HQ is.

use serde::{Deserialize, Serialize};

/// How roused HQ is. A reserve has the level from which HQ may call it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum AlertLevel {
    /// Nothing has been reported.
    #[default]
    Quiet,
    /// Something is amiss.
    Alarm,
    /// Someone is known to be out.
    Hunt,
    /// He is dangerous, or has been out for long.
    Manhunt,
}

impl AlertLevel {
    /// As the journal gives them, in order.
    pub const WORDS: &[&str] = &["quiet", "alarm", "hunt", "manhunt"];

    /// As the journal gives it.
    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize]
    }
}
