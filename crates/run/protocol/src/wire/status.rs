//! A unit's account of itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::order::{Evidence, OrderKind};
use super::tagged::{Point, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Status {
    /// When it reaches HQ. One that is older than the unit's last is ignored.
    pub t: f64,
    /// The unit's name. Its first status brings it into the game.
    pub from: String,
    pub at: Point,
    /// Its men who are alive and free.
    pub strength: usize,
    /// When it was made, if before `t`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<f64>,
    /// What orders name this report by.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<u64>,
    /// The orders that it can carry out, from now on. With none, it is a sentry who stays where he is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub can: Option<Vec<OrderKind>>,
    /// The `id` of the last order that it took up, or 0. Without it, every order is taken to arrive.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ack: Option<u64>,
    /// Where it has looked lately and seen nobody, oldest first. Without it, it looked all round as it went.
    #[serde(default, skip_serializing_if = "is_default")]
    pub looks: Option<Vec<Look>>,
    /// Whose order it is on. Without it, the last that it was given.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tasking: Option<Tasking>,
    /// Its last search, in case the report of that was lost.
    #[serde(default, skip_serializing_if = "is_default")]
    pub swept: Option<Sweep>,
    /// Whether it takes no orders for now.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stays: bool,
    /// Whether it has a round of its own, which `return` sends it back to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub standing_order: bool,
    /// Whether it travels by vehicle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub motorised: bool,
    /// Where its vehicle is, if it has one that it can drive.
    #[serde(default, skip_serializing_if = "is_default")]
    pub vehicle: Option<Point>,
    /// Without it, it has enough.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ammunition: Option<Ammunition>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub kit: Kit,
    /// For a reserve, the alert level from which HQ may call it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reserve: Option<Level>,
    /// For one vehicle of a convoy, which takes only `hold` and `resume`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub crew: Option<Crew>,
}

/// One moment at which a unit saw no escapee.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Look {
    pub t: f64,
    pub at: Point,
    /// A bit for each sixteenth of the horizon that it faced, from +x towards +z. By default all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arcs: Option<u16>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub aid: Option<Aid>,
}

/// What a look was made with, and how many metres that reached.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Aid {
    /// A searchlight on the ground.
    Beam(f32),
    /// A flare or an aircraft.
    Overhead(f32),
    /// A dog's nose.
    Scent(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tasking {
    /// Its standing order, or none.
    Own,
    /// HQ's, and it has nothing to go back to.
    Tasked,
    /// HQ's, until HQ sends it back.
    Borrowed,
}

/// The end of a search, as in a `swept` report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sweep {
    pub t: f64,
    pub at: Point,
    pub order: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub no_way: bool,
}

/// In rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ammunition {
    /// A unit with a vehicle that neither has nor lacks any is taken to have nobody who walks.
    pub small_arms: u32,
    pub mounted: u32,
    /// What its small arms are short of a full load.
    pub lacking: u32,
}

/// What a unit has to hunt with, beside its eyes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Kit {
    #[serde(skip_serializing_if = "is_default")]
    pub flares: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub searchlight: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub dog: bool,
    /// Whether its dog is on a trail, or casting for one.
    #[serde(skip_serializing_if = "is_default")]
    pub tracking: bool,
    /// Only for a helicopter: the seconds for which it can search before it must go home.
    #[serde(skip_serializing_if = "is_default")]
    pub fuel: Option<f32>,
}

/// How roused HQ is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Quiet,
    Alarm,
    Hunt,
    Manhunt,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Crew {
    pub convoy: String,
    /// The vehicle's place in it, from 0.
    pub index: usize,
    pub state: CrewState,
    /// Whether others have taken the vehicle over. HQ holds only a vehicle's first crew.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaced: bool,
    /// Whether it has infantry who get out on a hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dismounts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CrewState {
    Seating,
    Moving,
    /// With the `on` of its hold.
    Held(Evidence),
    Finished,
}
