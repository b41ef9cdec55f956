//! The ways to say where.

use serde::{Deserialize, Serialize};

/// A point on the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Position {
    /// Metres east and south of the map's centre.
    Xz(f32, f32),
    /// Degrees east and north, on an imported map.
    LonLat(f64, f64),
    /// A named place of the map or the scenario, or else a village of the map.
    Place(String),
    /// Metres from a vehicle or a person, by its heading at the time.
    #[non_exhaustive]
    Near {
        /// The subject.
        who: String,
        /// Negative is behind.
        #[serde(default)]
        ahead: f32,
        /// Negative is to the left.
        #[serde(default)]
        right: f32,
    },
    /// A point of the main road network, drawn from the seed.
    RandomRoad,
    /// As a `Dispatch`'s `to`: a `RandomRoad` at least this many metres from its `from`.
    RandomRoadBeyond(f32),
    /// A point of the carriageway on the way that a vehicle has yet to drive, drawn from the seed.
    RandomOnRoute(String),
    /// The place that the seed picked for an objective, or else its first.
    Objective(String),
}

impl Position {
    /// A `Near`.
    pub fn near(who: &str, ahead: f32, right: f32) -> Self {
        Self::Near { who: who.to_owned(), ahead, right }
    }
}
