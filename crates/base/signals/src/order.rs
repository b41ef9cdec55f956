//! What a unit can be told to do, by HQ or by anyone else.

use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    MoveTo {
        at: Vec2,
    },
    Search {
        at: Vec2,
    },
    /// With no spot to watch `from`, the unit picks one beside the area.
    Watch {
        from: Option<Vec2>,
        over: Vec2,
    },
    Block {
        at: Vec2,
    },
    Garrison {
        at: Vec2,
    },
    /// A loop, of at least one point.
    Patrol {
        points: Vec<Vec2>,
    },
    Pursue {
        at: Vec2,
    },
    /// A plugin's own. The unit goes there, and the plugin has it work.
    Custom {
        name: String,
        at: Vec2,
    },
    /// Have the dog cast for a trail there, and follow it.
    Track {
        at: Vec2,
    },
    /// Go there in line abreast.
    Comb {
        at: Vec2,
    },
    /// Lie in wait with no light: in a line across the way that it is `facing`, or else in a knot.
    Ambush {
        at: Vec2,
        facing: Option<Vec2>,
    },
    Illuminate {
        at: Vec2,
    },
}

impl Order {
    pub fn word(&self) -> &'static str {
        match self {
            Self::MoveTo { .. } => "move",
            Self::Search { .. } => "search",
            Self::Watch { .. } => "watch",
            Self::Block { .. } => "block",
            Self::Garrison { .. } => "garrison",
            Self::Patrol { .. } => "patrol",
            Self::Pursue { .. } => "pursue",
            Self::Custom { .. } => "custom",
            Self::Track { .. } => "track",
            Self::Comb { .. } => "comb",
            Self::Ambush { .. } => "ambush",
            Self::Illuminate { .. } => "illuminate",
        }
    }

    /// Its word, or the name that a plugin gave it.
    pub fn name(&self) -> &str {
        if let Self::Custom { name, .. } = self { name } else { self.word() }
    }

    /// Whether a unit gives it up if HQ does not repeat it. Otherwise one that lost its radio would stand there for ever.
    pub fn needs_renewing(&self) -> bool {
        matches!(
            self,
            Self::MoveTo { .. } | Self::Watch { .. } | Self::Block { .. } | Self::Ambush { .. }
        )
    }

    /// Where the unit is to go.
    pub fn points(&self) -> &[Vec2] {
        match self {
            Self::Patrol { points } => points,
            Self::MoveTo { at }
            | Self::Search { at }
            | Self::Watch { from: Some(at), .. }
            | Self::Watch { over: at, .. }
            | Self::Block { at }
            | Self::Garrison { at }
            | Self::Pursue { at }
            | Self::Track { at }
            | Self::Comb { at }
            | Self::Ambush { at, .. }
            | Self::Illuminate { at }
            | Self::Custom { at, .. } => std::slice::from_ref(at),
        }
    }
}
