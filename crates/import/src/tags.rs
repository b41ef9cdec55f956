//! What OpenStreetMap's tags mean for a map.

use dragnet_map::{Cover, Direction, RoadClass, Way};

const LANE_M: f32 = 3.1;
const SINGLE_LANE_M: f32 = 4.5;
const STOREY_M: f32 = 3.0;
const USUAL_BUILDING_M: f32 = 6.0;
const USUAL_RIVER_M: f32 = 8.0;

/// Keys that mark a line as something other than a road.
const NOT_ROADS: [&str; 9] = [
    "aerialway",
    "barrier",
    "boundary",
    "building",
    "landuse",
    "natural",
    "power",
    "railway",
    "waterway",
];
const OTHER_KEYS: [&str; 13] = [
    "area",
    "bridge",
    "building:levels",
    "height",
    "highway",
    "junction",
    "lanes",
    "layer",
    "oneway",
    "service",
    "tunnel",
    "type",
    "width",
];

/// The tags of one element that matter to a map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tags(Vec<(&'static str, String)>);

impl Tags {
    pub fn insert(&mut self, key: &str, value: &str) {
        let known =
            NOT_ROADS.iter().chain(&OTHER_KEYS).find(|known| known.eq_ignore_ascii_case(key));
        if let Some(key) = known.filter(|_| !value.trim().is_empty()) {
            self.0.push((key, value.trim().to_ascii_lowercase()));
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|tag| tag.0 == key).map(|tag| tag.1.as_str())
    }

    /// Whether nothing says what kind of thing this is.
    pub fn is_unclassified(&self) -> bool {
        NOT_ROADS.iter().chain(&["highway"]).all(|key| self.get(key).is_none())
    }

    pub fn is_tunnel(&self) -> bool {
        self.is_set("tunnel")
    }

    /// A way with no points yet, if this is a road that a truck can use.
    pub fn road(&self) -> Option<Way> {
        let highway = self.get("highway")?;
        let class = match highway.trim_end_matches("_link") {
            "motorway" => RoadClass::Motorway,
            "trunk" | "primary" => RoadClass::Primary,
            "secondary" => RoadClass::Secondary,
            "tertiary" => RoadClass::Tertiary,
            "unclassified" | "road" => RoadClass::Minor,
            "residential" | "living_street" => RoadClass::Residential,
            "service" => RoadClass::Service,
            "track" => RoadClass::Track,
            _ => return None,
        };
        if self.is_set("area")
            || matches!(self.get("service"), Some("driveway" | "parking_aisle" | "drive-through"))
        {
            return None;
        }
        let is_ring = matches!(self.get("junction"), Some("roundabout" | "circular"));
        let one_way = match self.get("oneway") {
            Some("yes" | "true" | "1") => Some(Direction::Forward),
            Some("-1" | "reverse") => Some(Direction::Backward),
            Some(_) => None,
            None => (is_ring || class == RoadClass::Motorway).then_some(Direction::Forward),
        };
        let usual = class.usual_width();
        let by_lanes = match self.number("lanes").filter(|lanes| (1.0..=8.0).contains(lanes)) {
            Some(lanes) if lanes >= 2.0 => usual.max(lanes * LANE_M),
            Some(_) => usual.min(SINGLE_LANE_M),
            None if one_way.is_some() && highway != "motorway" => usual.min(SINGLE_LANE_M + 0.5),
            None => usual,
        };
        let width = self.metres("width").filter(|width| (2.0..=30.0).contains(width));
        let layer = self.number("layer").unwrap_or(1.0).clamp(1.0, 5.0) as u8;
        let level = if self.is_set("bridge") { layer } else { 0 };
        Some(Way { points: Vec::new(), class, width: width.unwrap_or(by_lanes), one_way, level })
    }

    /// The height, if this is a building with walls.
    pub fn building_height(&self) -> Option<f32> {
        let storeys = self.number("building:levels").map(|levels| levels * STOREY_M + 1.0);
        let height =
            self.metres("height").or(storeys).filter(|height| (1.0..=900.0).contains(height));
        (self.is_set("building") && self.get("building") != Some("roof"))
            .then_some(height.unwrap_or(USUAL_BUILDING_M))
    }

    pub fn cover(&self) -> Option<Cover> {
        match (self.get("natural"), self.get("landuse"), self.get("waterway")) {
            (Some("water"), ..) | (_, Some("reservoir" | "basin"), _) | (.., Some("riverbank")) => {
                Some(Cover::Water)
            }
            (Some("wood"), ..) | (_, Some("forest"), _) => Some(Cover::Wood),
            (_, Some("farmland"), _) => Some(Cover::Field),
            _ => None,
        }
    }

    /// The width, if this is the centre line of an open river or canal.
    pub fn river_width(&self) -> Option<f32> {
        let width = self.metres("width").filter(|width| (1.0..=200.0).contains(width));
        (matches!(self.get("waterway"), Some("river" | "canal")) && !self.is_tunnel())
            .then_some(width.unwrap_or(USUAL_RIVER_M))
    }

    fn is_set(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !matches!(value, "no" | "false" | "f" | "0"))
    }

    /// The number that a value starts with; mappers write `5,5` as well as `5.5`.
    fn number(&self, key: &str) -> Option<f32> {
        let digits =
            self.get(key)?.split(|c: char| !c.is_ascii_digit() && !".,-".contains(c)).next()?;
        digits.replace(',', ".").parse().ok()
    }

    fn metres(&self, key: &str) -> Option<f32> {
        let in_feet =
            self.get(key).is_some_and(|value| value.contains('\'') || value.contains("ft"));
        self.number(key).map(|number| if in_feet { number * 0.3048 } else { number })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn road(pairs: &[(&str, &str)]) -> Option<Way> {
        let mut tags = Tags::default();
        pairs.iter().for_each(|(key, value)| tags.insert(key, value));
        tags.road()
    }

    #[test]
    fn width_comes_from_the_tag_then_the_lanes_then_the_class() {
        let width = |key, value| road(&[("highway", "tertiary"), (key, value)]).unwrap().width;
        assert_eq!(width("width", "4,5 m"), 4.5);
        assert_eq!(width("width", "20'"), 6.096);
        assert_eq!(width("width", "narrow"), 6.0);
        assert_eq!(width("lanes", "4"), 12.4);
    }

    #[test]
    fn footways_and_driveways_are_no_roads() {
        assert!(road(&[("highway", "footway")]).is_none());
        assert!(road(&[("highway", "service"), ("service", "driveway")]).is_none());
    }
}
