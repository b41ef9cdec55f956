//! What each load is made of.

use dragnet_map::Map;
use glam::Vec2;

/// A map, and what is done on it at the start.
pub(super) struct Layout {
    pub map: Map,
    /// Of the scenario format, which decides the default rules.
    pub version: u32,
    pub actions: Vec<String>,
}

pub(super) fn xz(at: Vec2) -> String {
    format!("Xz({:.1}, {:.1})", at.x, at.y)
}
