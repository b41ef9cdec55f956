//! Assembles OSM nodes, ways and multipolygons into features, whichever encoding they came in.

use std::collections::{BTreeMap, BTreeSet};

use dragnet_map::LonLat;

use crate::Bbox;
use crate::features::{Features, Outline, degrees};
use crate::notes::Remark;
use crate::tags::Tags;

const MAX_ELEMENTS: usize = 10_000_000;
/// Of ways to their nodes, and of multipolygons to their ways' nodes.
const MAX_REFERENCES: usize = 20_000_000;
/// OpenStreetMap itself allows a way 2,000 nodes and a relation 32,000 members.
pub(super) const MAX_PARTS: usize = 100_000;

/// A multipolygon's member: a way's ID, and whether it bounds a hole.
pub(super) type Member = (i64, bool);

#[derive(Default)]
pub(super) struct Elements {
    nodes: Vec<(i64, LonLat)>,
    ways: BTreeMap<i64, (Vec<i64>, Tags)>,
    multipolygons: Vec<(Vec<Member>, Tags)>,
    /// The nodes that are something in themselves.
    points: Vec<(LonLat, Tags)>,
    references: usize,
    /// How many IDs have been made up, for nodes that came with none.
    made_up: i64,
    bounds: Option<Bbox>,
}

impl Elements {
    pub fn add_node(&mut self, id: i64, (lon, lat): (f64, f64), tags: Tags) -> Result<(), String> {
        let at = degrees(lon, lat).map_err(|cause| format!("node {id}: {cause}"))?;
        self.nodes.push((id, at));
        if tags.stops_vehicles() || tags.village().is_some() {
            self.points.push((at, tags));
        }
        self.check_count(0)
    }

    /// For a node that is written inside a way, with its ID or its position or both. Gives an ID for it.
    pub fn add_inline(&mut self, id: Option<i64>, at: Option<(f64, f64)>) -> Result<i64, String> {
        self.made_up += i64::from(id.is_none());
        let id = id.unwrap_or(i64::MIN + self.made_up);
        at.map(|at| self.add_node(id, at, Tags::default())).transpose()?;
        Ok(id)
    }

    pub fn add_way(&mut self, id: i64, nodes: Vec<i64>, tags: Tags) -> Result<(), String> {
        self.check_count(nodes.len())?;
        // Overpass repeats a way without its tags when a relation also names it.
        let known = self.ways.entry(id).or_default();
        if known.1.is_unclassified() {
            *known = (nodes, tags);
        }
        Ok(())
    }

    pub fn add_relation(&mut self, members: Vec<Member>, tags: Tags) -> Result<(), String> {
        if tags.get("type") == Some("multipolygon") {
            self.check_count(members.len())?;
            self.multipolygons.push((members, tags));
        }
        Ok(())
    }

    /// An editor writes one box for each download.
    pub fn add_bounds(&mut self, [west, south, east, north]: [f64; 4]) {
        let corners = [LonLat { lon: west, lat: south }, LonLat { lon: east, lat: north }];
        if corners.iter().all(|at| at.is_on_earth()) && west < east && south < north {
            let known = self.bounds.into_iter().flat_map(Bbox::corners);
            self.bounds = Bbox::around(&known.chain(corners).collect::<Vec<_>>());
        }
    }

    fn check_count(&mut self, references: usize) -> Result<(), String> {
        self.references += references;
        let elements = self.nodes.len() + self.ways.len() + self.multipolygons.len();
        let over = |limit: usize, what: &str| {
            Err(format!("it holds more than the limit of {limit} {what}; cut an extract first"))
        };
        match references {
            _ if elements > MAX_ELEMENTS => over(MAX_ELEMENTS, "nodes and ways"),
            _ if self.references > MAX_REFERENCES => over(MAX_REFERENCES, "references to nodes"),
            parts if parts > MAX_PARTS => over(MAX_PARTS, "parts in one way or relation"),
            _ => Ok(()),
        }
    }

    /// Checks what only the whole file can show.
    pub fn finish(mut self) -> Result<Self, String> {
        let members = self.multipolygons.iter().flat_map(|it| &it.0);
        let nodes = members.filter_map(|member| self.ways.get(&member.0)).map(|way| way.0.len());
        self.references += nodes.sum::<usize>();
        self.check_count(0)?;
        self.nodes.sort_by_key(|node| node.0);
        Ok(self)
    }

    pub fn add_to(self, features: &mut Features) {
        (features.is_from_osm, features.bounds) = (true, self.bounds.or(features.bounds));
        self.points.iter().for_each(|(at, tags)| features.add_point(tags, *at));
        // An outer way that repeats its multipolygon's tags must not fill the holes.
        let mut spoken_for = BTreeSet::new();
        for (members, tags) in &self.multipolygons {
            let ways = |holes: bool| {
                let ids = members
                    .iter()
                    .filter(|it| it.1 == holes)
                    .map(|it| it.0)
                    .collect::<BTreeSet<_>>();
                ids.into_iter().filter_map(|id| Some((id, self.ways.get(&id)?)))
            };
            let kind = |tags: &Tags| (tags.is_building(), tags.cover());
            spoken_for.extend(ways(false).filter(|it| kind(&it.1.1) == kind(tags)).map(|it| it.0));
            let [outers, holes] =
                [false, true].map(|it| ways(it).flat_map(|way| self.runs(&way.1.0)).collect());
            features.add_area(tags, Outline { outers, holes });
        }
        for (id, (nodes, tags)) in self.ways.iter().filter(|way| !way.1.1.is_unclassified()) {
            let runs = self.runs(nodes);
            if tags.road().is_some() && runs.first().is_none_or(|run| run.len() < nodes.len()) {
                features.lacks_nodes = true;
                runs.iter()
                    .take(1)
                    .for_each(|it| features.notes.remark(Remark::MissingNodes, it[0]));
            }
            runs.iter().for_each(|run| features.add_line(tags, run.clone()));
            if nodes.len() > 3 && self.is_closed(nodes) && !spoken_for.contains(id) {
                features.add_area(tags, Outline { outers: runs, holes: Vec::new() });
            }
        }
    }

    fn place(&self, id: i64) -> Option<LonLat> {
        self.nodes.binary_search_by_key(&id, |node| node.0).ok().map(|index| self.nodes[index].1)
    }

    fn is_closed(&self, nodes: &[i64]) -> bool {
        let (first, last) = (nodes[0], nodes[nodes.len() - 1]);
        first == last || self.place(first).is_some_and(|at| self.place(last) == Some(at))
    }

    /// A missing node breaks a line: joining across it would invent a road or a shore.
    fn runs(&self, nodes: &[i64]) -> Vec<Vec<LonLat>> {
        let places: Vec<_> = nodes.iter().map(|&id| self.place(id)).collect();
        let runs = places.split(Option::is_none).filter(|run| !run.is_empty());
        runs.map(|run| run.iter().flatten().copied().collect()).collect()
    }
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
