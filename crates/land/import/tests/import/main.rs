//! Imports small files that the tests write, and looks at the map.

#![cfg(test)]

mod coasts;
mod elevation_files;
mod geojson;
mod geotiff;
mod on_foot;
mod osm;
mod support;
mod tiff;
mod voids;
mod water;
