//! OSM's nodes, ways and relations, whichever encoding they came in, each in its latest version.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use dragnet_map::LonLat;

use crate::Bbox;
use crate::features::degrees;
use crate::tags::Tags;

const MAX_ELEMENTS: usize = 10_000_000;
/// Of ways to their nodes, and of multipolygons to their ways' nodes.
const MAX_REFERENCES: usize = 20_000_000;
/// OpenStreetMap itself allows a way 2,000 nodes and a relation 32,000 members.
pub(super) const MAX_PARTS: usize = 100_000;

/// A multipolygon's member: a way's ID, and whether it bounds a hole.
pub(super) type Member = (i64, bool);

/// An editor marks what it has changed, and leaves the version's number as it was.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum State {
    #[default]
    Published,
    Modified,
    Deleted,
}

/// Of several copies of one element, the one with the greatest version stands.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version {
    /// Zero if the file gives none.
    pub number: u32,
    pub state: State,
}

impl Version {
    pub fn new(number: u32, is_visible: bool) -> Self {
        Self { number, state: if is_visible { State::Published } else { State::Deleted } }
    }

    pub fn is_deleted(self) -> bool {
        self.state == State::Deleted
    }

    /// Whether two copies may differ and yet be one element. Only published IDs are unique.
    fn explains_change(self, other: Self, id: i64) -> bool {
        id > 0 && self.number > 0 && other.number > 0 && self != other
    }
}

struct Node {
    id: i64,
    version: Version,
    at: LonLat,
}

/// A way with its nodes, or a relation with its members. A deleted one has no parts and no tags.
pub(super) struct Compound<Part> {
    version: Version,
    pub parts: Vec<Part>,
    pub tags: Tags,
}

#[derive(Default)]
pub(super) struct Elements {
    nodes: Vec<Node>,
    pub ways: BTreeMap<i64, Compound<i64>>,
    /// Only multipolygons keep their members.
    pub relations: BTreeMap<i64, Compound<Member>>,
    /// The tags of the nodes that are something in themselves.
    points: BTreeMap<(i64, Version), Tags>,
    references: usize,
    /// How many IDs have been made up, for nodes that came with none.
    made_up: i64,
    pub bounds: Option<Bbox>,
}

impl Elements {
    /// A deleted node's position is ignored.
    pub fn add_node(
        &mut self,
        (id, version): (i64, Version),
        at: (f64, f64),
        tags: Tags,
    ) -> Result<(), String> {
        let (lon, lat) = if version.is_deleted() { (0.0, 0.0) } else { at };
        let at = degrees(lon, lat).map_err(|cause| format!("node {id}: {cause}"))?;
        self.nodes.push(Node { id, version, at });
        if tags.is_point_of_note() || tags.stops_vehicles() {
            self.points.insert((id, version), tags);
        }
        self.check_count(0)
    }

    /// For a node that is written inside a way, with its ID or its position or both. Gives an ID for it.
    pub fn add_inline(&mut self, id: Option<i64>, at: Option<(f64, f64)>) -> Result<i64, String> {
        self.made_up += i64::from(id.is_none());
        let id = id.unwrap_or(i64::MIN + self.made_up);
        at.map(|at| self.add_node((id, Version::default()), at, Tags::default())).transpose()?;
        Ok(id)
    }

    pub fn add_way(
        &mut self,
        (id, version): (i64, Version),
        parts: Vec<i64>,
        tags: Tags,
    ) -> Result<(), String> {
        self.check_count(parts.len())?;
        keep_latest(&mut self.ways, id, Compound { version, parts, tags });
        Ok(())
    }

    pub fn add_relation(
        &mut self,
        (id, version): (i64, Version),
        parts: Vec<Member>,
        tags: Tags,
    ) -> Result<(), String> {
        let is_area = tags.get("type") == Some("multipolygon");
        let (parts, tags) = if is_area { (parts, tags) } else { Default::default() };
        self.check_count(parts.len())?;
        keep_latest(&mut self.relations, id, Compound { version, parts, tags });
        Ok(())
    }

    /// An editor writes one box for each download.
    pub fn add_bounds(&mut self, [west, south, east, north]: [f64; 4]) {
        let corners = [LonLat { lon: west, lat: south }, LonLat { lon: east, lat: north }];
        if corners.iter().all(|at| at.is_on_earth()) && west < east && south < north {
            self.bounds = Bbox::union([self.bounds, Bbox::around(&corners)]);
        }
    }

    fn count(&self) -> usize {
        self.nodes.len() + self.ways.len() + self.relations.len()
    }

