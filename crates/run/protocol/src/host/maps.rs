//! Finds the map that `begin` names.

use std::fs::File;
use std::io::BufReader;
use std::path::{Component, Path};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use dragnet_map::{BUILT_IN_MAPS, Map, built_in_map};

use crate::fault::Fault;
use crate::wire::Begin;

/// Which files a host may name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MapFiles {
    #[default]
    Any,
    /// For a host that is not the user who started HQ.
    InWorkingFolder,
}

pub(super) fn map_of(begin: &Begin, files: MapFiles) -> Result<Arc<Map>, Fault> {
    if let Some(text) = &begin.map_data {
        let bytes = BASE64_STANDARD.decode(text).map_err(|it| Fault::at("map_data", it))?;
        return Map::read(&bytes[..]).map(Arc::new).map_err(|it| Fault::at("map_data", it));
    }
    let path = Path::new(&begin.map);
    let in_file = |cause: String| Fault::at("map", format!("{:.200?}: {cause}", begin.map));
    let is_inside =
        path.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir));
    if let Some(map) = built_in_map(&begin.map) {
        return Ok(map);
    } else if files == MapFiles::InWorkingFolder && !is_inside {
        return Err(in_file("give a path inside the folder that `dragnet hq` runs in".to_owned()));
    } else if !path.is_file() {
        return Err(in_file(format!(
            "there is no such file; a map is a file, or the built-in {BUILT_IN_MAPS}"
        )));
    }
    let file = File::open(path).map_err(|it| in_file(it.to_string()))?;
    Map::read(BufReader::new(file)).map(Arc::new).map_err(|it| in_file(it.to_string()))
}
