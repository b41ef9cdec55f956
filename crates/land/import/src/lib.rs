//! Turns real map data into a Dragnet map.
//!
//! *Roads files* (OpenStreetMap's formats, or GeoJSON) are read into *features*: tagged shapes in
//! degrees. *Elevation files* are merged into one grid. Both are projected into a `Blueprint`,
//! which the map crate builds. *Notes* say what was left out, guessed or trimmed on the way.
//!
//! ```no_run
//! let roads = vec!["town.osm".into()];
//! let request = dragnet_import::Request { roads, elevation: vec![], bbox: None };
//! dragnet_import::import(&request)?.notes.iter().for_each(|note| println!("{note}"));
//! # Ok::<(), dragnet_import::ImportError>(())
//! ```

mod bbox;
mod coords;
mod cut_areas;
mod datum;
mod elevation;
mod error;
mod features;
mod footprint;
mod framing;
mod in_metres;
mod input;
mod notes;
mod on_foot;
mod pipeline;
mod placing;
mod rings;
mod roads;
mod sea;
mod tags;

pub use bbox::Bbox;
pub use error::ImportError;
pub use in_metres::{MetresRequest, import_metres, import_metres_watched};
pub use pipeline::{Imported, Request, import, import_watched};
