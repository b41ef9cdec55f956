//! All that HQ is told before any report.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use dragnet_map::Mast;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::order::OrderKind;
use super::tagged::{Point, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Begin {
    /// The protocol's; 1 by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<u32>,
    /// A map file, or the built-in `island`, `island:SEED` or `proving-ground`.
    pub map: String,
    /// The same seed and the same lines give the same orders.
    #[serde(default)]
    pub seed: u64,
    /// The time of day; noon by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start_time: Option<StartTime>,
    /// The places that escapees may make for.
    #[serde(default)]
    pub objectives: Vec<Objective>,
    /// The game's seconds now; 0 by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub t: f64,
    /// The metres that anything can be seen through the air. By default it is clear.
    #[serde(default, skip_serializing_if = "is_default")]
    pub visibility: Option<f32>,
    /// The orders that a unit can carry out, unless its status says otherwise.
    /// By default, all but `custom`, `split`, `flare` and `change_channel`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub can: Option<Vec<OrderKind>>,
    /// Whether units report their looks, the orders that they take up and the end of each search, so that HQ infers none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub full_reports: bool,
    /// Whether to send `event` lines.
    #[serde(default, skip_serializing_if = "is_default")]
    pub events: bool,
    /// The bases that a convoy can supply; the map's places by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub places: Option<BTreeMap<String, Point>>,
    /// The rules that differ from those of `dragnet hq --rules`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Map<String, Value>,
    /// Where radios reach. Without it, everywhere.
    #[serde(default, skip_serializing_if = "is_default")]
    pub radio: Option<Radio>,
    /// The map's width and depth, for a program that does not read the map. HQ ignores it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: Option<Point>,
    /// A map file's bytes in Base64. With it, `map` is only a name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub map_data: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a time of day such as \"21:30\", or seconds since midnight"
)]
pub enum StartTime {
    /// Such as `21:30`.
    Clock(String),
    /// Since midnight.
    Seconds(f64),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    pub name: String,
    /// Any one of these will do for him.
    pub at: Vec<Point>,
    /// How likely each looks before anyone is seen.
    #[serde(default, skip_serializing_if = "is_default")]
    pub threat: Option<f32>,
    /// What `follows` and alarms know it by; its index by default. Entries may share one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub goal: Option<usize>,
    /// The goals that he must do first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub follows: Vec<usize>,
    /// He comes to objectives in order of this. By default it is one more than that of the earlier entries that it follows.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stage: Option<u8>,
    /// Whether a helicopter may land there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub landing_site: bool,
    /// What shows that it has been done, beside an alarm.
    #[serde(default, skip_serializing_if = "is_default")]
    pub proof: Option<Proof>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Proof {
    /// He need only get within `radius` of it, and `stays` says whether for a while.
    Reached { radius: f32, stays: bool },
    /// So many wrecks there.
    Wrecks(usize),
}

/// HQ does not look for a unit that has gone where no radio reaches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Radio {
    /// Where HQ's own antenna stands.
    pub at: Point,
    /// Each relay's x, z and height.
    #[serde(default)]
    pub masts: Vec<[f32; 3]>,
}

impl Radio {
    pub(crate) fn masts(&self) -> Vec<Mast> {
        self.masts.iter().map(|&[x, z, height]| Mast { at: [x, z].into(), height }).collect()
    }
}

impl Begin {
    /// With the defaults, on a map file or a built-in map.
    pub fn on(map: &str) -> Self {
        Self { map: map.to_owned(), ..Self::default() }
    }

    /// The same, with a map file's bytes in place of its path.
    pub fn with_map_bytes(self, bytes: &[u8]) -> Self {
        Self { map_data: Some(BASE64_STANDARD.encode(bytes)), ..self }
    }

    /// Adds an objective, which any of some places will do for.
    pub fn with_objective(mut self, name: &str, at: impl IntoIterator<Item = Point>) -> Self {
        let (name, at) = (name.to_owned(), at.into_iter().collect());
        self.objectives.push(Objective { name, at, ..Objective::default() });
        self
    }
}
