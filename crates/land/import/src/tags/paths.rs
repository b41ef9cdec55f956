//! Which ways are for people on foot.

use dragnet_map::{Footway, FootwayKind, Span};

use super::Tags;

const PATH_M: f32 = 2.0;
const PEDESTRIAN_STREET_M: f32 = 4.0;

impl Tags {
    /// A footway with no points yet, if this is one.
    pub fn footway(&self) -> Option<Footway> {
        let usual = match self.get("highway").filter(|_| !self.is_set("area"))? {
            "footway" | "path" | "steps" | "cycleway" | "bridleway" => PATH_M,
            "pedestrian" => PEDESTRIAN_STREET_M,
            _ => return None,
        };
        let kind = match self.span().0 {
            Span::Bridge => FootwayKind::Bridge,
            Span::Tunnel => FootwayKind::Tunnel,
            Span::Ground if self.is_set("indoor") && !self.is_passage() => return None,
            Span::Ground if self.is_ford() => FootwayKind::Ford,
            Span::Ground => FootwayKind::Path,
        };
        // A narrower one would be hard to keep to.
        let width = self.metres("width").filter(|width| (0.2..=30.0).contains(width));
        let width = width.map_or(usual, |width| width.clamp(PATH_M, 2.0 * PEDESTRIAN_STREET_M));
        Some(Footway { kind, along: Vec::new(), width })
    }

    /// Whether this leads through a building, on the ground.
    pub fn is_passage(&self) -> bool {
        self.span().0 == Span::Ground && (self.is_set("tunnel") || self.is_set("covered"))
    }

    pub fn is_ford(&self) -> bool {
        self.is_set("ford") || self.get("highway") == Some("ford")
    }

    /// Whether this is a service road on the ground that is too minor to be a road of the map.
    pub fn is_driveway(&self) -> bool {
        self.get("highway") == Some("service")
            && !self.is_set("area")
            && self.span().0 == Span::Ground
    }

    /// Whether a point that has these tags is something in itself.
    pub fn is_point_of_note(&self) -> bool {
        self.is_barrier() || self.is_way_through() || self.is_ford() || self.village().is_some()
    }
}
