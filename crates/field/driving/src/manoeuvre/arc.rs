//! The pieces that a manoeuvre is made of.

use serde::{Deserialize, Serialize};

use crate::footprint::Stance;

/// The length of each arc of a manoeuvre.
pub(super) const ARC_M: f32 = 1.2;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Arc {
    pub from: Stance,
    pub curvature: f32,
    /// 1 forwards and −1 in reverse.
    pub gear: f32,
}
