//! One element's tags, and the road, building or cover that they describe.

use dragnet_map::{Cover, Direction, RoadClass, Span, Way};

const LANE_M: f32 = 3.1;
const SINGLE_LANE_M: f32 = 4.5;
const STOREY_M: f32 = 3.0;

/// A building whose floor is higher than this is passed under.
const RAISED_M: f32 = 2.5;
/// Longer values are cut short, which bounds the memory that tags take.
const MAX_LETTERS: usize = 60;

/// Keys that mark a line as something other than a road.
const NOT_ROADS: [&str; 14] = [
    "admin_level",
    "aerialway",
    "amenity",
    "barrier",
    "boundary",
    "building",
    "landuse",
    "leisure",
    "man_made",
    "natural",
    "power",
    "railway",
    "route",
    "waterway",
];
/// Who may drive, from the most particular key to the most general.
const ACCESS: [&str; 4] = ["motorcar", "motor_vehicle", "vehicle", "access"];
const OTHER_KEYS: [&str; 30] = [
    "area",
    "basin",
    "bridge",
    "building:levels",
    "building:min_level",
    "covered",
    "entrance",
    "ephemeral",
    "ford",
    "height",
    "highway",
    "indoor",
    "intermittent",
    "junction",
    "lanes",
    "layer",
    "level",
    "location",
    "locked",
    "min_height",
    "name",
    "oneway",
    "place",
    "seasonal",
    "service",
    "tunnel",
    "type",
    "wall",
    "water",
    "width",
];
/// Barriers that no truck passes. Any other, such as a gate, is opened unless it is locked.
const FIXED_BARRIERS: [&str; 14] = [
    "block",
    "bollard",
    "bus_trap",
    "cycle_barrier",
    "debris",
    "fence",
    "jersey_barrier",
    "kissing_gate",
    "log",
    "motorcycle_barrier",
    "planter",
    "stile",
    "turnstile",
    "wall",
];

/// The tags of one element that matter to a map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tags(Vec<(&'static str, String)>);

impl Tags {
    pub fn insert(&mut self, key: &str, value: &str) {
        let mut keys = NOT_ROADS.iter().chain(&ACCESS).chain(&OTHER_KEYS);
        let known = keys.find(|known| known.eq_ignore_ascii_case(key));
        if let Some(&key) = known.filter(|key| !value.trim().is_empty() && self.get(key).is_none())
        {
            let value: String =
                value.trim().chars().filter(|it| !it.is_control()).take(MAX_LETTERS).collect();
            self.0.push((key, if key == "name" { value } else { value.to_ascii_lowercase() }));
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|tag| tag.0 == key).map(|tag| tag.1.as_str())
    }

    /// Whether nothing says what kind of thing this is.
    pub fn is_unclassified(&self) -> bool {
        NOT_ROADS.iter().chain(&["highway"]).all(|key| self.get(key).is_none())
    }

    pub fn is_coastline(&self) -> bool {
        self.get("natural") == Some("coastline")
    }

    /// The name, if this is a town or a village.
    pub fn village(&self) -> Option<String> {
        let is_settled =
            matches!(self.get("place")?, "city" | "town" | "village" | "hamlet" | "suburb");
        self.get("name").filter(|_| is_settled).map(str::to_owned)
    }

    /// Whether this is a barrier that closes the road that it is on.
    pub fn stops_vehicles(&self) -> bool {
        self.get("barrier").is_some_and(|kind| match self.access() {
            Some("no") => true,
            Some("yes" | "designated") => false,
            _ => FIXED_BARRIERS.contains(&kind) || self.is_set("locked"),
        })
    }

    fn access(&self) -> Option<&str> {
        ACCESS.iter().find_map(|key| self.get(key))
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
        let one_way = match self.get("oneway") {
            Some("yes" | "true" | "1") => Some(Direction::Forward),
            Some("-1" | "reverse") => Some(Direction::Backward),
            Some(_) => None,
            None => {
                (self.is_roundabout() || class == RoadClass::Motorway).then_some(Direction::Forward)
            }
        };
        let usual = class.usual_width();
        let by_lanes = match self.number("lanes").filter(|lanes| (1.0..=8.0).contains(lanes)) {
            Some(lanes) if lanes >= 2.0 => usual.max(lanes * LANE_M),
            Some(_) => usual.min(SINGLE_LANE_M),
            None if one_way.is_some() && highway != "motorway" => usual.min(SINGLE_LANE_M + 0.5),
            None => usual,
        };
        let (span, level) = self.span();
        let width = self.road_width().unwrap_or(by_lanes);
        let is_barred = self.access() == Some("no");
        Some(Way { points: Vec::new(), class, width, one_way, span, level, is_barred })
    }

