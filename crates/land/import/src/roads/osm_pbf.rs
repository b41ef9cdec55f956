//! Reads OSM PBF.

use osmpbf::{BlobDecode, BlobReader, Element, HeaderBlock, Info, RelMemberType};

use super::osm::{Elements, MAX_PARTS, Version};
use crate::input::Input;
use crate::tags::Tags;

const HISTORY: &str = "HistoricalInformation";
/// A reader must refuse a file that requires anything else.
const KNOWN_FEATURES: [&str; 4] = ["OsmSchema-V0.6", "DenseNodes", HISTORY, "LocationsOnWays"];

pub(super) fn read(bytes: Input) -> Result<Elements, String> {
    let damaged = |error| format!("the PBF is truncated or damaged: {error}");
    let (mut elements, mut is_history) = (Elements::default(), false);
    for blob in BlobReader::new(bytes) {
        match blob.map_err(damaged)?.decode().map_err(damaged)? {
            BlobDecode::OsmData(block) => {
                block.elements().try_for_each(|element| add(&mut elements, &element, is_history))?
            }
            BlobDecode::OsmHeader(header) => {
                is_history = header.required_features().iter().any(|it| it == HISTORY);
                add_header(&mut elements, &header)?;
            }
            BlobDecode::Unknown(_) => {}
        }
    }
    elements.finish()
}

fn add_header(elements: &mut Elements, header: &HeaderBlock) -> Result<(), String> {
    let mut required = header.required_features().iter();
    if let Some(feature) = required.find(|it| !KNOWN_FEATURES.contains(&it.as_str())) {
        return Err(format!("the PBF requires {feature:.40?}, which is not read"));
    }
    header
        .bbox()
        .into_iter()
        .for_each(|it| elements.add_bounds([it.left, it.bottom, it.right, it.top]));
    Ok(())
}

fn add(elements: &mut Elements, element: &Element, is_history: bool) -> Result<(), String> {
    // Dividing gives the very number that the XML's decimal digits do.
    let degrees = |lon: i64, lat: i64| (lon as f64 / 1e9, lat as f64 / 1e9);
    match element {
        Element::Node(n) => {
            let at = degrees(n.nano_lon(), n.nano_lat());
            elements.add_node((n.id(), version(&n.info())), at, tags(n.tags()))
        }
        Element::DenseNode(n) => {
            let at = degrees(n.nano_lon(), n.nano_lat());
            // The decoder gives no metadata unless the file has it all. A deleted node is off the Earth.
            let version = match n.info() {
                Some(info) => Version::new(info.version().try_into().unwrap_or(0), info.visible()),
                None => Version::new(0, !is_history || at.0.abs() <= 180.0),
            };
            elements.add_node((n.id(), version), at, tags(n.tags()))
        }
        Element::Way(way) => {
            // Where ways carry their nodes' positions, a node that was missing has one off the Earth.
            let mut places = way.node_locations().map(|it| degrees(it.nano_lon(), it.nano_lat()));
            let node =
                |id| elements.add_inline(Some(id), places.next().filter(|at| at.0.abs() <= 180.0));
            let nodes = way.refs().take(MAX_PARTS + 1).map(node).collect::<Result<_, _>>()?;
            elements.add_way((way.id(), version(&way.info())), nodes, tags(way.tags()))
        }
        Element::Relation(relation) => {
            let ways = relation.members().filter(|member| member.member_type == RelMemberType::Way);
            let members =
                ways.map(|way| (way.member_id, way.role().is_ok_and(|role| role == "inner")));
            let id = (relation.id(), version(&relation.info()));
            elements.add_relation(id, members.take(MAX_PARTS + 1).collect(), tags(relation.tags()))
        }
    }
}

fn version(info: &Info) -> Version {
    Version::new(info.version().and_then(|it| it.try_into().ok()).unwrap_or(0), info.visible())
}

fn tags<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Tags {
    let mut tags = Tags::default();
    pairs.for_each(|(key, value)| tags.insert(key, value));
    tags
}
