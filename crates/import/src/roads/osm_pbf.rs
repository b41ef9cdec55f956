//! Reads OSM PBF.

use osmpbf::{BlobDecode, BlobReader, Element, RelMemberType};

use super::osm::{Elements, MAX_PARTS};
use crate::input::Input;
use crate::tags::Tags;

pub(super) fn read(bytes: Input) -> Result<Elements, String> {
    let damaged = |error| format!("the PBF is truncated or damaged: {error}");
    let mut elements = Elements::default();
    for blob in BlobReader::new(bytes) {
        match blob.map_err(damaged)?.decode().map_err(damaged)? {
            BlobDecode::OsmData(block) => {
                block.elements().try_for_each(|element| add(&mut elements, &element))?
            }
            BlobDecode::OsmHeader(header) => header
                .bbox()
                .into_iter()
                .for_each(|it| elements.add_bounds([it.left, it.bottom, it.right, it.top])),
            BlobDecode::Unknown(_) => {}
        }
    }
    elements.finish()
}

fn add(elements: &mut Elements, element: &Element) -> Result<(), String> {
    // Dividing gives the very number that the XML's decimal digits do.
    let degrees = |lon: i64, lat: i64| (lon as f64 / 1e9, lat as f64 / 1e9);
    match element {
        Element::Node(n) => {
            elements.add_node(n.id(), degrees(n.nano_lon(), n.nano_lat()), tags(n.tags()))
        }
        Element::DenseNode(n) => {
            elements.add_node(n.id(), degrees(n.nano_lon(), n.nano_lat()), tags(n.tags()))
        }
        Element::Way(way) => {
            // Where ways carry their nodes' positions, a node that was missing has one off the Earth.
            let mut places = way.node_locations().map(|it| degrees(it.nano_lon(), it.nano_lat()));
            let node =
                |id| elements.add_inline(Some(id), places.next().filter(|at| at.0.abs() <= 180.0));
            let nodes = way.refs().take(MAX_PARTS + 1).map(node).collect::<Result<_, _>>()?;
            elements.add_way(way.id(), nodes, tags(way.tags()))
        }
        Element::Relation(relation) => {
            let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
            let members =
                ways.map(|way| (way.member_id, way.role().is_ok_and(|role| role == "inner")));
            elements.add_relation(members.take(MAX_PARTS + 1).collect(), tags(relation.tags()))
        }
    }
}

fn tags<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Tags {
    let mut tags = Tags::default();
    pairs.for_each(|(key, value)| tags.insert(key, value));
    tags
}
