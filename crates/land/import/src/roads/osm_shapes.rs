//! Assembles OSM's nodes, ways and multipolygons into features.

use std::collections::BTreeSet;

use dragnet_map::LonLat;

use super::osm::{Compound, Elements, Member};
use crate::Bbox;
use crate::features::{Features, Outline};
use crate::notes::Remark;
use crate::tags::Tags;

impl Elements {
    pub fn add_to(self, features: &mut Features) {
        self.points().for_each(|(at, tags)| features.add_point(tags, at));
        // An outer way that repeats its multipolygon's tags must not fill the holes.
        let spoken_for: BTreeSet<i64> =
            self.relations.values().flat_map(|it| self.add_multipolygon(it, features)).collect();
        for (id, way) in self.ways.iter().filter(|way| !way.1.tags.is_unclassified()) {
            let (nodes, tags, runs) = (&way.parts, &way.tags, self.runs(&way.parts));
            if tags.road().is_some() && runs.first().is_none_or(|run| run.len() < nodes.len()) {
                features.lacks_nodes = true;
                runs.iter()
                    .take(1)
                    .for_each(|it| features.notes.remark(Remark::MissingNodes, it[0]));
            }
            runs.iter().for_each(|run| features.add_line(tags, run.clone()));
            let is_area = nodes.len() > 3 && self.is_closed(nodes) && tags.may_be_area();
            if is_area && !spoken_for.contains(id) {
                features.add_area(tags, Outline { outers: runs, holes: Vec::new() });
            }
        }
    }

    pub fn road_extent(&self) -> Option<Bbox> {
        let roads = self.ways.values().filter(|way| way.tags.road().is_some());
        let places = roads.flat_map(|way| &way.parts).map(|&id| self.place(id));
        Bbox::union(places.map(|at| Bbox::around(&at)))
    }

    /// Gives the IDs of the ways whose own tags add nothing to it.
    fn add_multipolygon(&self, relation: &Compound<Member>, features: &mut Features) -> Vec<i64> {
        let ways = |holes: bool| {
            let ids = relation.parts.iter().filter(|it| it.1 == holes).map(|it| it.0);
            BTreeSet::from_iter(ids).into_iter().filter_map(|id| Some((id, self.ways.get(&id)?)))
        };
        let kind = |tags: &Tags| (tags.is_building(), tags.cover());
        // In older data the tags are on the outer ways alone, or on the holes as well.
        let outer = ways(false).next().map(|way| &way.1.tags).filter(|first| {
            relation.tags.is_unclassified() && ways(false).all(|it| kind(&it.1.tags) == kind(first))
        });
        let tags = outer.unwrap_or(&relation.tags);
        let [outers, holes]: [Vec<_>; 2] =
            [false, true].map(|it| ways(it).flat_map(|way| self.runs(&way.1.parts)).collect());
        outers.iter().chain(&holes).for_each(|line| features.add_barrier(&relation.tags, line));
        features.add_area(tags, Outline { outers, holes });
        // The banks of a dry or covered lake may still say only that it is water.
        let repeats = |way: &Tags| kind(way) == kind(tags) || way.is_water() && tags.is_water();
        let members = ways(false).chain(ways(true).filter(|_| outer.is_some()));
        members.filter(|way| repeats(&way.1.tags)).map(|way| way.0).collect()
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
