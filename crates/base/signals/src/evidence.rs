//! What a report and a command both call a sighting by.

use dragnet_core::Ticks;
use serde::{Deserialize, Serialize};

/// Which sighting, and when it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Evidence {
    pub time: Ticks,
    pub sighting: u64,
}
