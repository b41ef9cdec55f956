//! What the escapees know of their mission. Nothing here tells of the enemy, so players get it.

use serde::{Deserialize, Serialize};

use crate::body::Life;

/// The objectives, the messages and the team.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MissionStatus {
    /// In the scenario's order.
    pub objectives: Vec<ObjectiveStatus>,
    /// The last few, oldest first. A player gets only those that are for him.
    pub messages: Vec<Said>,
    /// In order of creation. A captive is left out while the objective that frees him is locked.
    pub team: Vec<Teammate>,
    /// The seconds until time runs out, while the round is under way.
    pub time_left: Option<f64>,
    /// How the round ended.
    pub outcome: Option<String>,
}

/// How far one objective has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ObjectiveState {
    /// Another must be done first.
    Locked,
    /// Its time is running down.
    Opening,
    /// It can be done now.
    Open,
    /// It has been done.
    Done,
    /// It can never be done.
    Failed,
}

impl ObjectiveState {
    /// Whether the escapees should be making for it.
    #[doc(hidden)]
    pub fn is_next(self) -> bool {
        matches!(self, Self::Opening | Self::Open)
    }
}

/// One objective of the mission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectiveStatus {
    /// The name that the scenario gives it.
    pub name: String,
    /// What players are told to do.
    pub text: String,
    /// How far it has got.
    pub state: ObjectiveState,
    /// Where to go now, as x and z. The seed's pick shows once it is no longer locked.
    pub places: Vec<[f32; 2]>,
    /// How near to a place he must be.
    pub radius: f32,
    /// The seconds left, while it is opening.
    pub opens_in: Option<f64>,
    /// How much of the stay has passed, from 0 to 1, while somebody is there.
    pub progress: Option<f32>,
    /// Who has the thing that is to be carried.
    pub carrier: Option<String>,
}

/// A message for the players.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Said {
    /// When it was said.
    pub tick: u64,
    /// The words.
    pub text: String,
    /// The one escapee whom it is for; `None` for all.
    pub to: Option<String>,
}

/// One escapee, as his own side knows him.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Teammate {
    /// The name that scripts and the journal use.
    pub name: String,
    /// Whether he lives and is free.
    pub life: Life,
    /// As x and z.
    pub at: [f32; 2],
    /// From 1, unhurt, down to 0.
    pub health: f32,
    /// The rounds for his weapon; `None` if he has none.
    pub rounds: Option<u32>,
    /// How far reviving or freeing him has got, from 0 to 1.
    pub helped: Option<f32>,
    /// The seconds until he is back in play.
    pub respawns_in: Option<f64>,
}
