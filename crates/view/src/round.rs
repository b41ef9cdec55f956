//! How the escape stands.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::body::Life;

/// How far the escape has got. The last four are its outcomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// There is no escapee yet.
    #[default]
    Idle,
    /// They must call from the radio station.
    Breakout,
    /// The helicopter is on its way.
    Called,
    /// It waits at the helipad.
    Landed,
    /// It has taken at least one of them off.
    Escape,
    /// All of them are dead.
    Death,
    /// None is at large, and at least one is a prisoner.
    Capture,
    /// Time ran out.
    Time,
}

impl Stage {
    /// The `outcome` of `round.ended`, once there is one.
    pub fn outcome(self) -> Option<&'static str> {
        match self {
            Self::Idle | Self::Breakout | Self::Called | Self::Landed => None,
            Self::Escape => Some("escape"),
            Self::Death => Some("death"),
            Self::Capture => Some("capture"),
            Self::Time => Some("time"),
        }
    }
}

growing! {
    /// The escape, and the ammunition that it has cost.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct RoundStatus from RoundStatusFields {
        /// How far it has got, or how it ended.
        pub stage: Stage,
        /// The seconds until time runs out, while it is under way.
        pub time_left: Option<f64>,
        /// The seconds until the helicopter lands, while it is on its way.
        pub helicopter_in: Option<f64>,
        /// Each escapee by name.
        pub escapees: BTreeMap<String, Life>,
        /// By both sides.
        pub rounds_fired: u64,
        /// For each base that has been given anything: how many it has of each item.
        pub stocks: BTreeMap<String, BTreeMap<String, u32>>,
    }
}
