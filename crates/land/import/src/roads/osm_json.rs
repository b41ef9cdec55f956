//! Reads the JSON of Overpass and of OpenStreetMap's own API, one element at a time.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::osm::{Elements, MAX_PARTS, Version, check_remark};
use crate::input::{self, Input, json_fault};
use crate::tags::Tags;

const MAX_MIB: u64 = 128;

/// `None` for JSON that has no `elements`.
pub(super) fn read(text: Input) -> Result<Option<Elements>, String> {
    let document: Document = serde_json::from_reader(input::limited(text, MAX_MIB))
        .map_err(|error| json_fault("Overpass JSON or GeoJSON", &error))?;
    check_remark(&document.remark.unwrap_or_default())?;
    let Some(mut elements) = document.elements else { return Ok(None) };
    if let Some(Bounds { minlon, minlat, maxlon, maxlat }) = document.bounds {
        elements.add_bounds([minlon, minlat, maxlon, maxlat]);
    }
    elements.finish().map(Some)
}

#[derive(Deserialize)]
struct Document {
    elements: Option<Elements>,
    remark: Option<String>,
    bounds: Option<Bounds>,
}

#[derive(Deserialize)]
struct Bounds {
    minlon: f64,
    minlat: f64,
    maxlon: f64,
    maxlat: f64,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Node,
    Way,
    Relation,
    #[serde(other)]
    Other,
}

/// `out geom` gives one for each node, and null for those outside its box.
type Geometry = Parts<Option<Point>>;

#[derive(Deserialize)]
struct Point {
    lon: f64,
    lat: f64,
}

#[derive(Deserialize)]
struct Element {
    r#type: Kind,
    id: i64,
    version: Option<u32>,
    visible: Option<bool>,
    lon: Option<f64>,
    lat: Option<f64>,
    #[serde(default)]
    nodes: Parts<i64>,
    #[serde(default)]
    geometry: Geometry,
    #[serde(default)]
    members: Parts<Member>,
    #[serde(default)]
    tags: Tags,
}

#[derive(Deserialize)]
struct Member {
    r#type: Kind,
    r#ref: i64,
    #[serde(default)]
    role: String,
    #[serde(default)]
    geometry: Geometry,
}

impl Element {
    fn add_to(self, elements: &mut Elements) -> Result<(), String> {
        let version = Version::new(self.version.unwrap_or(0), self.visible != Some(false));
        let (id, nowhere) = ((self.id, version), version.is_deleted().then_some((0.0, 0.0)));
        match (self.r#type, self.lon.zip(self.lat).or(nowhere)) {
            (Kind::Node, Some(at)) => elements.add_node(id, at, self.tags),
            (Kind::Way, _) => add_way(elements, id, (&self.nodes.0, &self.geometry), self.tags),
            (Kind::Relation, _) => {
                let ways = || self.members.0.iter().filter(|member| member.r#type == Kind::Way);
                for way in ways().filter(|way| !way.geometry.0.is_empty()) {
                    add_way(
                        elements,
                        (way.r#ref, Version::default()),
                        (&[], &way.geometry),
                        Tags::default(),
                    )?;
                }
                let members = ways().map(|way| (way.r#ref, way.role == "inner")).collect();
                elements.add_relation(id, members, self.tags)
            }
            _ => Ok(()),
        }
    }
}

fn add_way(
    elements: &mut Elements,
    id: (i64, Version),
    (ids, Parts(points)): (&[i64], &Geometry),
    tags: Tags,
) -> Result<(), String> {
    let node = |index: usize| {
        let at = points.get(index).and_then(Option::as_ref).map(|at| (at.lon, at.lat));
        elements.add_inline(ids.get(index).copied(), at)
    };
    let nodes = (0..ids.len().max(points.len())).map(node).collect::<Result<_, _>>()?;
    elements.add_way(id, nodes, tags)
}

/// A list that is refused as soon as it is too long.
struct Parts<T>(Vec<T>);

impl<T> Default for Parts<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// Hands each item of a list to a function.
struct Each<T, F>(F, PhantomData<T>);

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<(), String>> Visitor<'de> for Each<T, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        while let Some(item) = list.next_element()? {
            self.0(item).map_err(Error::custom)?;
        }
        Ok(())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Parts<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut parts = Vec::new();
        let add = |part: T| {
            parts.push(part);
            let too_long = || format!("a list has more than the limit of {MAX_PARTS} items");
            (parts.len() <= MAX_PARTS).then_some(()).ok_or_else(too_long)
        };
        deserializer.deserialize_seq(Each(add, PhantomData))?;
        Ok(Self(parts))
    }
}

impl<'de> Deserialize<'de> for Elements {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut elements = Self::default();
        deserializer.deserialize_seq(Each(|it: Element| it.add_to(&mut elements), PhantomData))?;
        Ok(elements)
    }
}

impl<'de> Visitor<'de> for Tags {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("tags")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut tags: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = tags.next_entry::<String, String>()? {
            self.insert(&key, &value);
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Tags {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}
