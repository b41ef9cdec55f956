//! What a host tells HQ, and asks it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::begin::Begin;
use super::news::{Alarm, Found, Missing, Sighting, Sound, Swept, Tip, Trail};
use super::order::OrderKind;
use super::status::Status;
use super::tagged::{Point, is_default, lines};

lines! {
    /// A line from the host to HQ.
    Message {
        /// Starts a game, in place of any other. The answer is `ready`.
        "begin" Begin(Box<Begin>),
        /// HQ thinks up to this time. It answers with its orders, and then `done`.
        "time" Time(Time),
        /// Where a unit is, and how it stands.
        "status" Status(Box<Status>),
        /// A unit has left the game. Nobody is sent to look for it.
        "gone" Gone(Gone),
        /// An escapee is in sight.
        "sighting" Sighting(Sighting),
        /// A sensor's or an informer's word that someone was near there.
        "tip" Tip(Tip),
        /// A shot, a footstep or an engine was heard.
        "sound" Sound(Sound),
        /// A strange helicopter was heard.
        "helicopter" Helicopter(Tip),
        /// A dog has his scent.
        "trail" Trail(Trail),
        /// One of HQ's own dead was found.
        "body" Body(Found),
        /// A man is down.
        "distress" Distress(Found),
        /// A soldier who was knocked out has come round.
        "assault" Assault(Found),
        /// A fence was cut, or a gate forced.
        "gap" Gap(Found),
        /// A wrecked vehicle was found.
        "wreck" Wreck(Found),
        /// One of HQ's radios was taken.
        "radio_lost" RadioLost(Found),
        /// An escapee is dead or a prisoner.
        "stopped" Stopped(Found),
        /// An objective has been done.
        "alarm" Alarm(Alarm),
        /// The result of a roll call.
        "missing" Missing(Missing),
        /// A search has ended.
        "swept" Swept(Swept),
        /// Asks whether a hold or a resume that is being delivered is still wanted. The answer is `verdict`.
        "veto" Veto(Veto),
        /// Asks where a supply convoy should go. The answer is `needs`.
        "supply" Supply(Supply),
        /// Says which of those bases was chosen.
        "supplied" Supplied(Supplied),
        /// Asks what HQ believes. The answer is `view`.
        "view" View(View),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Time {
    /// The game's seconds.
    pub t: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Gone {
    pub t: f64,
    /// The unit.
    pub from: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Veto {
    pub t: f64,
    /// The order's `id`, `to` and `order`.
    pub id: u64,
    pub to: String,
    pub order: OrderKind,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Supply {
    pub t: f64,
    /// The convoy's name.
    pub convoy: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Supplied {
    pub t: f64,
    pub convoy: String,
    /// One of the places.
    pub base: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct View {
    /// HQ first thinks up to this time.
    #[serde(default, skip_serializing_if = "is_default")]
    pub t: Option<f64>,
}

impl Message {
    pub fn time(t: f64) -> Self {
        Self::Time(Time { t })
    }

    /// A status with only what it must have.
    pub fn status(t: f64, from: &str, at: Point, strength: usize) -> Self {
        Self::Status(Status { t, from: from.to_owned(), at, strength, ..Status::default() }.into())
    }

    /// A sighting of one man on foot.
    pub fn sighting(t: f64, from: &str, at: Point) -> Self {
        Self::Sighting(Sighting { t, from: from.to_owned(), at, ..Sighting::default() })
    }
}
