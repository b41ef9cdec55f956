//! The maps that are known by name.

use std::sync::{Arc, OnceLock};

use crate::island::{ISLAND_SEED, generate_island};
use crate::map::Map;
use crate::proving_ground::proving_ground;

const ISLAND: &str = "island";
const PROVING_GROUND: &str = "proving-ground";
/// Their names, for a message.
pub const BUILT_IN_MAPS: &str = r#""island", "island:SEED" or "proving-ground""#;

fn island_seed(name: &str) -> Option<u64> {
    name.strip_prefix("island:")?.parse().ok()
}

pub fn is_built_in_map(name: &str) -> bool {
    [ISLAND, PROVING_GROUND].contains(&name) || island_seed(name).is_some()
}

pub fn built_in_map(name: &str) -> Option<Arc<Map>> {
    static FIRST_ISLAND: OnceLock<Arc<Map>> = OnceLock::new();
    static GROUND: OnceLock<Arc<Map>> = OnceLock::new();
    match name {
        ISLAND => Some(kept(&FIRST_ISLAND, || generate_island(ISLAND_SEED))),
        PROVING_GROUND => Some(kept(&GROUND, proving_ground)),
        _ => island_seed(name).map(|seed| generate_island(seed).into()),
    }
}

/// It is made outside the lock. A thread that waits on Rayon takes other jobs, which may ask for the same map.
fn kept(cell: &OnceLock<Arc<Map>>, make: fn() -> Map) -> Arc<Map> {
    let map = cell.get().cloned().unwrap_or_else(|| make().into());
    cell.get_or_init(|| map).clone()
}
