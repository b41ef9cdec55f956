//! What HQ says.

use dragnet_core::JournalEntry;
use dragnet_view::HqView;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::order::Order;
use super::tagged::{Point, is_default, lines};
use crate::fault::Fault;

lines! {
    /// A line from HQ to the host.
    Answer {
        /// The answer to `begin`.
        "ready" Ready(Ready),
        "order" Order(Box<Order>),
        /// The last answer to `time`.
        "done" Done(Done),
        /// The answer to a bad line, which changes nothing.
        "error" Error(Error),
        /// A change of HQ's mind, if `begin` asked for these.
        "event" Event(Event),
        /// The answer to `veto`.
        "verdict" Verdict(Verdict),
        /// The answer to `supply`.
        "needs" Needs(Needs),
        /// The answer to `view`.
        "view" View(Mind),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Ready {
    /// The protocol's.
    pub version: u32,
    /// The questions that this HQ answers. Dragnet puts no others to it.
    #[serde(default)]
    pub answers: Vec<Question>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Veto,
    Supply,
    View,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Done {
    /// That of the `time` that it answers.
    pub t: f64,
    /// HQ has nothing to say before this time, unless it is told something. By default, the next whole second.
    #[serde(default, skip_serializing_if = "is_default")]
    pub next: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Error {
    pub detail: String,
    /// Which line of the input or of the request it was, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub line: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Event {
    /// A line of Dragnet's journal, such as `belief.new` or `hq.alert`.
    #[schemars(with = "Map<String, Value>")]
    pub event: JournalEntry,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Verdict {
    /// The order's.
    pub id: u64,
    /// If not, the unit must ignore it.
    pub wanted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Needs {
    /// The most pressing first. The host takes the first that its map has a way to.
    pub bases: Vec<Need>,
    /// What the convoy should keep away from.
    #[serde(default)]
    pub dangers: Vec<Danger>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Need {
    pub base: String,
    pub at: Point,
    /// What its units lack.
    pub rounds: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Danger {
    pub at: Point,
    pub radius: f32,
    /// The detour that is worth taking so as not to drive through its middle.
    pub seconds: f32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Mind {
    /// Its `beliefs`, `heat`, `units`, `objectives`, `swept`, `wrecks`, `alert` and `at_large`, as in `dragnet run --json`.
    #[schemars(with = "Map<String, Value>")]
    pub hq: HqView,
}

impl Answer {
    /// The answer to a bad line.
    pub fn error(fault: &Fault, line: u64) -> Self {
        Self::Error(Error { detail: fault.to_string(), line: Some(line) })
    }
}