    pub fn is_roundabout(&self) -> bool {
        matches!(self.get("junction"), Some("roundabout" | "circular"))
    }

    /// Whether a closed line has an inside.
    pub fn may_be_area(&self) -> bool {
        self.get("area") != Some("no")
    }

    pub fn road_width(&self) -> Option<f32> {
        self.metres("width").filter(|width| (2.0..=30.0).contains(width))
    }

    /// An archway or an avalanche gallery is a road on the ground, though it is tagged as a tunnel.
    pub(super) fn span(&self) -> (Span, i8) {
        let layer = self.number("layer").map(|layer| layer.clamp(-5.0, 5.0) as i8);
        let is_roofed = matches!(
            self.get("tunnel"),
            Some("building_passage" | "avalanche_protector" | "covered")
        );
        if self.is_set("bridge") {
            (Span::Bridge, layer.filter(|&layer| layer != 0).unwrap_or(1))
        } else if self.is_underground() && !is_roofed {
            (Span::Tunnel, layer.filter(|&layer| layer != 0).unwrap_or(-1))
        } else {
            (Span::Ground, layer.unwrap_or(0))
        }
    }

    pub(super) fn is_underground(&self) -> bool {
        self.is_set("tunnel") || self.get("location") == Some("underground")
    }

    pub fn is_building(&self) -> bool {
        self.is_set("building")
    }

    /// Whether a building has walls that stand on the ground.
    pub fn has_walls(&self) -> bool {
        let floor =
            self.metres("min_height").or(self.number("building:min_level").map(|it| it * STOREY_M));
        // A house beside a bridge may be on a low layer too, but then it has storeys.
        let is_sunk = self.number("layer").is_some_and(|layer| layer < 0.0)
            && self.building_height().is_none();
        !(matches!(self.get("building"), Some("roof" | "carport" | "bridge"))
            || self.get("location") == Some("underground")
            || is_sunk
            || floor.is_some_and(|floor| floor > RAISED_M))
    }

    pub fn building_height(&self) -> Option<f32> {
        let storeys =
            self.number("building:levels").filter(|&it| it > 0.0).map(|it| it * STOREY_M + 1.0);
        self.metres("height").or(storeys).filter(|height| (1.0..=900.0).contains(height))
    }

    pub fn cover(&self) -> Option<Cover> {
        match (self.get("natural"), self.get("landuse")) {
            _ if self.is_underground() || self.is_set("covered") => None,
            _ if self.is_water() && self.blocks_the_way() => Some(Cover::Water),
            (Some("wood"), _) | (_, Some("forest")) => Some(Cover::Wood),
            (_, Some("farmland")) => Some(Cover::Field),
            _ => None,
        }
    }

    pub(super) fn is_set(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !matches!(value, "no" | "false" | "f" | "0"))
    }

    pub(super) fn number(&self, key: &str) -> Option<f32> {
        number(self.get(key)?)
    }

    pub(super) fn metres(&self, key: &str) -> Option<f32> {
        metres(self.get(key)?)
    }
}

/// The number that a value starts with; mappers write `5,5` as well as `5.5`.
fn number(value: &str) -> Option<f32> {
    let digits = value.split(|c: char| !c.is_ascii_digit() && !".,-".contains(c)).next()?;
    digits.replace(',', ".").parse().ok()
}

pub(super) fn metres(value: &str) -> Option<f32> {
    let number = number(value)?;
    let inches =
        value.split_once('\'').and_then(|(_, it)| it.trim_end_matches('"').trim().parse().ok());
    Some(match ["'", "ft", "feet", "foot"].iter().any(|unit| value.contains(unit)) {
        true => (number + inches.unwrap_or(0.0_f32) / 12.0) * 0.3048,
        false if value.ends_with("cm") => number / 100.0,
        false => number,
    })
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
        assert!((width("width", "12'6\"") - 3.81).abs() < 1e-3);
        assert_eq!([width("width", "20 feet"), width("width", "450 cm")], [6.096, 4.5]);
        assert_eq!(width("width", "narrow"), 6.0);
        assert_eq!(width("lanes", "4"), 12.4);
    }

    #[test]
    fn footways_and_driveways_are_no_roads() {
        assert!(road(&[("highway", "footway")]).is_none());
        assert!(road(&[("highway", "service"), ("service", "driveway")]).is_none());
    }
}