    fn check_count(&mut self, references: usize) -> Result<(), String> {
        self.references += references;
        let over = |limit: usize, what: &str| {
            Err(format!("it holds more than the limit of {limit} {what}; cut an extract first"))
        };
        match references {
            _ if self.count() > MAX_ELEMENTS => over(MAX_ELEMENTS, "nodes and ways"),
            _ if self.references > MAX_REFERENCES => over(MAX_REFERENCES, "references to nodes"),
            parts if parts > MAX_PARTS => over(MAX_PARTS, "parts in one way or relation"),
            _ => Ok(()),
        }
    }

    /// Checks what only the whole file can show.
    pub fn finish(mut self) -> Result<Self, String> {
        self.references += self.multipolygon_references(&self);
        self.check_count(0)?;
        self.sort_nodes();
        Ok(self)
    }

    /// From its multipolygons to the nodes of the ways that some file holds.
    fn multipolygon_references(&self, file: &Self) -> usize {
        let members = self.relations.values().flat_map(|relation| &relation.parts);
        members.filter_map(|member| file.ways.get(&member.0)).map(|way| way.parts.len()).sum()
    }

    /// A history lists versions oldest first, so the last stands where they have no numbers.
    fn sort_nodes(&mut self) {
        self.nodes.reverse();
        self.nodes.sort_by_key(|node| (node.id, Reverse(node.version)));
        self.nodes.dedup_by_key(|node| node.id);
    }

    /// Whether the same ID means the same thing in both, and they are within the limits together.
    pub fn can_merge(&self, other: &Self) -> bool {
        let is_same = |new: &Node| {
            let explains = |old: &Node| old.version.explains_change(new.version, new.id);
            self.node(new.id).is_none_or(|old| old.at == new.at || explains(old))
        };
        let shared = self.multipolygon_references(other) + other.multipolygon_references(self);
        self.count() + other.count() <= MAX_ELEMENTS
            && self.references + other.references + shared <= MAX_REFERENCES
            && other.nodes.iter().all(is_same)
            && agree(&self.ways, &other.ways)
            && agree(&self.relations, &other.relations)
    }

    pub fn merge(&mut self, mut other: Self) {
        self.references += other.references;
        // Only the shorter list is copied.
        if self.nodes.len() < other.nodes.len() {
            std::mem::swap(&mut self.nodes, &mut other.nodes);
        }
        self.nodes.extend(other.nodes);
        self.sort_nodes();
        self.points.extend(other.points);
        other.ways.into_iter().for_each(|(id, way)| keep_latest(&mut self.ways, id, way));
        other.relations.into_iter().for_each(|(id, it)| keep_latest(&mut self.relations, id, it));
    }

    fn node(&self, id: i64) -> Option<&Node> {
        self.nodes.binary_search_by_key(&id, |node| node.id).ok().map(|index| &self.nodes[index])
    }

    pub fn place(&self, id: i64) -> Option<LonLat> {
        self.node(id).filter(|node| !node.version.is_deleted()).map(|node| node.at)
    }

    pub fn points(&self) -> impl Iterator<Item = (LonLat, &Tags)> {
        self.points.iter().filter_map(|(&(id, version), tags)| {
            let latest = self.node(id)?.version;
            let stands = version == latest || version.number == 0;
            Some((self.place(id).filter(|_| stands)?, tags))
        })
    }
}

fn keep_latest<Part>(known: &mut BTreeMap<i64, Compound<Part>>, id: i64, mut new: Compound<Part>) {
    if new.version.is_deleted() {
        (new.parts, new.tags) = Default::default();
    }
    // Overpass repeats a way without its tags when a relation also names it.
    let worth = |it: &Compound<Part>| (!it.parts.is_empty(), !it.tags.is_unclassified());
    let is_later = known.get(&id).is_none_or(|old| match new.version.cmp(&old.version) {
        Ordering::Equal => worth(&new) > worth(old),
        order => order.is_gt(),
    });
    if is_later {
        known.insert(id, new);
    }
}

fn agree<Part: PartialEq>(
    known: &BTreeMap<i64, Compound<Part>>,
    others: &BTreeMap<i64, Compound<Part>>,
) -> bool {
    others.iter().all(|(&id, new)| {
        let explains = |old: &Compound<Part>| old.version.explains_change(new.version, id);
        known.get(&id).is_none_or(|old| old.parts == new.parts || explains(old))
    })
}

/// Overpass answers a query that fails with what it had so far, and a remark.
pub(super) fn check_remark(remark: &str) -> Result<(), String> {
    match remark.contains("error") {
        true => Err(format!(
            "Overpass did not finish its answer, and left the remark {:?}; ask again, for a smaller \
             area or with a longer timeout",
            remark.trim().chars().take(200).collect::<String>()
        )),
        false => Ok(()),
    }
}
