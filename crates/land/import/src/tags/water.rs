//! Which water is in the way of someone on the ground.

use super::Tags;

const USUAL_RIVER_M: f32 = 8.0;

impl Tags {
    /// Whether this is an area that is meant to hold water, wherever and whenever it does.
    pub fn is_water(&self) -> bool {
        self.get("natural") == Some("water")
            || matches!(self.get("landuse"), Some("reservoir" | "basin"))
            || self.get("waterway") == Some("riverbank")
            || self.is_river() && self.is_set("area")
    }

    pub fn is_river(&self) -> bool {
        matches!(self.get("waterway"), Some("river" | "canal"))
    }

    pub fn is_stream(&self) -> bool {
        matches!(self.get("waterway"), Some("stream" | "ditch" | "drain"))
    }

    /// The width, if this is the centre line of an open river or canal.
    pub fn river_width(&self) -> Option<f32> {
        let width = self.metres("width").filter(|width| (1.0..=200.0).contains(width));
        (self.is_river() && self.blocks_the_way()).then_some(width.unwrap_or(USUAL_RIVER_M))
    }

    /// Whether its water is always there, in the open and on the ground.
    pub(super) fn blocks_the_way(&self) -> bool {
        !self.is_often_dry() && !self.is_covered() && !self.is_raised()
    }

    fn is_often_dry(&self) -> bool {
        let holds_only_floods = matches!(
            self.get("basin").or(self.get("water")),
            Some("detention" | "infiltration" | "soakaway" | "dry" | "intermittent" | "wadi")
        );
        match self.get("intermittent") {
            Some(_) => self.is_set("intermittent") || self.is_set("seasonal"),
            None => self.is_set("seasonal") || self.is_set("ephemeral") || holds_only_floods,
        }
    }

    pub(super) fn is_covered(&self) -> bool {
        self.is_underground()
            || self.is_set("covered")
            || self.is_set("indoor")
            || self.get("location") == Some("indoor")
            || self.get("man_made") == Some("reservoir_covered")
    }

    /// `layer` alone does not count: mappers give it to rivers and lakes that are on the ground.
    pub(super) fn is_raised(&self) -> bool {
        self.is_set("bridge")
            || matches!(self.get("location"), Some("overhead" | "bridge" | "roof" | "rooftop"))
            || self.get("location") == Some("overground") && self.is_river()
            || self.number("level").is_some_and(|level| level >= 1.0)
    }
}
