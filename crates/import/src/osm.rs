//! Assembles OSM nodes, ways and multipolygons into features, whichever encoding they came in.

use std::collections::BTreeMap;

use dragnet_map::LonLat;

use crate::features::{Features, degrees};
use crate::tags::Tags;

const MAX_ELEMENTS: usize = 10_000_000;

/// A multipolygon's member: a way's ID, and whether it bounds a hole.
pub(crate) type Member = (i64, bool);

#[derive(Default)]
pub(crate) struct Elements {
    nodes: Vec<(i64, LonLat)>,
    ways: BTreeMap<i64, (Vec<i64>, Tags)>,
    multipolygons: Vec<(Vec<Member>, Tags)>,
}

impl Elements {
    pub fn add_node(&mut self, id: i64, lon: f64, lat: f64) -> Result<(), String> {
        self.nodes.push((id, degrees(lon, lat).map_err(|cause| format!("node {id}: {cause}"))?));
        self.check_count()
    }

    pub fn add_way(&mut self, id: i64, nodes: Vec<i64>, tags: Tags) -> Result<(), String> {
        // Overpass repeats a way without its tags when a relation also names it.
        let known = self.ways.entry(id).or_default();
        if known.1.is_unclassified() {
            *known = (nodes, tags);
        }
        self.check_count()
    }

    pub fn add_relation(&mut self, members: Vec<Member>, tags: Tags) {
        if tags.get("type") == Some("multipolygon") {
            self.multipolygons.push((members, tags));
        }
    }

    fn check_count(&self) -> Result<(), String> {
        if self.nodes.len() + self.ways.len() > MAX_ELEMENTS {
            return Err(format!(
                "it holds more than the limit of {MAX_ELEMENTS} nodes and ways; cut an extract first"
            ));
        }
        Ok(())
    }

    pub fn into_features(mut self) -> Features {
        self.nodes.sort_by_key(|node| node.0);
        let mut features = Features { is_from_osm: true, ..Features::default() };
        for (nodes, tags) in self.ways.values().filter(|way| !way.1.is_unclassified()) {
            // A missing node breaks a line: joining across it would invent a road.
            let places: Vec<_> = nodes.iter().map(|&id| self.place(id)).collect();
            for run in places.split(Option::is_none) {
                features.add_line(tags, run.iter().flatten().copied().collect());
            }
            if nodes.len() > 3 && nodes.first() == nodes.last() {
                features.add_area(tags, vec![places.into_iter().flatten().collect()], Vec::new());
            }
        }
        for (members, tags) in &self.multipolygons {
            features.add_area(tags, self.rings(members, false), self.rings(members, true));
        }
        features
    }

    fn place(&self, id: i64) -> Option<LonLat> {
        self.nodes.binary_search_by_key(&id, |node| node.0).ok().map(|index| self.nodes[index].1)
    }

    /// Joins members end to end. A ring that the extract cut short is closed by a straight line.
    fn rings(&self, members: &[Member], holes: bool) -> Vec<Vec<LonLat>> {
        let ways = members.iter().filter(|m| m.1 == holes).filter_map(|m| self.ways.get(&m.0));
        let mut parts: Vec<&[i64]> = ways.map(|way| way.0.as_slice()).collect();
        let mut rings = Vec::new();
        while let Some(first) = parts.pop() {
            let mut ring = first.to_vec();
            for _ in 0..2 {
                while ring.first() != ring.last()
                    && let Some(next) = parts
                        .iter()
                        .position(|part| [part.first(), part.last()].contains(&ring.last()))
                {
                    let mut part = parts.swap_remove(next).to_vec();
                    if part.first() != ring.last() {
                        part.reverse();
                    }
                    ring.extend(part);
                }
                ring.reverse();
            }
            rings.push(ring.into_iter().filter_map(|id| self.place(id)).collect());
        }
        rings
    }
}
