//! Reads OSM PBF.

use osmpbf::{BlobDecode, BlobReader, Element, RelMemberType};

use crate::features::Features;
use crate::input::Input;
use crate::osm::Elements;
use crate::tags::Tags;

pub(crate) fn read(bytes: Input) -> Result<Features, String> {
    let damaged = |error| format!("the PBF is truncated or damaged: {error}");
    let mut elements = Elements::default();
    for blob in BlobReader::new(bytes) {
        if let BlobDecode::OsmData(block) = blob.map_err(damaged)?.decode().map_err(damaged)? {
            block.elements().try_for_each(|element| add(&mut elements, &element))?;
        }
    }
    Ok(elements.into_features())
}

fn add(elements: &mut Elements, element: &Element) -> Result<(), String> {
    // Dividing gives the very number that the XML's decimal digits do.
    let degrees = |nano: i64| nano as f64 / 1e9;
    match element {
        Element::Node(n) => elements.add_node(n.id(), degrees(n.nano_lon()), degrees(n.nano_lat())),
        Element::DenseNode(n) => {
            elements.add_node(n.id(), degrees(n.nano_lon()), degrees(n.nano_lat()))
        }
        Element::Way(way) => elements.add_way(way.id(), way.refs().collect(), tags(way.tags())),
        Element::Relation(relation) => {
            let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
            let members =
                ways.map(|way| (way.member_id, way.role().is_ok_and(|role| role == "inner")));
            elements.add_relation(members.collect(), tags(relation.tags()));
            Ok(())
        }
    }
}

fn tags<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Tags {
    let mut tags = Tags::default();
    pairs.for_each(|(key, value)| tags.insert(key, value));
    tags
}
