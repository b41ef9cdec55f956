//! Reads roads files of any format into features.

mod files;
mod geojson;
mod osm;
mod osm_json;
mod osm_pbf;
mod osm_shapes;
mod osm_xml;
mod properties;

pub(crate) use files::{read, read_metres};
