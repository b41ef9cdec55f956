//! Why the enemy does what it does. Players are never sent this.

use serde::{Deserialize, Serialize};

use crate::body::Body;
use crate::convoy::ConvoyStatus;
use crate::hq::HqView;
use crate::obstacle::PlacedObstacle;
use crate::round::RoundStatus;
use crate::unit::UnitStatus;

/// Orders, states, messages and beliefs, at one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Insight {
    /// The tick that it was taken on.
    pub tick: u64,
    /// Every vehicle and every person on foot.
    pub bodies: Vec<Body>,
    /// Every convoy that has been dispatched.
    pub convoys: Vec<ConvoyStatus>,
    /// The lines that vehicles are to drive.
    pub courses: Vec<CourseView>,
    /// What is on air.
    pub messages: Vec<MessageView>,
    /// What HQ believes.
    pub hq: HqView,
    /// How the escape stands.
    pub round: RoundStatus,
    /// Every unit, with its orders.
    #[serde(default)]
    pub units: Vec<UnitStatus>,
    /// The doors, gates and other obstacles that stand now.
    #[serde(default)]
    pub obstacles: Vec<PlacedObstacle>,
}

/// The line that a convoy drives, or those of it that have taken a detour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CourseView {
    /// The names of the vehicles that are on it.
    pub vehicles: Vec<String>,
    /// They are further apart where it is straight.
    pub points: Vec<[f32; 3]>,
}

/// A radio message on air.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MessageView {
    /// The `id` of its journal events.
    pub id: u64,
    /// A group, or `hq`.
    pub from: String,
    /// A group, or `hq`.
    pub to: String,
    /// Such as `sighting` or `hold`.
    pub message: String,
    /// When its air time starts.
    pub first_tick: u64,
    /// When it is delivered or lost.
    pub last_tick: u64,
}
