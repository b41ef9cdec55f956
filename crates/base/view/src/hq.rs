//! A copy of HQ's mind.

use serde::{Deserialize, Serialize};

/// What HQ believes. Points are x and z, and ages are seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HqView {
    /// Oldest first.
    pub beliefs: Vec<BeliefView>,
    /// The cells that count as swept.
    pub swept: Vec<SweptCell>,
    /// The radio station and the helipad, where they exist.
    pub objectives: Vec<ObjectiveView>,
    /// Every group that HQ has heard from.
    pub units: Vec<UnitView>,
    /// The wrecks that have been reported.
    pub wrecks: Vec<[f32; 2]>,
    /// The heat map of its guesses at where escapees are now, hottest first. `Outward` makes none.
    #[serde(default)]
    pub heat: Vec<HeatCell>,
    /// Its alert level: `quiet`, `alarm`, `hunt` or `manhunt`.
    #[serde(default)]
    pub alert: String,
    /// The inmates who have been reported missing, and not yet dead or taken.
    #[serde(default)]
    pub at_large: usize,
}

/// A square of the heat map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatCell {
    /// Its middle.
    pub centre: [f32; 2],
    /// Its side.
    pub size: f32,
    /// Its share of the weight of all guesses, from 0 to 1.
    pub share: f32,
}

/// Where an escapee is thought to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BeliefView {
    /// The `belief` of its journal events.
    pub id: u64,
    /// Where he was seen.
    pub at: [f32; 2],
    /// Since he was seen.
    pub age: f64,
    /// From 0 to 1.
    pub confidence: f32,
    /// How far he may have got.
    pub radius: f32,
    /// Known once two reports have come close together.
    pub velocity: Option<[f32; 2]>,
    /// The radio message that it last came by.
    pub report: u64,
    /// Whether patrols may be sent for it.
    pub is_actionable: bool,
    /// The patrols that have an unfinished search for it.
    pub searchers: Vec<String>,
}

/// A square of the coverage grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SweptCell {
    /// Its middle.
    pub centre: [f32; 2],
    /// Its side.
    pub size: f32,
    /// The patrol that swept it last.
    pub by: String,
    /// Since then.
    pub age: f64,
}

/// A place that escapees must reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectiveView {
    /// The place's name.
    pub name: String,
    /// Where it is.
    pub at: [f32; 2],
    /// What the plot and nearby beliefs add up to.
    pub threat: f32,
}

/// A group, as its last status gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnitView {
    /// The group's name.
    pub name: String,
    /// Where it said that it was.
    pub at: [f32; 2],
    /// Since it said so.
    pub age: f64,
    /// Those who were alive and free.
    pub strength: usize,
    /// The rounds that it said it had for its small arms.
    pub small_arms: u32,
    /// Those for its vehicle's gun.
    pub mounted: u32,
    /// What HQ means it to be doing.
    pub task: Option<TaskView>,
    /// The radio message behind its present task, or behind its last hold.
    pub report: Option<u64>,
    /// Whether it takes tasks, and has reported lately.
    #[serde(default)]
    pub is_available: bool,
    /// Whether it is a unit with vehicles.
    #[serde(default)]
    pub is_motorised: bool,
}

/// A patrol's open task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskView {
    /// Such as `search` or `garrison`.
    pub order: String,
    /// The point that it was sent to.
    pub at: [f32; 2],
    /// The `why` of its `hq.order`.
    #[serde(default)]
    pub why: String,
}
