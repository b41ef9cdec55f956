//! What HQ tells a unit to do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tagged::{Point, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Order {
    /// When it was given. A program that is HQ may leave it out.
    #[serde(default)]
    pub t: f64,
    /// It only rises, so a host can tell an order that it has had already. A program that is HQ may leave it out.
    #[serde(default)]
    pub id: u64,
    /// The unit.
    pub to: String,
    pub order: OrderKind,
    /// Where to go. For `hold`, where the contact is, if infantry will get out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Option<Point>,
    /// The reason, as one word such as `in_sight`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub why: Option<String>,
    /// The `id` of the report that gave cause for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub report: Option<u64>,
    /// For `watch`: the place to watch from `at`. Without it, `at` is that place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub over: Option<Point>,
    /// For `ambush`: the direction that he is expected from.
    #[serde(default, skip_serializing_if = "is_default")]
    pub facing: Option<Point>,
    /// For `patrol`: the loop.
    #[serde(default, skip_serializing_if = "is_default")]
    pub points: Vec<Point>,
    /// For `split`: how many men stay.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps: Option<usize>,
    /// For `custom`: the name that a plugin gave it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// For `hold` and `resume`: the crew's `convoy` and `index`, and the sighting that it is held on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub convoy: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub index: Option<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Option<Evidence>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OrderKind {
    /// Go there, and wait.
    #[default]
    Move,
    /// Go there, and look round once.
    Search,
    /// Keep watch over a place.
    Watch,
    /// Block the road there.
    Block,
    /// Stand guard there.
    Garrison,
    /// Go round the points, again and again.
    Patrol,
    /// Hurry there, and follow any escapee who comes into sight.
    Pursue,
    /// Have the dog cast for a trail there, and follow it.
    Track,
    /// Go there in line abreast.
    Comb,
    /// Lie in wait there, with no light.
    Ambush,
    /// Go and light the place.
    Illuminate,
    /// A plugin's own.
    Custom,
    /// Go back to the standing order.
    Return,
    /// A convoy's vehicle halts.
    Hold,
    /// It drives on.
    Resume,
    /// Keep the task and so many men. The rest become a new unit.
    Split,
    /// Keep the task, and fire a flare towards a point.
    Flare,
    /// Every radio changes channel. It goes to `all stations`.
    ChangeChannel,
}

impl OrderKind {
    /// Those that a unit is taken to manage, unless its host says otherwise. Going to `at` will do for most.
    pub const USUAL: [Self; 14] = [
        Self::Move,
        Self::Search,
        Self::Watch,
        Self::Block,
        Self::Garrison,
        Self::Patrol,
        Self::Pursue,
        Self::Track,
        Self::Comb,
        Self::Ambush,
        Self::Illuminate,
        Self::Return,
        Self::Hold,
        Self::Resume,
    ];
    /// The rest.
    pub const SPECIAL: [Self; 4] = [Self::Custom, Self::Split, Self::Flare, Self::ChangeChannel];
}

/// Which sighting, and when it was made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    pub t: f64,
    pub sighting: u64,
}
