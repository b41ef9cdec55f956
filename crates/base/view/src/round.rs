//! How the escape stands.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::body::Life;
use crate::mission::MissionStatus;

/// How far the escape has got. From `Escape` on, it is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stage {
    /// There is no escapee yet.
    #[default]
    Idle,
    /// They are at work on their objectives.
    Breakout,
    /// The helicopter is on its way.
    Called,
    /// It waits on the ground.
    Landed,
    /// At least one of them has got away.
    Escape,
    /// All of them are dead.
    Death,
    /// None is at large, and at least one is a prisoner.
    Capture,
    /// Time ran out.
    Time,
    /// No ending can be reached any more, as when the man to be freed is dead.
    Failed,
    /// It ended with a word of the mission's own, which [`RoundStatus::outcome`] has.
    Ended,
}

impl Stage {
    /// The `outcome` of `round.ended`, once there is one. A mission's own word is given as `ended`.
    pub fn outcome(self) -> Option<&'static str> {
        match self {
            Self::Idle | Self::Breakout | Self::Called | Self::Landed => None,
            Self::Escape => Some("escape"),
            Self::Death => Some("death"),
            Self::Capture => Some("capture"),
            Self::Time => Some("time"),
            Self::Failed => Some("failed"),
            Self::Ended => Some("ended"),
        }
    }

    /// The stage that a round with this outcome ends in.
    #[doc(hidden)]
    pub fn of_outcome(word: &str) -> Self {
        let usual = [Self::Escape, Self::Death, Self::Capture, Self::Time, Self::Failed];
        usual.into_iter().find(|stage| stage.outcome() == Some(word)).unwrap_or(Self::Ended)
    }
}

/// An outcome as a sentence.
pub(crate) fn outcome_text(outcome: &str) -> String {
    let words = match Stage::of_outcome(outcome) {
        Stage::Escape => "They got away",
        Stage::Death => "Nobody is left alive",
        Stage::Capture => "They were caught",
        Stage::Time => "Time ran out",
        Stage::Failed => "The mission has failed",
        _ => return format!("The round ended: {outcome}"),
    };
    words.to_owned()
}

impl RoundStatus {
    /// How it has ended or stands, as a sentence.
    #[doc(hidden)]
    pub fn verdict(&self) -> String {
        match self.outcome.as_deref().or(self.stage.outcome()) {
            Some(outcome) => outcome_text(outcome),
            None if self.escapees.is_empty() => "A run with no escapee".to_owned(),
            None => "It was still undecided".to_owned(),
        }
    }
}

/// The escape, and the ammunition that it has cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoundStatus {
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
    /// The `outcome` of `round.ended`, once there is one.
    #[serde(default)]
    pub outcome: Option<String>,
    /// The script's counters that have been added to.
    #[serde(default)]
    pub counters: BTreeMap<String, i64>,
    /// What the escapees know of their mission.
    #[serde(default)]
    pub mission: MissionStatus,
}
